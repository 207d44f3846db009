/** Sends the import form without leaving the page, so that a chosen file is still there to be saved. */
import { reach } from "./api.js";
import { complain, element } from "./dom.js";
import { Replay } from "./replay.js";
import { unsavedRecord } from "./sources.js";

const [form, report, preview, trouble, template] = ["import", "report", "preview", "trouble", "replay"].map((id) =>
  document.getElementById(id),
);
const { file, text } = form.elements;
const DRAFT = "unsaved scoresheet";
let replay = null;
let edition = 0;

/** Take away what was said of an earlier content, or "Save" would save what nobody has checked. */
function forget() {
  edition++;
  replay?.stop();
  replay = null;
  preview.hidden = trouble.hidden = true;
  preview.replaceChildren();
  report.ariaBusy = false;
  for (const button of report.querySelectorAll("button")) button.disabled = true;
}

function watch(button) {
  const { record, length } = JSON.parse(button.nextElementSibling.textContent);
  for (const each of report.querySelectorAll("[data-watch]")) each.ariaPressed = each === button;
  replay?.stop();
  preview.replaceChildren(template.content.cloneNode(true));
  preview.querySelector("#view").append(...record.players.map((name, seat) => element("option", { value: seat }, name)));
  preview.hidden = false;
  const source = unsavedRecord(template.dataset.source, record);
  replay = new Replay(preview.querySelector(".theatre"), { source, names: record.players, length });
  replay.go(null);
}

async function send(submitter) {
  const body = new FormData(form, submitter);
  // As a file, pasted text has the same limit on size as any other.
  if (!file.files.length && text.value.trim()) body.set("file", new Blob([text.value]), "pasted");
  body.delete("text");
  forget();
  const sent = edition;
  report.ariaBusy = true;
  report.prepend(element("p", { class: "notice", role: "status" }, submitter?.name === "save" ? "Saving…" : "Checking…"));
  try {
    const response = await reach(form.action, { method: "POST", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (sent !== edition) return;
    const fresh = page.getElementById("report");
    if (!fresh) throw new Error(page.querySelector(".mishap p")?.textContent ?? "Your login has ended. Reload the page.");
    report.replaceChildren(...fresh.childNodes);
  } catch (error) {
    report.replaceChildren();
    complain(trouble, error);
  }
  report.ariaBusy = false;
  const first = report.querySelector("[data-watch]");
  if (first) watch(first);
  report.focus({ preventScroll: true });
  report.scrollIntoView();
}

function checkFile() {
  text.value = "";
  if (file.files.length) send(null);
  else forget();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter);
});
file.addEventListener("change", checkFile);
text.addEventListener("input", () => {
  file.value = "";
  forget();
});
document.getElementById("try-example").addEventListener("click", () => {
  [file.value, text.value] = ["", document.getElementById("example").textContent];
  send(null);
});
report.addEventListener("click", ({ target }) => {
  if (target.matches("[data-leaves]")) sessionStorage.setItem(DRAFT, text.value);
  if (!target.matches("[data-watch]")) return;
  watch(target);
  preview.scrollIntoView();
});
document.addEventListener("keydown", (event) => replay?.press(event));

// The whole page takes a drop, since a near miss would open the file in the browser instead.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
});
document.addEventListener("dragleave", () => form.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  form.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (event.dataTransfer.files.length > 1) return complain(trouble, new Error("Drop one file at a time."));
  file.files = event.dataTransfer.files;
  checkFile();
});

// What was typed before "Log in to save" is checked again on the way back.
const draft = sessionStorage.getItem(DRAFT);
sessionStorage.removeItem(DRAFT);
if (draft) {
  text.value = draft;
  send(null);
}
