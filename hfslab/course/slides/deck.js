"use strict";

const slides = [...document.querySelectorAll("main > section")];
const notes = document.getElementById("notes");
let now = 0;
let speaker = null; // the window with the notes

// Shrink whatever overflows its slide, step by step.
function fit(slide) {
  const room = slide.querySelector(".room");
  const width = (element) => element.getBoundingClientRect().width;
  const overflows = () =>
    room.scrollHeight > room.clientHeight + 1 || room.scrollWidth > room.clientWidth + 1;
  const shrink = (selector, floor, tooBig = overflows) => {
    const elements = [...slide.querySelectorAll(selector)];
    let zoom = elements.length && Number(getComputedStyle(elements[0]).zoom);
    while (zoom > floor && elements.some(tooBig)) {
      zoom *= 0.96;
      for (const element of elements) element.style.zoom = zoom;
    }
  };
  if (slide.querySelector(".hfs-live")) return shrink(".hfs-live", 1.15); // the rest scrolls
  shrink("math[display=block]", 0.3, (formula) => width(formula) > width(room));
  shrink(".outputs", 1.1);
  shrink(".content", 0.3);
}

function scale() {
  const height = notes.hidden ? innerHeight : notes.offsetTop;
  const factor = Math.min(innerWidth / 1280, height / 720);
  const [x, y] = [(innerWidth - 1280 * factor) / 2, (height - 720 * factor) / 2];
  document.querySelector("main").style.transform = `translate(${x}px, ${y}px) scale(${factor})`;
}

function show(number, answered = false) {
  if (!slides[number]) return;
  slides[now].classList.remove("now");
  slides[(now = number)].classList.add("now");
  slides[now].classList.toggle("answered", answered);
  history.replaceState(null, "", `#${now + 1}`);
  notes.innerHTML = slides[now].querySelector("aside").innerHTML;
  if (speaker && !speaker.closed) {
    const title = (slide) => slide?.querySelector("h2").innerHTML ?? "the end";
    speaker.document.body.innerHTML = `<h2>${now + 1}. ${title(slides[now])}</h2>
      ${notes.innerHTML}<hr><p>Next: ${title(slides[now + 1])}</p>`;
  }
}

const answered = () => slides[now].classList.contains("answered");
const forward = () =>
  slides[now].querySelector(".answer") && !answered() ? show(now, true) : show(now + 1);
const back = () => show(now - 1, true);

function openSpeaker() {
  speaker = open("", "notes", "width=760,height=640");
  if (!speaker) return;
  speaker.document.title = "Speaker’s notes";
  speaker.document.body.style.cssText = "font: 20px/1.45 system-ui, sans-serif; margin: 1.5em";
  speaker.onkeydown = press;
  show(now, answered());
}

const KEYS = {
  ArrowRight: forward, ArrowDown: forward, PageDown: forward, " ": forward,
  ArrowLeft: back, ArrowUp: back, PageUp: back,
  Home: () => show(0),
  End: () => show(slides.length - 1),
  n: () => ((notes.hidden = !notes.hidden), scale()),
  s: openSpeaker,
  f: () => document.documentElement.requestFullscreen(),
};

function press(event) {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest(".hfs-live") && !event.key.startsWith("Page")) return;
  event.preventDefault();
  action();
}

const fromAddress = () => show(slides[location.hash.slice(1) - 1] ? location.hash.slice(1) - 1 : 0);
addEventListener("keydown", press);
addEventListener("resize", scale);
addEventListener("hashchange", fromAddress);
document.querySelector("main").addEventListener("click", (event) => {
  if (!event.target.closest("a, summary, .hfs-live") && getSelection().isCollapsed) forward();
});
// Once a control is let go, the arrow keys turn the slides again.
addEventListener("change", (event) => event.target.blur());
slides.forEach(fit);
scale();
fromAddress();
