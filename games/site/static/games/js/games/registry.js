/**
 * Each game's drawing, by the `game` of its states. A drawing is a module that exports:
 *
 *   seatWidth                           how wide a seat is, in cards
 *   liveLayout                          optional: another `seatWidth`, and the room in the `middle`, for a live table
 *   draw(board, state, event)           fill `board.hand(seat)`, `board.centre` and `board.standing` for the state after the event
 *   animate(board, event, {backwards})  move what was just drawn, after a step over this one event
 *   prompt(state)                       what to ask the player who is on turn
 *   labelOf(move, state?)               the words for a move, or nothing for the move's own name
 *   analyse(panels, table, label)       optional: fill a replay's `odds` and `review`, and give a listener for its steps
 */
import { hasLives } from "../cards.js";
import { gettext } from "../words.js";
import * as fiveCard from "./five_card.js";
import * as krypkille from "./krypkille.js";
import * as oneCard from "./one_card.js";
import * as relatives from "./relatives.js";

const DRAWINGS = { one_card: oneCard, five_card: fiveCard, krypkille };

export function drawingOf(game) {
  if (hasLives(game)) return relatives;
  if (!(game in DRAWINGS)) throw new Error(gettext("This page cannot draw this game. Its record can still be downloaded."));
  return DRAWINGS[game];
}

/** The words for a move. With the state in which it is offered, they may name its price. */
export function moveLabel(game, move, state) {
  return drawingOf(game).labelOf(move, state) ?? move[0].toUpperCase() + move.slice(1).replaceAll("_", " ");
}
