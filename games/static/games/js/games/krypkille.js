/** The drawing of Krypkille. */
import { nameOf } from "../cards.js";
import { drawTricks } from "./tricks.js";

export { animate, labelOf } from "./tricks.js";

export const seatWidth = 3;

export function draw(board, state, event) {
  drawTricks(board, state, event, seatWidth);
  if (event.crept) board.note(event.seat, "Creeps");
  if (event.type === "went_out") board.note(event.seat, "Highest: out", "bad");
}

export function prompt({ to_beat: toBeat }) {
  return toBeat ? `Match or beat the ${nameOf(toBeat)}, or creep with your lowest card.` : "Lead any card.";
}
