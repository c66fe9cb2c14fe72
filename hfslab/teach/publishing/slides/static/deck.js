// What a deck needs beyond reveal.js.
"use strict";

// This turns reveal.js's own sheet for paper off, so that deck.css can print a page a slide.
document.documentElement.classList.add("print-pdf");

// The speaker's view paces the lecture by the minutes that open each slide's notes.
for (const notes of document.querySelectorAll("aside.notes")) {
  const minutes = notes.textContent.trim().match(/^([\d.]+) min/);
  if (minutes) notes.closest("section").dataset.timing = 60 * minutes[1];
}

for (const widget of document.querySelectorAll(".hfs-live")) widget.dataset.preventSwipe = "";

// A control that was touched keeps the focus, and would swallow the keys. So they go back to the
// deck, unless the control was reached by Tab: then only Page Up and Page Down do.
let tabbed = false;
document.addEventListener("pointerdown", () => (tabbed = false), true);
document.addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Tab") tabbed = true;
    if (event.ctrlKey || event.metaKey || event.altKey || !event.target.closest(".hfs-live")) return;
    if (tabbed && !event.key.startsWith("Page")) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    Reveal.triggerKey(event.keyCode);
  },
  true,
);
