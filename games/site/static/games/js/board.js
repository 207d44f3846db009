/** The table from above, with what every game has: seats, a dealer and a pot. A game's drawing adds the cards. */
import { usePackOf } from "./cards.js";
import { element } from "./dom.js";
import { drawingOf } from "./games/registry.js";
import { arrange } from "./seating.js";
import { gettext, ngettext, pgettext, signed } from "./words.js";

const MOST_HEARTS = 3;

export class Board {
  /** The middle of the table, for a drawing to fill. */
  centre = element("div", { class: "centre" });
  /** A line above the table, for a drawing to say how the game stands. */
  standing = element("p", { class: "standing" });
  /** The seats that are not waited for. */
  away = [];
  #pot = element("div", { class: "pot" });
  #call = element("div", { class: "call", hidden: "" });
  #dealer = element("span", { class: "dealer", role: "img", "aria-label": gettext("Dealer"), title: gettext("Dealer") }, gettext("Dealer")[0]);
  #root;
  #seats;
  #state;
  #event;

  /** A table that `isLive` is being played, so its hands are hidden, but for the player's own below it. */
  constructor(root, names, { isLive = false } = {}) {
    this.#root = root;
    this.isLive = isLive;
    this.names = names;
    this.#seats = names.map((name, seat) => {
      const [hand, note] = [element("div", { class: "hand" }), element("span", { class: "note" })];
      const lives = element("span", { class: "lives", role: "img" });
      const score = element("span", { class: "score", role: "img" });
      return { hand, note, lives, score, box: element("li", { class: "seat", "data-seat": seat }, hand, plate(name), note) };
    });
  }

  /** The element that holds a seat's cards. */
  hand(seat) {
    return this.#seats[seat].hand;
  }

  /** Put a word or two on a seat. `tone` is "good", "bad" or nothing. */
  note(seat, text, tone = "") {
    Object.assign(this.#seats[seat].note, { textContent: text, className: `note ${tone}` });
  }

  /** Show how many of a seat's lives are left. */
  lives(seat, left, of) {
    const { box, lives } = this.#seats[seat];
    const label = ngettext("{count} life", "{count} lives", left);
    // Many would not fit side by side.
    const marks = of > MOST_HEARTS ? [`♥ ${left}`] : ["♥".repeat(left), element("s", {}, "♥".repeat(of - left))];
    lives.replaceChildren(...marks);
    Object.assign(lives, { ariaLabel: label, title: label });
    lives.dataset.lives = left;
    box.append(lives);
  }

  /** Show a seat's running score. `label` says it in full. */
  score(seat, text, label) {
    const { box, score } = this.#seats[seat];
    box.append(Object.assign(score, { textContent: text, ariaLabel: label, title: label }));
  }

  markAway(seats) {
    if (String(seats) === String(this.away)) return;
    this.away = seats;
    if (this.#state) this.show(this.#state, this.#event);
  }

  call({ said, language, meaning }) {
    this.#call.replaceChildren(element("strong", { lang: language }, said), meaning);
    this.#call.hidden = false;
  }

  /** Draw the table after `event`. `crossed` is the event just stepped over, in either direction, if only one was. */
  show(state, event, crossed = null) {
    const first = !this.#state;
    const turned = first || state.seat !== this.#state.seat;
    [this.#state, this.#event] = [state, event];
    if (first) this.#build();
    if (turned) this.#arrange();

    this.#call.hidden = true;
    this.#pot.textContent = gettext("Pot {amount}", { amount: state.pot });
    this.#seats[state.dealer].box.append(this.#dealer);
    for (const { seat, in_game: inGame } of state.seats) {
      const marks = { out: !inGame, viewer: seat === state.seat, "on-turn": seat === state.turn, winner: seat === state.winner };
      for (const [mark, on] of Object.entries(marks)) this.#seats[seat].box.classList.toggle(mark, on);
      this.note(seat, !inGame ? pgettext("a seat", "Out") : this.away.includes(seat) ? pgettext("a seat", "Away") : "");
    }
    const drawing = drawingOf(state.game);
    usePackOf(state.game);
    drawing.draw(this, state, event);
    if (state.finished) for (const { seat, net } of state.seats) this.note(seat, signed(net), net > 0 ? "good" : "");
    if (crossed) drawing.animate(this, crossed, { backwards: crossed.seq > state.seq });
    this.#root.dataset.seq = state.seq;
  }

  #build() {
    this.#root.replaceChildren(
      element("div", { class: "felt" }),
      element("div", { class: "middle" }, this.centre, this.#pot, this.#call),
      element("ol", { class: "seats", "aria-label": gettext("Seats, clockwise") }, ...this.#seats.map((seat) => seat.box)),
    );
    this.#root.before(this.standing);
    new ResizeObserver(() => this.#arrange()).observe(this.#root);
  }

  #arrange() {
    const count = this.#seats.length;
    const { clientWidth, clientHeight, style } = this.#root;
    if (!clientWidth) return;
    const drawing = drawingOf(this.#state.game);
    const layout = (this.isLive && drawing.liveLayout) || drawing;
    const { card, seatWidth, places } = arrange(clientWidth, clientHeight, count, layout);
    style.setProperty("--card", `${card}px`);
    style.setProperty("--seat", `${seatWidth}px`);
    // Whoever is watched as sits at the bottom.
    places.forEach(({ x, y }, index) => {
      const { box } = this.#seats[(index + (this.#state.seat ?? 0)) % count];
      box.style.setProperty("--x", `${x}px`);
      box.style.setProperty("--y", `${y}px`);
    });
  }
}

/** A long name is cut before its number, which is all that tells `threshold-4` from `threshold-6#2`. */
function plate(name) {
  const [, stem, number] = name.match(/^(.*?)([\d#]{0,5})$/s);
  return element("span", { class: "plate", title: name }, element("span", {}, stem), number);
}
