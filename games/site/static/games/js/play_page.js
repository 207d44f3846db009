/** A live table: follow its log, show each event in turn, and ask for a move when it is ours. */
import { POLL_SECONDS, RETRY_MILLISECONDS, get, post, secondsUntil } from "./api.js";
import { announce } from "./attention.js";
import { Board } from "./board.js";
import { Choice } from "./choice.js";
import { Clock } from "./clock.js";
import { complain, pageData, partsOf, pause } from "./dom.js";
import { keepFocusIn } from "./focus.js";
import { plan } from "./pacing.js";
import { recap } from "./recap.js";
import { remembered } from "./sources.js";
import { Story } from "./story.js";
import { gettext } from "./words.js";

const FETCHED_AHEAD = 3;
// While it is another's turn, so that we are not far behind when ours comes.
const MOST_MILLISECONDS_BEHIND = 8000;
// Coming back is no event, so it wakes no poll.
const POLL_SECONDS_WHILE_ONE_IS_AWAY = 3;

const table = pageData("table");
const { api, seat, names } = table;
const theatre = document.querySelector(".theatre");
const parts = partsOf(theatre);
const [board, story, choice] = [new Board(parts.board, names, { isLive: true }), new Story(parts), new Choice(parts)];
const clock = new Clock(parts.clock, () => lookAtTable().catch(() => {}));
const stateAt = remembered((at) => get(`${api}state/`, { at, seat }));
const events = [];
let shown = 0;
let hurry = new AbortController();

/** Learn what the log does not say: the time that is left, and who is away. */
async function lookAtTable() {
  const info = await get(api);
  clock.set(info.status === "playing" ? secondsUntil(info.deadline) : null);
  board.markAway(info.away);
  parts.away.hidden = !info.away.includes(seat);
  return info;
}

function show(state) {
  const { seq } = state;
  board.show(state, events[seq - 1], seq === shown + 1 ? events[seq - 1] : null);
  story.tell(events, seq);
  choice.showHand(state);
  parts.recap.replaceChildren(...recap(events.slice(0, seq), seat));
  shown = seq;
}

/** How long the new events may take to show, in milliseconds. At our turn, only what the clock has to spare. */
function timeToWatch(info, latest) {
  if (info.status !== "playing") return Infinity;
  const spare = Math.max(0, secondsUntil(info.deadline) - table.move_seconds) * 1000;
  return seat !== null && latest.turn === seat ? spare : Math.max(spare, MOST_MILLISECONDS_BEHIND);
}

/** Show the events that lead up to the latest, one by one. */
async function catchUp(budget) {
  const steps = plan(events.slice(shown, -1), budget, seat);
  const { signal } = (hurry = new AbortController());
  const skipped = new Promise((resolve) => signal.addEventListener("abort", () => resolve(null)));
  let due = performance.now();
  parts.skip.hidden = steps.length === 0;
  for (const [index, { seq, dwell, essential }] of steps.entries()) {
    if (signal.aborted || document.hidden) break;
    due += dwell;
    // On a slow line the fetching uses up the time, and steps are left out.
    if (!essential && budget < Infinity && performance.now() > due) continue;
    for (const next of steps.slice(index, index + FETCHED_AHEAD)) stateAt(next.seq);
    const state = await Promise.race([skipped, stateAt(seq)]);
    if (!state) break;
    show(state);
    await pause(essential || budget === Infinity ? dwell : due - performance.now(), signal);
  }
  parts.skip.hidden = true;
}

async function send(state, move) {
  choice.say(gettext("Making your move…"));
  parts.problem.hidden = true;
  try {
    await post(`${api}moves/`, { seat, after: state.seq, ...move });
  } catch (error) {
    // The answer was lost, but the log has the move.
    if (events[state.seq]?.forced === null && error.passing) return;
    const lost = gettext("Your move did not get through. Check your connection, and choose it again.");
    complain(parts.problem, error.status === 0 ? new Error(lost) : error);
    // After a conflict the table has moved on, and the poll brings it. Else the same move is safe to send again.
    if (error.status !== 409 && events.length === state.seq) choice.ask(state, (again) => send(state, again));
  }
}

function awaitTurn(state) {
  const ours = seat !== null && state.turn === seat;
  if (ours) choice.ask(state, (move) => send(state, move));
  else choice.say(gettext("Waiting for {name}.", { name: names[state.turn] }));
  announce(ours ? gettext("Your turn") : "");
}

function verdict({ finished, winner }) {
  if (!finished) return gettext("This game was not played to its end.");
  if (winner === null) return gettext("The game is over, with no single winner.");
  return winner === seat ? gettext("You win the game!") : gettext("{name} wins the game.", { name: names[winner] });
}

function finish(state) {
  choice.close(verdict(state));
  clock.set(null);
  announce();
  parts.leaving?.remove();
}

/** Wait for news and show it. Gives whether there can be more. */
async function followOnce() {
  const behind = shown === 0 || shown < events.length;
  const patience = board.away.length ? POLL_SECONDS_WHILE_ONE_IS_AWAY : POLL_SECONDS;
  const page = await get(`${api}events/`, { after: events.length, seat, wait: behind ? 0 : patience });
  parts.connection.hidden = true;
  events.push(...page.results);
  // A move of ours whose answer was lost has got through after all.
  if (page.results.some((event) => event.seat === seat && event.forced === null)) parts.problem.hidden = true;
  const live = page.status === "playing";
  if (page.next) return true;
  if (live && shown === events.length) return Boolean(await lookAtTable());

  choice.say(gettext("The game goes on…"));
  const [info, latest] = await Promise.all([lookAtTable(), stateAt(events.length)]);
  if (shown > 0) await catchUp(timeToWatch(info, latest));
  show(latest);
  story.readOutFromHere();
  if (live && !latest.finished) awaitTurn(latest);
  else finish(latest);
  return live && !latest.finished;
}

async function comeBack() {
  try {
    await post(`${api}return/`, { seat });
    await lookAtTable();
  } catch (error) {
    complain(parts.problem, error);
  }
}

keepFocusIn(theatre, () => parts.asked);
parts.skip.addEventListener("click", () => hurry.abort());
parts.back.addEventListener("click", comeBack);
for (let more = true; more; ) {
  try {
    more = await followOnce();
  } catch (error) {
    more = error.passing;
    if (more) complain(parts.connection, new Error(gettext("{trouble} Trying again…", { trouble: error.message })));
    else complain(parts.connection, error, () => location.reload());
    shown = 0;
    parts.skip.hidden = true;
    await pause(RETRY_MILLISECONDS);
  }
}
