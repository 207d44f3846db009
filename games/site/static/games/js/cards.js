import { pageData, wantsStillness } from "./dom.js";
import { gettext } from "./words.js";

const SVG = "http://www.w3.org/2000/svg";
const SLIDE_MILLISECONDS = 480;
const packs = pageData("packs");
let pack;

/** From now on, cards are those of this game. */
export function usePackOf(game) {
  pack = packs[game];
}

/** For a page that shows several records, each of which may have cards of its own. */
export function replacePack(game, own) {
  packs[game] = own;
}

export const hasLives = (game) => Boolean(packs[game]?.lives);

/** In a game with lives: the keys of the card that takes guests, and of the one that it shelters. */
export const innKeys = () => pack.lives;

export const nameOf = (key) => pack.cards[key].name;

/** The card as it reads in a sentence, such as "the Pig" or "an 8". */
export const phraseOf = (key) => pack.cards[key].phrase;

/** What is called out when this card is shown: `{said, language, english}`, or null. */
export const callOf = (key) => pack.cards[key].call;

/** A card's face, or its back for a key of null. */
export function card(key) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "card");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", key ? nameOf(key) : gettext("A hidden card"));
  svg.dataset.card = key ?? "back";
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", key ? pack.cards[key].face : pack.back);
  return svg;
}

/** Slide a card to where it now lies, from the place of another element. */
export function slide(moved, from, delay = 0) {
  if (!moved || wantsStillness()) return;
  const [start, end] = [from.getBoundingClientRect(), moved.getBoundingClientRect()];
  const [x, y] = [start.x + (start.width - end.width) / 2 - end.x, start.y - end.y];
  // An arc to one side, so that two cards which change places do not pass through each other.
  const frames = [
    { transform: `translate(${x}px, ${y}px)` },
    { transform: `translate(${x / 2 - y / 8}px, ${y / 2 + x / 8}px) scale(1.1)` },
    { transform: "none" },
  ];
  moved.classList.add("sliding");
  const timing = { duration: SLIDE_MILLISECONDS, delay, easing: "ease-in-out", fill: "backwards" };
  moved.animate(frames, timing).onfinish = () => moved.classList.remove("sliding");
}

export function shake(shaken) {
  if (!wantsStillness()) shaken?.animate({ rotate: ["0deg", "-9deg", "8deg", "-5deg", "0deg"] }, SLIDE_MILLISECONDS);
}
