/** The replay of a stored table. The address bar follows the step. */
import { pageData } from "./dom.js";
import { Replay } from "./replay.js";
import { storedTable } from "./sources.js";

// Browsers refuse a page that rewrites its address many times a second.
const SETTLING_MILLISECONDS = 150;

const table = pageData("table");
const root = document.querySelector(".theatre");
const addressOf = (at, seat) => `?at=${at}${seat === null ? "" : `&seat=${seat}`}`;
const replay = new Replay(root, { source: storedTable(table.api), names: table.names, length: table.seq, addressOf });

let settling;
root.addEventListener("step", ({ detail: { state } }) => {
  clearTimeout(settling);
  settling = setTimeout(() => history.replaceState(null, "", addressOf(state.seq, state.seat)), SETTLING_MILLISECONDS);
});
document.addEventListener("keydown", (event) => replay.press(event));
replay.go(table.at, table.seat);
