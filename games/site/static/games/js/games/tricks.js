/**
 * What the games of tricks draw alike. A replay spreads each hand, and has the trick in the middle.
 * At a live table the hands are only backs, so their room goes to the trick: each card lies by its player's name.
 */
import { card, slide } from "../cards.js";
import { element } from "../dom.js";
import { gettext, ngettext, pgettext } from "../words.js";

const DEALING_MILLISECONDS = 60;
const MOST_ROWS = 3;

export const liveLayout = { seatWidth: 2, middle: 1.8 };

/** `seatWidth` is in cards. */
export function drawTricks(board, state, event, seatWidth) {
  // A trick stays in sight until the next is led to.
  const isTaken = state.trick.length === 0;
  const plays = isTaken ? state.last_trick : state.trick;
  if (board.isLive) drawAtTheSeats(board, state, plays, isTaken);
  else drawInTheMiddle(board, state, plays, isTaken, seatWidth);
  if (event.type === "trick_won") board.note(event.seat, pgettext("a seat", "Takes the trick"), "good");
}

function drawInTheMiddle(board, { seats }, plays, isTaken, seatWidth) {
  const most = Math.max(...seats.map(({ hand }) => hand.length));
  for (const { seat, hand } of seats) board.hand(seat).replaceChildren(...(hand.length ? [spread(hand, most, seatWidth)] : []));
  const cards = plays.map(({ seat, card: key }) => element("li", { "data-by": seat }, card(key), board.names[seat]));
  const label = isTaken ? gettext("The last trick") : gettext("The trick");
  board.centre.replaceChildren(element("ol", { class: isTaken ? "trick taken" : "trick", "aria-label": label }, ...cards));
}

function drawAtTheSeats(board, state, plays, isTaken) {
  for (const { seat, hand } of state.seats) {
    const play = plays.find((each) => each.seat === seat);
    const isShown = !play && seat !== state.seat && hand.some(Boolean);
    const played = element("div", { class: isTaken ? "played taken" : "played", "data-by": seat }, play && card(play.card));
    const drawn = isShown ? [spread(hand, hand.length, liveLayout.seatWidth)] : [stack(hand.length), played];
    board.hand(seat).replaceChildren(...drawn);
  }
}

/** The faces have no corner marks, so a hand is laid out whole and not fanned. Its cards are sized for a hand of `most`. */
function spread(hand, most, seatWidth) {
  const drawn = element("div", { class: "spread" }, ...hand.map(card));
  drawn.style.setProperty("--scale", scaleFor(most, seatWidth));
  return drawn;
}

function stack(count) {
  const label = ngettext("{count} card in hand", "{count} cards in hand", count);
  return element("div", { class: "held", role: "img", "aria-label": label }, ...(count ? [card(null), element("b", {}, `${count}`)] : []));
}

export function animate(board, event, { backwards }) {
  if (backwards) return;
  if (event.type === "card_played") {
    const hand = board.hand(event.seat);
    slide((board.isLive ? hand : board.centre).querySelector(`[data-by="${event.seat}"] .card`), hand.firstChild ?? hand);
  } else if (event.type === "hands_dealt") {
    event.seats.forEach((seat, index) => slide(board.hand(seat).firstChild, board.centre, index * DEALING_MILLISECONDS));
  }
}

/** The largest share of a full card at which so many fit in a seat. */
function scaleFor(count, seatWidth) {
  const inRows = (rows) => Math.min(1 / rows, seatWidth / Math.ceil(Math.max(count, 1) / rows));
  return 0.97 * Math.max(...Array.from({ length: MOST_ROWS }, (_, index) => inRows(index + 1)));
}
