// The box under an exercise by hand. Its verdicts come from ../answers.py.
"use strict";

class AnswerBox {
  constructor(form) {
    Object.assign(this, JSON.parse(form.dataset.answer));
    this.expected = this.foreseen[0].items;
    this.numeric = this.expected.every((item) => typeof item === "number");
    const input = form.querySelector("input");
    const status = form.querySelector("[role=status]");
    input.addEventListener("input", () => status.replaceChildren());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      status.innerHTML = this.verdict(input.value);
    });
    form.querySelector("button").disabled = false;
  }

  verdict(text) {
    const words = this.words(text);
    if (!words.length) return this.wrong("Type your answer first.");
    const items = words.map((word) => this.number(word) ?? word.toLowerCase());
    const unread = this.numeric && words.find((word) => this.number(word) === null);
    if (unread) return this.wrong(`“${unread}” is not a number. Work it out, and type it as in 0.2 or 1/5.`);
    const found = this.foreseen.find((foreseen) => this.same(items, foreseen));
    if (found) return found.html;
    if (items.length !== this.expected.length) {
      const advice = this.numeric ? ", and write decimals with a point" : "";
      return this.wrong(`That is ${items.length} value${items.length > 1 ? "s" : ""}. Give ${this.expected.length}${advice}.`);
    }
    const shown = items.map((item) => (typeof item === "number" ? Number(item.toPrecision(8)) : item));
    return this.wrong(`${shown.join(", ")} is not the answer.`);
  }

  // The items of a value, a list or a dict, as Python or a person would write it.
  words(text) {
    text = text.replaceAll("−", "-").replace(/[[\]{}"']/g, "").trim().replace(/^\(([^()]*)\)$/, "$1");
    if (this.numeric) text = text.replace(/\s*([/:])\s*/g, "$1").replace(/\s+%/g, "%");
    if (this.expected.length === 1 && /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) text = text.replaceAll(",", "");
    const words = text.split(this.numeric ? /[\s,;]+/ : /\s*[,;]\s*/).filter(Boolean);
    const byKey = new Map(words.map((word) => word.split(/\s*:\s*/)));
    const keyed = words.length === this.keys.length && this.keys.every((key) => byKey.get(key));
    return keyed ? this.keys.map((key) => byKey.get(key)) : words;
  }

  // 0.25, 1/4, or 25% where the answer is a share. Otherwise null.
  number(word) {
    const parts = word.replace(/%$/, "").split("/").map((part) => (part ? Number(part) : NaN));
    if (parts.length > 2) return null;
    const percent = word.endsWith("%") && this.expected.every((item) => Math.abs(item) <= 1);
    const value = parts[0] / (parts[1] ?? 1) / (percent ? 100 : 1);
    return Number.isFinite(value) ? value : null;
  }

  same(given, { items, within }) {
    const ordered = (list) => (this.anyOrder ? [...list].sort() : list);
    const wanted = ordered(items);
    const close = (a, b) => (typeof b === "number" ? Math.abs(a - b) <= within + 1e-12 : String(a) === b);
    return given.length === wanted.length && ordered(given).every((item, i) => close(item, wanted[i]));
  }

  wrong(message) {
    const escaped = Object.assign(document.createElement("span"), { textContent: message }).innerHTML;
    return this.otherwise.replace("MESSAGE", () => escaped);
  }
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".hfs-answer").forEach((form) => new AnswerBox(form));
});
