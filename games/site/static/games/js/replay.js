/** A replay and its controls. After each step its root gets a "step" event, with `{state, events}` as the detail. */
import { Board } from "./board.js";
import { complain, element, isShortcut, partsOf } from "./dom.js";
import { Story, timeFor } from "./story.js";
import { gettext } from "./words.js";

const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  "[": "previousDeal",
  "]": "nextDeal",
  Home: "first",
  End: "last",
  " ": "play",
  v: "nextView",
};

export class Replay {
  #root;
  #parts;
  #source;
  #board;
  #story;
  #length;
  #events = [];
  // What is asked for, which may run ahead of what is drawn.
  #at = 1;
  #seat = null;
  #drawn = null;
  #requests = 0;
  #playing = false;
  #timer;

  #actions = {
    back: () => this.go(this.#at - 1),
    forward: () => this.go(this.#at + 1),
    first: () => this.go(1),
    last: () => this.go(this.#length),
    previousDeal: () => this.go(this.#dealStarts().findLast((seq) => seq < this.#at) ?? 1),
    nextDeal: () => this.go(this.#dealStarts().find((seq) => seq > this.#at) ?? this.#length),
    play: () => (this.#playing ? this.#setPlaying(false) : this.#play()),
    nextView: () => {
      const { view } = this.#parts;
      view.selectedIndex = (view.selectedIndex + 1) % view.length;
      view.dispatchEvent(new Event("change"));
    },
  };

  /** `addressOf(at, seat)` gives a step's address, where steps have one. */
  constructor(root, { source, names, length, addressOf = () => "#" }) {
    this.#root = root;
    this.#parts = partsOf(root);
    this.#source = source;
    this.#length = this.#parts.slider.max = length;
    this.#board = new Board(this.#parts.board, names);
    this.#story = new Story(this.#parts, (seq) => addressOf(seq, this.#seat));
    this.#listen();
  }

  /** Pause, and show the table after event `at` as `seat` knew it. An `at` of null is the first dealing. */
  go(at, seat = this.#seat) {
    this.#setPlaying(false);
    return this.#show(at, seat);
  }

  /** Act on a key, if it is one of the replay's. */
  press(event) {
    if (!(event.key in KEYS) || !isShortcut(event)) return;
    event.preventDefault();
    this.#act(KEYS[event.key]);
  }

  stop() {
    this.#setPlaying(false);
  }

  #act(name) {
    // Until the first step is drawn, where the deals begin is not known.
    if (this.#drawn !== null) this.#actions[name]?.();
  }

  #listen() {
    const { slider, view, deal, story, controls } = this.#parts;
    slider.addEventListener("input", () => this.go(slider.valueAsNumber));
    deal.addEventListener("change", () => this.go(this.#dealStarts()[deal.selectedIndex]));
    view.addEventListener("change", () => this.#show(this.#at, view.value === "" ? null : Number(view.value)));
    controls.addEventListener("click", ({ target, detail: clicks }) => {
      const button = target.closest("button");
      this.#act(button?.value);
      // Or the space bar would press that button again. Whoever came by keyboard keeps their place.
      if (button && clicks > 0) this.#root.focus({ preventScroll: true });
    });
    story.addEventListener("click", (event) => {
      if (!event.target.dataset.seq || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.go(Number(event.target.dataset.seq));
    });
  }

  #play() {
    this.#setPlaying(true);
    this.#show(this.#at === this.#length ? null : this.#at + 1, this.#seat);
  }

  #setPlaying(playing) {
    clearTimeout(this.#timer);
    this.#playing = playing;
    this.#parts.play.setAttribute("aria-pressed", playing);
  }

  async #show(wanted, seat) {
    let at = Math.max(1, Math.min(wanted, this.#length));
    const request = ++this.#requests;
    [this.#at, this.#seat] = [at, seat];
    this.#parts.view.value = seat ?? "";
    clearTimeout(this.#timer);
    try {
      if (wanted === null) at = this.#dealStarts(await this.#source.events(seat))[0];
      const [events, state] = await Promise.all([this.#source.events(seat), this.#source.state(at, seat)]);
      if (request !== this.#requests) return;
      this.#draw(events, state);
    } catch (error) {
      if (request !== this.#requests) return;
      this.#setPlaying(false);
      this.#fallBack();
      complain(this.#parts.problem, error, () => this.go(wanted, seat));
      return;
    }
    if (at === this.#length) return this.#setPlaying(false);
    // Fetched ahead, so that the next step comes at once. A failure shows when that step is taken.
    this.#source.state(at + 1, seat).catch(() => {});
    if (this.#playing) {
      const dwell = timeFor(this.#events[at - 1]) / this.#parts.speed.value;
      this.#timer = setTimeout(() => this.#show(at + 1, seat), dwell);
    }
  }

  /** The controls go back to what is on the table, or they would name one seat over the cards that another saw. */
  #fallBack() {
    if (this.#drawn === null) return;
    [this.#at, this.#seat] = [this.#drawn.seq, this.#drawn.seat];
    this.#updateControls(this.#drawn);
  }

  #draw(events, state) {
    const { seq } = state;
    const oneStep = this.#drawn !== null && Math.abs(seq - this.#drawn.seq) === 1;
    this.#board.show(state, events[seq - 1], oneStep ? events[Math.max(seq, this.#drawn.seq) - 1] : null);
    [this.#events, this.#at, this.#drawn] = [events, seq, state];
    this.#updateControls(state);
    this.#root.dispatchEvent(new CustomEvent("step", { detail: { state, events } }));
    this.#story.tell(events, seq);
  }

  #updateControls({ seq, seat }) {
    const { slider, count, view, deal, problem, controls } = this.#parts;
    const named = (_, index) => element("option", {}, gettext("Deal {number}", { number: index + 1 }));
    if (!deal.length) deal.append(...this.#dealStarts().map(named));
    deal.selectedIndex = this.#events[seq - 1].deal - 1;
    view.value = seat ?? "";
    slider.value = seq;
    count.textContent = `${seq} / ${this.#length}`;
    problem.hidden = true;
    for (const button of controls.querySelectorAll("[data-way]")) {
      button.setAttribute("aria-disabled", seq === (button.dataset.way === "back" ? 1 : this.#length));
    }
  }

  /** The `seq` at which each deal's cards go out. What leads up to the first deal is skipped. */
  #dealStarts(log = this.#events) {
    const events = log.slice(0, this.#length);
    const starts = events.filter((event, index) => event.deal !== events[index - 1]?.deal).map((event) => event.seq);
    const firstDealing = events.find((event) => !["game_started", "staked"].includes(event.type));
    return [firstDealing?.seq ?? 1, ...starts.slice(1)];
  }
}
