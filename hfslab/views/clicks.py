"""Clicks on a picture, which an HTML widget cannot report by itself."""

from collections.abc import Iterable
from typing import Any

import anywidget
import ipywidgets as widgets

from hfslab.views.status import KERNEL_ONLY

#: A click on an element with this attribute picks the menu entry that has its value as a label.
PICK = "data-pick"

_SCRIPT = """
function render({ model, el }) {
  const report = ({ target }) => {
    const cell = target.closest("[data-pick]");
    if (cell?.closest(".hfs-live")?.contains(el)) model.send(cell.dataset.pick);
  };
  document.addEventListener("click", report);
  el.dataset.listening = "";
  return () => document.removeEventListener("click", report);
}
export default { render };
"""


class Clicks(anywidget.AnyWidget):
    """An unseen part of a widget, which passes the clicks on its pictures to its menus."""

    _esm = _SCRIPT

    def __init__(self, controls: Iterable[widgets.Widget]) -> None:
        super().__init__(layout={"display": "none"})
        self._menus = [control for control in controls if isinstance(control, widgets.Dropdown)]
        self.add_class(KERNEL_ONLY).on_msg(self._pick)

    def _pick(self, _: Any, label: str, buffers: Any) -> None:
        for menu in self._menus:
            if label in menu.get_state("_options_labels")["_options_labels"]:
                menu.label = label
