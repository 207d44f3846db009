/** The box for a script: line numbers, marks on the lines that failed, the indent on a new line, and a draft. */
import { element } from "./dom.js";
import { keepDraft } from "./drafts.js";

const frame = document.querySelector(".editor .code");
const box = frame.querySelector("textarea");
const gutter = element("div", { class: "gutter", "aria-hidden": true });
const triedLines = box.defaultValue.split("\n");
const failing = (frame.dataset.failing ?? "").split(" ").filter(Boolean).map(Number);

/** A mark stays on its line while others are added or taken out, and goes when the line itself is changed. */
function placeNow(line, lines) {
  const shift = lines.length - triedLines.length;
  return [line, line + shift].find((place) => place >= 1 && lines[place - 1] === (triedLines[line - 1] ?? null));
}

function draw() {
  const lines = box.value.split("\n");
  while (gutter.childElementCount > lines.length) gutter.lastChild.remove();
  for (let count = gutter.childElementCount; count < lines.length; count++) gutter.append(element("div", {}, `${count + 1}`));
  for (const row of gutter.querySelectorAll(".failing")) row.classList.remove("failing");
  for (const line of failing) gutter.children[placeNow(line, lines) - 1]?.classList.add("failing");
  frame.style.setProperty("--digits", Math.max(2, `${lines.length}`.length));
  follow();
}

function follow() {
  gutter.style.translate = `0 ${-box.scrollTop}px`;
}

function scrollToLine(line) {
  box.scrollTop = (gutter.children[line - 1]?.offsetTop ?? box.scrollHeight) - box.clientHeight / 3;
  box.scrollLeft = 0;
}

function goTo(triedLine) {
  const all = box.value.split("\n");
  const lines = all.slice(0, placeNow(triedLine, all) ?? triedLine);
  const end = lines.join("\n").length;
  box.focus({ preventScroll: true });
  box.setSelectionRange(end - lines.at(-1).length, end);
  scrollToLine(lines.length);
  frame.parentElement.scrollIntoView();
}

function keepIndent(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
  const indent = line.match(/^[ \t]*/)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  // Unlike setting the value, this can be undone.
  if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
}

frame.prepend(gutter);
box.addEventListener("keydown", keepIndent);
box.addEventListener("input", draw);
box.addEventListener("scroll", follow);
for (const button of document.querySelectorAll("button[data-line]")) {
  button.hidden = false;
  button.addEventListener("click", () => goTo(Number(button.dataset.line)));
}
draw();
if ("refused" in frame.dataset) goTo(failing[0]);
else if (failing.length) scrollToLine(failing[0]);
keepDraft(box, document.getElementById("draft"), draw);
