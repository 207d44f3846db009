/** The import page: a file is sent as soon as it is chosen, and its games can be watched before they are saved. */
import { replacePack } from "./cards.js";
import { complain, element } from "./dom.js";
import { Replay } from "./replay.js";
import { unsavedRecord } from "./sources.js";
import { gettext } from "./words.js";

const DRAFT = "import draft";
const CHANGED = "import field changed";

const [form, reading, preview, trouble, template] = ["import", "reading", "preview", "trouble", "replay"].map((id) =>
  document.getElementById(id),
);
const { file, text, club } = form.elements;
const watchButtons = [...document.querySelectorAll("[data-watch]")];
let replay = null;

function watch(button) {
  const { record, length, cards } = JSON.parse(button.nextElementSibling.textContent);
  for (const each of watchButtons) each.ariaPressed = each === button;
  replay?.stop();
  replacePack(record.game, cards);
  preview.replaceChildren(template.content.cloneNode(true));
  preview.querySelector("#view").append(...record.players.map((name, seat) => element("option", { value: seat }, name)));
  preview.hidden = false;
  const source = unsavedRecord(template.dataset.source, record);
  replay = new Replay(preview.querySelector(".theatre"), { source, names: record.players, length });
  replay.go(null);
}

/** What is typed and not sent yet outlasts a login or a change of language, in this tab. */
function noteEdit() {
  // Or "Save" would save something else than what the box says.
  const save = document.querySelector("[name=save]");
  if (save) save.disabled = text.value !== text.defaultValue;
  try {
    sessionStorage.setItem(DRAFT, JSON.stringify({ page: location.pathname, text: text.value, club: club?.value }));
  } catch {
    // It is too large to keep, and can still be sent.
  }
}

const draft = JSON.parse(sessionStorage.getItem(DRAFT));
sessionStorage.removeItem(DRAFT);
if (draft?.page === location.pathname && draft.text) {
  text.value = draft.text;
  if (draft.club && club?.querySelector(`[value="${CSS.escape(draft.club)}"]`)) club.value = draft.club;
  noteEdit();
}
for (const field of [text, club]) field?.addEventListener("input", noteEdit);
form.addEventListener("submit", () => {
  sessionStorage.removeItem(DRAFT);
  // A login in another tab has made the form's own token too old.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (token) form.elements.csrfmiddlewaretoken.value = token;
});

file.addEventListener("change", () => file.files.length && form.requestSubmit());
// A browser remembers the file on going back, and it would then go before what is typed.
addEventListener("pageshow", () => (file.value = ""));
reading?.addEventListener("change", ({ target }) => {
  sessionStorage.setItem(CHANGED, target.id);
  reading.requestSubmit();
});
// Each press of an arrow key is a change, so the next page must go on from the same field.
document.getElementById(sessionStorage.getItem(CHANGED))?.focus();
sessionStorage.removeItem(CHANGED);
document.getElementById("try-example").addEventListener("click", () => {
  text.value = document.getElementById("example").textContent;
  form.requestSubmit();
});
for (const button of watchButtons) {
  button.addEventListener("click", () => {
    watch(button);
    preview.scrollIntoView();
  });
}
if (watchButtons.length) watch(watchButtons[0]);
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
  if (event.dataTransfer.files.length > 1) return complain(trouble, new Error(gettext("Drop one file at a time.")));
  file.files = event.dataTransfer.files;
  form.requestSubmit();
});
