/** The story beside the table. It runs only as far as the table has come, so it gives nothing away. */
import { element } from "./dom.js";
import { gettext } from "./words.js";

export class Story {
  #list;
  #caption;
  #addressOf;
  #events;

  /** With `addressOf`, each line is a link to its step. */
  constructor({ story, caption }, addressOf = null) {
    this.#list = story;
    this.#caption = caption;
    this.#addressOf = addressOf;
  }

  tell(events, upTo) {
    const list = this.#list;
    if (events !== this.#events) list.replaceChildren();
    this.#events = events;
    for (let count = list.childElementCount; count > upTo; count--) list.lastChild.remove();
    for (const event of events.slice(list.childElementCount, upTo)) list.append(this.#line(event));
    list.scrollTop = list.scrollHeight;
    this.#caption.textContent = events[upTo - 1].text;
  }

  /** Have a screen reader say each line that is added, also those whose step is skipped on the table. */
  readOutFromHere() {
    // Once the lines so far are drawn, or they would be read out too.
    requestAnimationFrame(() => requestAnimationFrame(() => this.#list.setAttribute("aria-live", "polite")));
  }

  #line({ seq, deal, text }) {
    const opensDeal = this.#events[seq - 2]?.deal !== deal;
    // The arrow keys reach every step, so the lines need not be hundreds of tab stops.
    const line = this.#addressOf
      ? element("a", { class: "line", href: this.#addressOf(seq), "data-seq": seq, tabindex: -1 }, text)
      : element("span", { class: "line" }, text);
    return element("li", {}, opensDeal && element("p", { class: "deal" }, gettext("Deal {number}", { number: deal })), line);
  }
}

/** How long to dwell on an event, in milliseconds: longer when there is more to read. */
export const timeFor = (event) => Math.min(2200, 450 + 16 * event.text.length);
