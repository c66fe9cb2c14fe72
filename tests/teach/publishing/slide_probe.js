// Measures a deck's slides for test_slides.py, in a window of 1280 by 720 pixels.
"use strict";

const SMALLEST = 18;

// Each run of text that the room sees, with the element that holds it.
function* texts(slide) {
  const walker = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const range = document.createRange();
    range.selectNodeContents(node);
    const box = range.getBoundingClientRect();
    if (node.data.trim() && box.width) yield { text: node.data.trim(), holder: node.parentElement, box };
  }
}

function faultsOf(slide) {
  const faults = [];
  const outside = (box, frame) =>
    box.left < frame.left - 1 || box.top < frame.top - 1 || box.right > frame.right + 1 || box.bottom > frame.bottom + 1;
  const screen = { left: 0, top: 0, right: 1280, bottom: 720 };
  for (const { text, holder, box } of texts(slide)) {
    const matrix = holder.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(holder).fontSize) * Math.hypot(matrix.a, matrix.b);
    if (size < SMALLEST - 0.01) faults.push(`“${text}” is ${size.toFixed(1)} px`);
    if (outside(box, screen)) faults.push(`“${text}” is off the slide`);
    // A line's box is taller than its letters, so its middle stands for it.
    const middle = { left: box.left + 2, right: box.right - 2, top: box.top + box.height / 4, bottom: box.bottom - box.height / 4 };
    const drawing = holder.closest("svg");
    const clips = drawing && getComputedStyle(drawing).overflow !== "visible";
    if (clips && outside(middle, drawing.getBoundingClientRect())) faults.push(`“${text}” is cut off`);
  }
  for (const element of [slide, ...slide.querySelectorAll("div, pre, code, table, img")]) {
    const name = `<${element.localName} class="${element.className}">`;
    if (element.scrollWidth > element.clientWidth + 2) faults.push(`${name} is too wide`);
    if (element === slide && slide.scrollHeight > slide.clientHeight) {
      faults.push(`it is ${slide.scrollHeight - slide.clientHeight} px too tall`);
    }
  }
  return faults;
}

// The words to read: not those of code, formulas, figures and widgets.
function wordsOf(slide) {
  const prose = [...texts(slide)].filter(({ holder }) => !holder.closest("pre, math, svg, .widget"));
  return prose.flatMap(({ text }) => text.split(/\s+/)).filter((word) => /\p{L}/u.test(word)).length;
}

// Go to a slide, show all that it holds back, and try each stored state of its widget.
async function inspect(number) {
  const slide = Reveal.getSlides()[number];
  const { h, v } = Reveal.getIndices(slide);
  Reveal.slide(h, v, slide.querySelectorAll(".fragment").length);
  slide.offsetHeight; // lay it out, so that it asks for its fonts
  await document.fonts.ready;
  const faults = faultsOf(slide);
  let states = 0;
  for (const widget of slide.querySelectorAll(".hfs-live")) {
    const { pieces, outputs } = await unpack(widget.querySelector("script").textContent);
    const output = widget.querySelector(".hfs-output");
    const opening = [...output.childNodes];
    for (const state of outputs) {
      output.innerHTML = state.map((piece) => pieces[piece]).join("");
      faults.push(...faultsOf(slide));
      states += 1;
    }
    output.replaceChildren(...opening);
  }
  return { title: slide.querySelector("h1, h2, h3").textContent, words: wordsOf(slide), states, faults: [...new Set(faults)] };
}
