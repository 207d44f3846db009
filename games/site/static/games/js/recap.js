/** The line that says who lost last, and why. It stays while the next deal is played. */
import { element } from "./dom.js";
import { gettext } from "./words.js";

const LOSSES = ["went_out", "lives_lost", "pot_matched"];

const isOutcome = (event) => LOSSES.includes(event.type) || event.type === "pot_taken" || event.restored;
const told = (events) => events.map((event) => event.text).join(" ");

export const isLossOf = (seat, event) => LOSSES.includes(event.type) && (event.seats ?? [event.seat]).includes(seat);

/** The nodes of the line, after these events. A loss of `seat` comes first, and stays until they have chosen again. */
export function recap(events, seat) {
  // Only a choice has `forced`, which is null if the player made it.
  const lastChoice = events.findLastIndex((event) => event.seat === seat && event.forced === null);
  const latest = events.slice(lastChoice + 1).findLast((event) => isLossOf(seat, event)) ?? events.findLast(isOutcome);
  if (!latest) return [];
  const outcomes = events.filter((event) => event.deal === latest.deal && isOutcome(event));
  const own = outcomes.filter((event) => isLossOf(seat, event));
  const others = outcomes.filter((event) => !own.includes(event));
  return [gettext("Deal {number}:", { number: latest.deal }), " ", element("strong", {}, told(own)), " ", told(others)];
}
