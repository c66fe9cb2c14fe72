"""What only a script in the page can do: hear clicks and typing, and notice a silent kernel."""

from collections.abc import Iterable
from typing import Any

import anywidget
import ipywidgets as widgets

from hfslab.views.runtime.controls import take_typed
from hfslab.views.runtime.status import KERNEL_ONLY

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
  model.on("msg:custom", ({ note }) => {
    clearTimeout(overdue);
    overdue = null;
    const widget = el.closest(".hfs-live");
    widget?.classList.remove("hfs-unanswered");
    if (widget && note !== undefined) widget.dataset.note = note;
  });

  on("click", (target) => {
    const pick = target.closest("[data-pick]")?.dataset.pick;
    if (pick) model.send({ pick });
  });

  // A slider rounds a typed number before it reports it, so the kernel is told what was typed.
  let entry = null;
  on("input", (target) => {
    if (!target.matches(".widget-readout")) return;
    const slider = target.parentElement.querySelector(".widget-label").textContent;
    entry = { slider, typed: target.textContent.trim() };
  });
  for (const type of ["keydown", "blur"]) on(type, (_, __, event) => {
    if (!entry || (type === "keydown" && event.key !== "Enter")) return;
    setTimeout((message) => model.send(message), 300, entry); // after the slider's own report
    entry = null;
  });
  on("click", (_, widget) => delete widget.dataset.note);
  el.dataset.listening = "";
  return () => stop.abort();
}
export default { render };
"""
_SLIDERS = (widgets.IntSlider, widgets.FloatSlider)


class Relay(anywidget.AnyWidget):
    """An unseen part of every widget.

    A click on an element with ``data-pick="label"`` chooses the menu entry with that label. A
    number typed beside a slider is kept as it is, or else a note says that it could not be.
    """

    _esm = _SCRIPT

    def __init__(self, controls: Iterable[widgets.Widget]) -> None:
        super().__init__(layout={"display": "none"})
        controls = list(controls)
        self._menus = [control for control in controls if isinstance(control, widgets.Dropdown)]
        self._sliders = [control for control in controls if isinstance(control, _SLIDERS)]
        self.add_class(KERNEL_ONLY).on_msg(self._answer)

    def _answer(self, _: Any, message: dict[str, str], buffers: Any) -> None:
        self.send({})
        for menu in self._menus:
            if message.get("pick") in menu.get_state("_options_labels")["_options_labels"]:
                menu.label = message["pick"]
        for slider in self._sliders:
            if slider.description == message.get("slider"):
                self.send({"note": take_typed(slider, message["typed"])})
