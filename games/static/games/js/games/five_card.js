/** The drawing of five-card Kille. */
import { nameOf } from "../cards.js";
import { drawTricks } from "./tricks.js";

export { animate, labelOf } from "./tricks.js";

export const seatWidth = 2.8;

const BIDS = { check: "Checks", fold: "Folds", knock: "Knocks" };

export function draw(board, state, event) {
  const playing = state.trick.length > 0 || state.tricks_played > 0;
  for (const { seat, bid } of state.seats) {
    if (bid === "fold" || (bid && !playing)) board.note(seat, BIDS[bid]);
  }
  drawTricks(board, state, event, seatWidth);
  for (const { seat, bid } of state.seats) board.hand(seat).firstChild?.classList.toggle("folded", bid === "fold");

  if (event.type === "skituppslag_shown") board.note(event.seat, "Skituppslag!", "good");
  if (event.type === "tricks_ended" && event.winner !== null) board.note(event.winner, "Wins the deal", "good");
  if (event.type === "pot_matched") for (const seat of event.seats) board.note(seat, `Pays ${event.amount}`, "bad");
  if (event.type === "pot_taken") for (const seat of event.seats) board.note(seat, `Takes ${event.amount}`, "good");
}

export function prompt({ legal_cards: legal, trick, hand }) {
  if (!legal.length) return `Will you play for the pot? You hold ${hand.map(nameOf).join(", ")}.`;
  return trick.length ? "Play a card. You must head the trick if you can." : "Lead any card.";
}
