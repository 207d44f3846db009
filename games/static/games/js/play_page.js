/** A live table: follow its log, show each event in turn, and ask for a move when it is ours. */
import { get, post } from "./api.js";
import { Board } from "./board.js";
import { Choice } from "./choice.js";
import { complain, pageData, partsOf, pause } from "./dom.js";
import { Story, timeFor } from "./story.js";

const POLL_SECONDS = 25;
const RETRY_MILLISECONDS = 3000;
const PACE = 0.6;
// The player's clock is running while the bots' moves are shown, so they may take only this share of it.
const SHARE_OF_CLOCK = 0.25;

const table = pageData("table");
const { api, seat, names } = table;
const parts = partsOf(document.querySelector(".theatre"));
const [board, story, choice] = [new Board(parts.board, names), new Story(parts), new Choice(parts)];
const title = document.title;
const events = [];
let shown = 0;
let hurried = false;

async function show(seq, animated) {
  const state = await get(`${api}state/`, { at: seq, seat });
  board.show(state, events[seq - 1], animated ? events[seq - 1] : null);
  story.tell(events, seq);
  shown = seq;
  return state;
}

/** Show the events that have come, one by one, and give the state after the last. */
async function catchUp(live) {
  const until = live ? Date.now() + table.move_seconds * 1000 * SHARE_OF_CLOCK : Infinity;
  hurried = shown === 0;
  parts.skip.hidden = hurried;
  while (shown < events.length - 1 && !hurried && !document.hidden && Date.now() < until) {
    await show(shown + 1, true);
    await pause(timeFor(events[shown - 1]) * PACE);
  }
  parts.skip.hidden = true;
  return show(events.length, shown === events.length - 1);
}

async function send(state, move) {
  choice.say("Making your move…");
  parts.problem.hidden = true;
  try {
    await post(`${api}moves/`, { seat, after: state.seq, ...move });
  } catch (error) {
    complain(parts.problem, error);
    // After a conflict the table has moved on, and the poll brings it. Else the same move is safe to send again.
    if (error.status !== 409 && events.length === state.seq) choice.ask(state, (again) => send(state, again));
  }
}

function awaitTurn(state, deadline) {
  const ours = seat !== null && state.turn === seat;
  if (ours) choice.ask(state, (move) => send(state, move));
  else choice.say(`Waiting for ${names[state.turn]}.`);
  document.title = ours ? `Your turn · ${title}` : title;
  if (deadline) choice.countDownTo(deadline);
}

function finish({ finished, winner }) {
  if (!finished) choice.say("This game was not played to its end.");
  else if (winner === null) choice.say("The game is over, with no single winner.");
  else choice.say(winner === seat ? "You win the game!" : `${names[winner]} wins the game.`);
  document.title = title;
  parts.afterwards.hidden = false;
}

/** Wait for news and show it. Gives whether there can be more. */
async function followOnce() {
  const behind = shown === 0 || shown < events.length;
  const page = await get(`${api}events/`, { after: events.length, seat, wait: behind ? 0 : POLL_SECONDS });
  parts.connection.hidden = true;
  events.push(...page.results);
  const live = page.status === "playing";
  if (page.next || (live && shown === events.length)) return true;

  choice.say("The game goes on…");
  const [{ deadline }, state] = await Promise.all([get(api), catchUp(live)]);
  if (live && !state.finished) awaitTurn(state, deadline);
  else finish(state);
  return live && !state.finished;
}

parts.skip.addEventListener("click", () => (hurried = true));
for (let more = true; more; ) {
  try {
    more = await followOnce();
  } catch (error) {
    more = error.passing;
    if (more) complain(parts.connection, new Error(`${error.message} Trying again…`));
    else complain(parts.connection, error, () => location.reload());
    shown = 0;
    await pause(RETRY_MILLISECONDS);
  }
}
