/** The panel in which a player is asked for a move. Its buttons are the state's legal moves and cards. */
import { card } from "./cards.js";
import { element, isShortcut } from "./dom.js";
import { drawingOf, moveLabel } from "./games/registry.js";

const SHORT_OF_TIME = 10;

function timeLeft(seconds) {
  if (seconds >= 7200) return `${Math.floor(seconds / 3600)} hours`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export class Choice {
  #parts;
  #ticking;

  constructor(parts) {
    this.#parts = parts;
    document.addEventListener("keydown", (event) => {
      if (/^[1-9]$/.test(event.key) && !event.repeat && isShortcut(event)) parts.moves.children[event.key - 1]?.click();
    });
  }

  /** Say something, and offer no move. */
  say(text) {
    const { prompt, moves, clock } = this.#parts;
    clearInterval(this.#ticking);
    // The focus would otherwise fall back to the top of the page with its button.
    if (moves.contains(document.activeElement)) moves.focus({ preventScroll: true });
    prompt.textContent = text;
    moves.replaceChildren();
    clock.textContent = "";
  }

  /** `choose` gets the fields of the move that is picked. */
  ask(state, choose) {
    const options = [
      ...state.legal_moves.filter((move) => move !== "play").map((move) => [moveLabel(state.game, move, state), { move }]),
      ...state.legal_cards.map((key) => [card(key), { move: "play", card: key }]),
    ];
    this.say(drawingOf(state.game).prompt(state));
    options.forEach(([label, move], index) => {
      const key = index < 9 && element("kbd", { "aria-hidden": true }, `${index + 1}`);
      const button = element("button", { type: "button", class: move.card ? "" : "primary large" }, label, key);
      button.addEventListener("click", () => choose(move));
      this.#parts.moves.append(button);
    });
  }

  countDownTo(deadline) {
    const { clock } = this.#parts;
    const tick = () => {
      const seconds = Math.max(0, Math.floor((new Date(deadline) - Date.now()) / 1000));
      clock.textContent = timeLeft(seconds);
      clock.classList.toggle("short", seconds <= SHORT_OF_TIME);
    };
    tick();
    this.#ticking = setInterval(tick, 1000);
  }
}
