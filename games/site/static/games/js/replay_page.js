/** The replay of a stored table, or of a record that the page holds. The address bar follows the step. */
import { key } from "./api.js";
import { followWithCitation } from "./cite.js";
import { deductionsPanel } from "./deductions.js";
import { pageData } from "./dom.js";
import { drawingOf, moveLabel } from "./games/registry.js";
import { Replay } from "./replay.js";
import { storedTable, unsavedRecord } from "./sources.js";

// Browsers refuse a page that rewrites its address many times a second.
const SETTLING_MILLISECONDS = 150;

const table = pageData("table");
const root = document.querySelector(".theatre");
const pin = table.pinned ? `revision=${table.revision}&` : "";
const addressOf = (at, seat) => `?${pin}at=${at}${seat === null ? "" : `&seat=${seat}`}${key ? `&key=${encodeURIComponent(key)}` : ""}`;
const source = table.record ? unsavedRecord(document.querySelector("[data-source]").dataset.source, table.record) : storedTable(table.api, table.revision);
const replay = new Replay(root, { source, names: table.names, length: table.seq, addressOf });

let settling;
root.addEventListener("step", ({ detail: { state } }) => {
  clearTimeout(settling);
  settling = setTimeout(() => history.replaceState(null, "", addressOf(state.seq, state.seat)), SETTLING_MILLISECONDS);
});

function showAnalysis() {
  const panels = { odds: document.getElementById("odds"), review: document.getElementById("review") };
  // Begun at the first step, which shows that the game can be drawn at all.
  let followStep;
  root.addEventListener("step", ({ detail }) => {
    const { game } = detail.state;
    followStep ??= drawingOf(game).analyse?.(panels, table, (move) => moveLabel(game, move));
    followStep?.(detail);
  });
  panels.review.addEventListener("click", (event) => {
    if (!event.target.dataset.step || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    replay.go(Number(event.target.dataset.step));
    scrollTo(0, 0);
  });
}

if (document.getElementById("review")) showAnalysis();
const deductions = document.getElementById("deductions");
if (deductions) root.addEventListener("step", deductionsPanel(deductions, table));
if (document.getElementById("cite")) followWithCitation(root, document.getElementById("cite"), table.names);
document.addEventListener("keydown", (event) => replay.press(event));
replay.go(table.at, table.seat);
