/** A scorecard's deals, figures and payments in words. */
import { element } from "../dom.js";
import { gettext, language, ngettext, number, signed } from "../words.js";

const listed = new Intl.ListFormat(language);
const UNKNOWN = "–";

export function dealInWords(card, { out = [], lives_lost = {}, winner, reenter }) {
  const names = (slugs) => ({ names: listed.format(slugs.map((slug) => card.names[slug] ?? slug)) });
  const lost = Object.entries(lives_lost).map(([slug, count]) =>
    ngettext("{names} lost {count} life.", "{names} lost {count} lives.", count, names([slug])),
  );
  const gone = card.game === "five_card" ? gettext("{names} paid.", names(out)) : gettext("{names} went out.", names(out));
  const sentences = [
    winner && gettext("{names} won the pot.", names([winner])),
    ...lost,
    out.length && gone,
    reenter.length && gettext("{names} bought back in.", names(reenter)),
  ];
  return sentences.filter(Boolean).join(" ") || gettext("Nobody lost.");
}

/** For a screen reader: the latest deal, and the end if it has come. */
export function news(card, { deals }, isOver) {
  const latest = deals.length ? `${gettext("Deal {number}:", { number: deals.length })} ${dealInWords(card, deals.at(-1))}` : gettext("No deal is scored.");
  return isOver ? `${latest} ${verdict(card)}` : latest;
}

const verdict = (card) => (card.winner ? gettext("{name} wins.", { name: card.names[card.winner] }) : gettext("The game is over."));

export function figures(card, now, hasReentry) {
  const known = (value) => (now.isSettled && value !== null ? value : UNKNOWN);
  const prices = Object.values(card.prices);
  const price = Math.max(...prices) > card.price ? `${number(card.price)}–${number(Math.max(...prices))}` : card.price;
  const rows = [
    [gettext("Dealer"), known(card.dealer && card.names[card.dealer])],
    [gettext("Pot"), known(card.pot)],
    hasReentry && [gettext("Re-entry"), known(price)],
  ];
  return rows.filter(Boolean).map(([label, value]) => element("div", {}, element("dt", {}, label), element("dd", {}, String(value))));
}

export function theEnd(card) {
  const byNet = [...card.players].sort((a, b) => card.net[b] - card.net[a]).filter((slug) => card.net[slug] !== null);
  const { evening } = card;
  return [
    element("h2", {}, verdict(card)),
    element("p", { class: "muted" }, byNet.map((slug) => `${card.names[slug]} ${signed(card.net[slug])}`).join(" · ")),
    payments(gettext("For this game"), card.settlement),
    evening?.games > 1 && payments(gettext("Or for the evening’s {count} games together", { count: evening.games }), evening.settlement),
    evening?.games > 1 && evening.note && element("p", { class: "muted small" }, evening.note),
  ].filter(Boolean);
}

function payments(title, settlement) {
  const rows = settlement.map(({ from_name: payer, to_name: payee, amount }) =>
    element("li", {}, element("span", {}, gettext("{payer} pays {payee}", { payer, payee })), element("strong", {}, number(amount))),
  );
  const list = rows.length ? element("ul", { class: "entries" }, ...rows) : element("p", {}, gettext("Nobody owes anything."));
  return element("div", {}, element("h3", {}, title), list);
}
