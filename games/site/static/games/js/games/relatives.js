/** The drawing of the games with lives. It is one-card Kille's, with each seat's lives. */
import { callOf, innKeys, nameOf, phraseOf, shake, slide } from "../cards.js";
import { gettext, pgettext } from "../words.js";
import * as oneCard from "./one_card.js";

export { analyse, seatWidth } from "./one_card.js";

const SAID = {
  ...oneCard.SAID,
  withdrew: pgettext("a seat", "Withdraws"),
  insisted: pgettext("a seat", "Insists"),
  guest_accepted: pgettext("a seat", "Accepts"),
  guest_declined: pgettext("a seat", "Declines"),
};

export function draw(board, state, event) {
  oneCard.drawCards(board, state);
  for (const { seat, in_game: inGame, lives, host } of state.seats) {
    board.lives(seat, lives, state.lives);
    if (inGame && host !== null && state.in_play) board.note(seat, pgettext("a seat", "Guest"));
  }
  if (event.type in SAID) board.note(event.seat, SAID[event.type]);
  if (event.type === "lives_lost" && event.count) board.note(event.seat, `−${event.count} ♥`, "bad");
  if (event.type === "tie_drawn") board.note(event.seat, gettext("Draws {card}", { card: nameOf(event.card) }));
  if (event.type === "turns_skipped") for (const seat of event.seats) board.note(seat, pgettext("a seat", "No turn"));
  if (event.type === "met" && callOf(event.card)) board.call(callOf(event.card));
}

export function animate(board, event, how) {
  oneCard.animate(board, event, how);
  if (how.backwards) return;
  if (event.type === "lives_lost") shake(board.hand(event.seat).firstChild);
  if (event.type === "tie_drawn") slide(board.centre.querySelector(".aside").lastChild, board.centre.querySelector(".stock"));
}

export function prompt(state) {
  const moves = state.legal_moves;
  if (state.price !== null) return gettext("You are out. Buy back in, with all your lives?");
  const card = phraseOf(state.card);
  const { inn, sheltered } = innKeys();
  if (moves.includes("insist")) return gettext("You have met {inn}, holding {card}.", { inn: phraseOf(inn), card });
  if (moves.includes("accept")) {
    return gettext("A guest is at your door. Accept, and you lose the life if they lose with {card}.", { card: phraseOf(sheltered) });
  }
  if (moves.includes("swap")) return gettext("Your turn. You hold {card}.", { card });
  return gettext("Your turn. You hold {card}, which can only stand.", { card });
}

export function labelOf(move, state) {
  if (state && move === "accept") return gettext("Accept the guest");
  if (state && move === "decline") return gettext("Give up {card}", { card: phraseOf(innKeys().inn) });
  const added = { insist: pgettext("a move", "Insist"), withdraw: pgettext("a move", "Withdraw") }[move];
  return added ?? oneCard.labelOf(move, state);
}
