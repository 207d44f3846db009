/** The drawing of five-card Kille. */
import { gettext, ngettext, pgettext, signed } from "../words.js";
import { drawTricks } from "./tricks.js";

export { animate, liveLayout } from "./tricks.js";

export const seatWidth = 2.8;

const BIDS = { check: pgettext("a seat", "Checks"), fold: pgettext("a seat", "Folds"), knock: pgettext("a seat", "Knocks") };

export function draw(board, state, event) {
  const playing = state.trick.length > 0 || state.tricks_played > 0;
  for (const { seat, bid } of state.seats) {
    if (bid === "fold" || (bid && !playing)) board.note(seat, BIDS[bid]);
  }
  drawTricks(board, state, event, seatWidth);
  for (const { seat, bid } of state.seats) board.hand(seat).classList.toggle("folded", bid === "fold");
  drawStanding(board, state);

  if (event.type === "skituppslag_shown") board.note(event.seat, "Skituppslag!", "good");
  if (event.type === "tricks_ended" && event.winner !== null) board.note(event.winner, pgettext("a seat", "Wins the deal"), "good");
  if (event.type === "pot_matched") for (const seat of event.seats) board.note(seat, gettext("Pays {amount}", event), "bad");
  if (event.type === "pot_taken") for (const seat of event.seats) board.note(seat, gettext("Takes {amount}", event), "good");
}

function drawStanding(board, { seats, deal, deals, pot, finished }) {
  for (const { seat, taken, paid } of seats) {
    const net = signed(taken - paid);
    board.score(seat, net, gettext("Net so far: {net}", { net }));
  }
  const stakes = ngettext(
    "Deal {deal} of {deals}. The fifth trick takes {count} counter, and as much from each other knocker.",
    "Deal {deal} of {deals}. The fifth trick takes {count} counters, and as much from each other knocker.",
    pot,
    { deal, deals },
  );
  board.standing.textContent = finished || !deal ? "" : pot ? stakes : gettext("Deal {deal} of {deals}.", { deal, deals });
}

export function labelOf(move) {
  return { knock: pgettext("a move", "Knock"), fold: pgettext("a move", "Fold"), check: pgettext("a move", "Check") }[move];
}

export function prompt({ legal_cards: legal, trick }) {
  if (!legal.length) return gettext("Will you play for the pot?");
  return trick.length ? gettext("Play a card. You must head the trick if you can.") : gettext("Lead any card.");
}
