/** Which of a live table's new events to show, and for how long, so that watching takes none of the player's time. */
import { isLossOf } from "./recap.js";
import { timeFor } from "./story.js";

const PACE = 0.6;
// A showdown and a loss of one's own are shown for this long, and for the least even if that costs the player a moment.
const ESSENTIAL_MILLISECONDS = 2500;
const LEAST_FOR_AN_ESSENTIAL = 1500;
// Anything briefer is only flicker.
const LEAST_FOR_A_STEP = 120;

const endsDeal = (event) => event.type === "deal_ended" || event.type === "tricks_ended";

/** The steps as `{seq, dwell}`, within `budget` milliseconds. The first showdown and the first loss of `seat` are `essential`. */
export function plan(events, budget, seat) {
  const isOwnLoss = (event) => isLossOf(seat, event);
  const essentials = [events.find(endsDeal), events.find(isOwnLoss)].filter(Boolean);
  const reserved = Math.max(LEAST_FOR_AN_ESSENTIAL, Math.min(ESSENTIAL_MILLISECONDS, budget / 3));
  const wanted = (event) => (endsDeal(event) || isOwnLoss(event) ? ESSENTIAL_MILLISECONDS : timeFor(event) * PACE);
  const total = events.filter((event) => !essentials.includes(event)).reduce((sum, event) => sum + wanted(event), 0);
  const share = Math.min(1, (budget - reserved * essentials.length) / total);
  return events
    .map((event) => {
      const essential = essentials.includes(event);
      return { seq: event.seq, essential, dwell: essential ? reserved : wanted(event) * share };
    })
    .filter(({ dwell }) => dwell >= LEAST_FOR_A_STEP);
}
