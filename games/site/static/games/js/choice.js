/** The panel in which a player is asked for a move. Its buttons are the state's legal moves and cards. */
import { card } from "./cards.js";
import { element, isShortcut } from "./dom.js";
import { drawingOf, moveLabel } from "./games/registry.js";
import { afterAnyTap } from "./taps.js";

export class Choice {
  #parts;

  constructor(parts) {
    this.#parts = parts;
    document.addEventListener("keydown", (event) => {
      if (/^[1-9]$/.test(event.key) && !event.repeat && isShortcut(event)) this.#buttons()[event.key - 1]?.click();
    });
  }

  /** Say something, and offer no move. */
  say(text) {
    const { prompt, moves, hand } = this.#parts;
    prompt.textContent = text;
    moves.replaceChildren();
    hand.hidden = false;
  }

  /** In a game of tricks, the player's own cards at a size that can be read. */
  showHand({ hand = [] }) {
    this.#parts.hand.replaceChildren(...hand.map(card));
  }

  /** `choose` gets the fields of the move that is picked. */
  ask(state, choose) {
    const offer = (move, attributes, ...label) => {
      const button = element("button", { type: "button", ...attributes }, ...label);
      button.addEventListener("click", () => button.getAttribute("aria-disabled") !== "true" && choose(move));
      return button;
    };
    const words = state.legal_moves.filter((move) => move !== "play");
    const cards = state.legal_cards.length ? state.hand : [];
    this.say(drawingOf(state.game).prompt(state));
    this.#parts.hand.hidden = cards.length > 0;
    this.#parts.moves.append(
      ...words.map((move, index) => {
        const key = element("kbd", { "aria-hidden": true }, `${index + 1}`);
        return offer({ move }, { class: "primary large", "aria-keyshortcuts": index + 1 }, moveLabel(state.game, move, state), key);
      }),
      ...cards.map((key) => (state.legal_cards.includes(key) ? offer({ move: "play", card: key }, {}, card(key)) : card(key))),
    );
    const buttons = this.#buttons();
    // Tab would pass over a button that is `disabled`.
    afterAnyTap((ready) => buttons.forEach((button) => button.setAttribute("aria-disabled", !ready)));
  }

  /** Say how the game ended, and offer what to do next. */
  close(text) {
    const { afterwards } = this.#parts;
    this.say(text);
    afterwards.hidden = false;
    afterAnyTap((ready) => (afterwards.style.pointerEvents = ready ? "" : "none"));
  }

  #buttons() {
    return [...this.#parts.moves.querySelectorAll("button")];
  }
}
