/** The drawing of Krypkille. */
import { phraseOf } from "../cards.js";
import { gettext, ngettext, pgettext } from "../words.js";
import { drawTricks } from "./tricks.js";

export { animate, liveLayout } from "./tricks.js";

export const seatWidth = 3;

export function draw(board, state, event) {
  drawTricks(board, state, event, seatWidth);
  drawStanding(board, state);
  if (event.crept) board.note(event.seat, pgettext("a seat", "Creeps"));
  if (event.type === "went_out") board.note(event.seat, event.causes.length ? pgettext("a seat", "Highest: out") : pgettext("a seat", "Out"), "bad");
}

function drawStanding(board, { seats, deal, tricks_played: played, finished }) {
  for (const { seat, tricks_won: won } of seats) board.score(seat, `${won}`, ngettext("{count} trick won", "{count} tricks won", won));
  const tricks = played + Math.max(...seats.map(({ hand }) => hand.length));
  const counts = { deal, trick: Math.min(played + 1, tricks), tricks, left: seats.filter((seat) => seat.in_game).length };
  const stakes = gettext("Deal {deal}, trick {trick} of {tricks}, {left} still in. The highest card in the last trick goes out.", counts);
  board.standing.textContent = finished || !tricks ? "" : stakes;
}

export function labelOf() {}

export function prompt({ to_beat: toBeat }) {
  return toBeat ? gettext("Match or beat {card}, or creep with your lowest card.", { card: phraseOf(toBeat) }) : gettext("Lead any card.");
}
