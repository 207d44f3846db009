/** Where a replay gets its events and states. A `seat` of null asks for all that is public. */
import { get, post } from "./api.js";

const MOST_REMEMBERED = 500;

/** Ask once for each set of arguments, but again after a failure. */
export function remembered(ask) {
  const answers = new Map();
  return (...parameters) => {
    const key = JSON.stringify(parameters);
    if (!answers.has(key)) {
      if (answers.size >= MOST_REMEMBERED) answers.delete(answers.keys().next().value);
      answers.set(key, ask(...parameters));
      answers.get(key).catch(() => answers.delete(key));
    }
    return answers.get(key);
  };
}

/** With a `revision`, a correction that is made meanwhile does not get mixed into the replay. */
export function storedTable(address, revision = null) {
  async function events(seat) {
    const found = [];
    for (let more = true; more; ) {
      const page = await get(`${address}events/`, { revision, seat, after: found.length });
      found.push(...page.results);
      more = page.next !== null;
    }
    return found;
  }
  return { events: remembered(events), state: remembered((at, seat) => get(`${address}state/`, { revision, at, seat })) };
}

export function unsavedRecord(address, record) {
  return {
    events: remembered((seat) => post(`${address}events/`, record, { seat })),
    state: remembered((at, seat) => post(`${address}state/`, record, { at, seat })),
  };
}
