// Saves each decision as it is made, one request at a time, and gives the page its keys.
const forms = [...document.querySelectorAll("form.decision")];
const unsaved = new Map(); // from a form to the fields that the server has not accepted yet
let queue = Promise.resolve();
let typing;

const rowsOf = (form) => [...form.querySelectorAll("fieldset")];
const ticksOf = (form) => rowsOf(form).map((row) => row.querySelector(":checked")?.value ?? "");

function note(form, fields) {
  unsaved.set(form, { ...unsaved.get(form), ...fields });
  form.querySelector("output").textContent = "Saving…";
}

function saveAll() {
  queue = queue.then(async () => {
    for (const [form, fields] of [...unsaved]) await save(form, fields);
  });
  return queue;
}

async function save(form, fields) {
  const said = form.querySelector("output");
  try {
    const body = new URLSearchParams({ ...document.body.dataset, ...form.dataset, ...fields });
    body.set("_xsrf", document.body.dataset.xsrf);
    const reply = await fetch("/student", { method: "POST", body });
    if (!reply.ok) throw new Error(await reply.text());
    const entry = await reply.json();
    form.dataset.seen = entry.seen;
    document.querySelector("#standing").innerHTML = entry.standing;
    if (unsaved.get(form) !== fields) return; // more was entered meanwhile
    unsaved.delete(form);
    show(form, entry, fields);
    said.textContent = "Saved.";
    said.className = "";
  } catch (error) {
    const cause = error instanceof TypeError ? "hfslab read is not running" : error.message;
    said.textContent = `Not saved: ${cause}.`;
    said.className = "warning";
  }
}

function show(form, entry, fields) {
  if ("points" in fields) form.elements.points.value = entry.points ?? "";
  if (fields.points === "same") form.elements.comment.value = entry.comment;
  const ticks = entry.ticks.split(",");
  rowsOf(form).forEach((row, at) => {
    for (const radio of row.elements) radio.checked = radio.value === ticks[at];
  });
  form.querySelector(".earlier")?.remove();
}

for (const form of forms) {
  const { points, comment } = form.elements;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target === comment) note(form, { comment: comment.value });
    else if (target === points) note(form, { points: points.value.trim() || "clear" });
    else note(form, { points: ticksOf(form).join(",") });
    clearTimeout(typing);
    // Points wait until they are typed out: the 1 of 12 is no mark.
    if (target !== points) typing = setTimeout(saveAll, target === comment ? 600 : 0);
  });
  form.addEventListener("change", saveAll);
  form.addEventListener("click", ({ target }) => {
    if (target.matches("button.usual")) {
      comment.value = `${comment.value.trim()}\n${target.textContent}`.trim();
      note(form, { comment: comment.value });
    } else if (target.matches("button[value]")) note(form, { points: target.value });
    else return;
    saveAll();
  });
}

async function leaveFor(address) {
  await saveAll();
  if (!unsaved.size) return location.assign(address);
  const [form] = unsaved.keys();
  form.closest("details")?.setAttribute("open", "");
  form.scrollIntoView();
}

document.addEventListener("click", (event) => {
  if (event.target.matches("nav a")) {
    event.preventDefault();
    leaveFor(event.target.href);
  }
  if (event.target.matches("input.all"))
    for (const box of event.target.form.querySelectorAll("[name=item]")) box.checked = event.target.checked;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return event.target.blur();
  const isTyping = event.target.matches("textarea, input[type=text]");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const rows = forms.flatMap(rowsOf);
  const row = event.target.closest("fieldset") ?? rows.find((each) => !each.querySelector(":checked"));
  const form = event.target.closest("form.decision") ?? forms[0];
  if (event.key === "n") leaveFor(document.querySelector("#next").href);
  else if (event.key === "c" && form) form.elements.comment.focus();
  else if (event.key === "p" && form) form.elements.points.select();
  else if (["1", "2", "3"].includes(event.key) && row) {
    row.elements[event.key - 1].click();
    (rows[rows.indexOf(row) + 1] ?? row.form).focus();
  } else return;
  event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});
