"""One control for choosing an example or typing a text of your own."""

from collections.abc import Iterable, Mapping

import ipywidgets as widgets
from traitlets import Bunch, Unicode, link

from hfslab.views.markup import FAINT, Html

#: The class of what only a static page shows, because the notebook has a control for it.
STATIC_ONLY = "hfs-static-only"
_OWN = "your own"


class Examples(widgets.Box, widgets.ValueWidget):
    """A menu of examples, and a box that holds the text in use.

    Choosing an example puts it in the box. Typing there turns the menu to "your own", an entry
    that brings back what was last typed.

    Parameters
    ----------
    examples : dict or list
        From a short name to its text, or texts that are their own names. It opens on the first.
    rows : int
        The height of the box. With 1 it is a single line, for a word or a code.
    description : str
        The menu's label. In `live`, the default is the name of the function's parameter.

    Attributes
    ----------
    value : str
        The text in the box.
    examples : dict
        From name to text.

    Examples
    --------
    >>> control = Examples({"short": "A pump.", "long": "A pump with two pistons."})
    >>> control.menu.value = "long"
    >>> control.value
    'A pump with two pistons.'
    >>> control.box.value = "A valve."
    >>> control.value, control.menu.value
    ('A valve.', 'your own')
    """

    value = Unicode()
    description = Unicode()

    def __init__(
        self, examples: Mapping[str, str] | Iterable[str], rows: int = 3, description: str = ""
    ) -> None:
        named = examples if isinstance(examples, Mapping) else {text: text for text in examples}
        if isinstance(examples, str) or not named or _OWN in named:
            raise ValueError(f"examples must be a list or a dict of texts, none named {_OWN!r}")
        self.examples = dict(named)
        self._typed = ""
        self.menu = widgets.Dropdown(options=[*self.examples, _OWN])
        box = widgets.Text() if rows == 1 else widgets.Textarea(rows=rows)
        box.description, box.placeholder = "or type", "Type or paste your own here."
        self.box = box
        super().__init__([self.menu, box], layout={"flex_flow": "row wrap", "width": "100%"})
        self.description = description
        self.value = self.examples[self.menu.value]
        link((self, "description"), (self.menu, "description"))
        link((self, "value"), (box, "value"))
        self.menu.observe(self._fill_the_box, "value")
        self.observe(self._name_the_text, "value")

    def text_of(self, choice: str) -> str:
        """The example of this name. Any other text stands for itself."""
        return self.examples.get(choice, choice)

    def quote(self, text: str) -> Html:
        """The text for a static page, which has no box. Nothing if the menu already spells it."""
        if self.examples.get(text) == text:
            return Html("")
        style = f"border-left:4px solid {FAINT};padding:2px 10px;margin:6px 0;font-style:italic"
        return Html('<div class="{}" style="{}">{}</div>').format(STATIC_ONLY, style, text)

    def _fill_the_box(self, change: Bunch) -> None:
        self.value = self.examples.get(change.new, self._typed)

    def _name_the_text(self, change: Bunch) -> None:
        names = [name for name, text in self.examples.items() if text == change.new]
        if not names:
            self._typed = change.new
            self.menu.value = _OWN
        elif self.menu.value not in names:
            self.menu.value = names[0]
