"""What only a script in the page can do: hear clicks and typing, and notice a silent kernel."""

from collections.abc import Iterable
from typing import Any

import anywidget
import ipywidgets as widgets

from hfslab.views.status import KERNEL_ONLY

# JupyterLab tells a widget of a restart, but not of a crash, a shutdown or a lost connection. So
# each touch asks the kernel for an answer, and the widget is marked for as long as that is overdue.
_SCRIPT = """
function render({ model, el }) {
  const stop = new AbortController();
  const on = (type, act) => document.addEventListener(type, (event) => {
    const widget = el.closest(".hfs-live");
    if (widget?.contains(event.target)) act(event.target, widget, event);
  }, { capture: true, signal: stop.signal });

  let overdue = null;
  for (const type of ["pointerdown", "keydown"]) on(type, (_, widget) => {
    overdue ??= setTimeout(() => widget.classList.add("hfs-unanswered"), 2000);
    setTimeout(() => model.send({}), 300); // so that the move itself goes first
  });
  model.on("msg:custom", () => {
    clearTimeout(overdue);
    overdue = null;
    el.closest(".hfs-live")?.classList.remove("hfs-unanswered");
  });

  on("click", (target) => {
    const pick = target.closest("[data-pick]")?.dataset.pick;
    if (pick) model.send({ pick });
  });

  // A slider moves a typed number into its range, and says nothing.
  let pending = null;
  on("input", (target, widget) => {
    if (target.matches(".widget-readout")) pending = { target, typed: target.textContent.trim() };
    delete widget.dataset.note;
  });
  on("click", (_, widget) => delete widget.dataset.note);
  for (const type of ["keydown", "blur"]) on(type, (_, widget, event) => {
    if (!pending || (type === "keydown" && event.key !== "Enter")) return;
    const { target, typed } = pending;
    pending = null;
    setTimeout(() => {
      const kept = target.textContent, number = (text) => parseFloat(text.replaceAll(",", ""));
      if (!(Math.abs(number(kept) - number(typed)) <= 1e-4))
        widget.dataset.note = `This slider cannot take ${typed}, so it stands at ${kept}.`;
    }, 500);
  });
  el.dataset.listening = "";
  return () => stop.abort();
}
export default { render };
"""


class Relay(anywidget.AnyWidget):
    """An unseen part of every widget.

    A click on an element with ``data-pick="label"`` chooses the menu entry with that label.
    """

    _esm = _SCRIPT

    def __init__(self, controls: Iterable[widgets.Widget]) -> None:
        super().__init__(layout={"display": "none"})
        self._menus = [control for control in controls if isinstance(control, widgets.Dropdown)]
        self.add_class(KERNEL_ONLY).on_msg(self._answer)

    def _answer(self, _: Any, message: dict[str, str], buffers: Any) -> None:
        self.send({})
        for menu in self._menus:
            if message.get("pick") in menu.get_state("_options_labels")["_options_labels"]:
                menu.label = message["pick"]
