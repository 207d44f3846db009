/** The odds of the latest choice in a replay of one-card Kille or a relative. */
import { get } from "../api.js";
import { phraseOf } from "../cards.js";
import { element } from "../dom.js";
import { remembered } from "../sources.js";
import { decimal, gettext, percent } from "../words.js";

// Odds are costly, so none are asked for the steps that are only passed through.
const SETTLING_MILLISECONDS = 200;

const aside = (...sentences) => element("p", { class: "muted small" }, sentences.join(" "));

/** What a choice cost, with its error, in the `unit` of the odds or the review. */
export function amount(cost, error, unit) {
  const written = (value) => (unit === "lives" ? decimal(value, 2) : decimal(100 * value, 1));
  const figure = error > 0 ? `${written(cost)} ± ${written(error)}` : written(cost);
  return unit === "lives" ? gettext("{figure} lives", { figure }) : gettext("{figure} points", { figure });
}

/** `label` gives a move's words. The function that comes back takes each step of the replay. */
export function oddsPanel(panel, { api, names, bots, revision = null }, label) {
  const oddsAt = remembered(async (at) => {
    const odds = await get(`${api}odds/`, { revision, at });
    return { ...odds, model: bots[odds.model] };
  });
  let wanted;
  let settling;

  function show(heading, ...content) {
    panel.replaceChildren(element("h2", {}, heading), ...content);
    panel.hidden = false;
  }

  async function load(seq) {
    const odds = await oddsAt(seq).catch((error) => error);
    if (seq !== wanted) return;
    if (odds instanceof Error) return show(gettext("The odds"), aside(odds.message));
    const [name, card] = [names[odds.seat], odds.price === null && odds.card && phraseOf(odds.card)];
    const heading = card ? gettext("{name}’s odds, holding {card}", { name, card }) : gettext("{name}’s odds", { name });
    show(heading, ...odds.moves.map((move) => option(move, odds, label)), ...verdict(odds, label));
  }

  return ({ state, events }) => {
    const deal = events.filter((event) => event.deal === events[state.seq - 1].deal);
    // Only a choice has `forced`. Another seat's odds would give its card away.
    const choices = deal.filter((event) => "forced" in event && (state.seat ?? event.seat) === event.seat);
    const ended = deal.some((event) => event.type === "deal_ended");
    const unknown = deal.find((event) => event.type === "play_unknown");
    const isLost = unknown && unknown.seq <= state.seq && !choices.some(({ seq }) => unknown.seq < seq && seq <= state.seq);
    const seq = ended && !isLost ? choices.findLast((event) => event.seq <= state.seq)?.seq : undefined;
    if (seq && seq === wanted) return;
    wanted = seq;
    clearTimeout(settling);
    if (!ended) return show(gettext("The odds"), aside(gettext("They are known only for a deal that has ended.")));
    if (unknown && !seq && (isLost || !choices.some((choice) => choice.seq < unknown.seq))) {
      return show(gettext("The odds"), aside(gettext("There are none where the play is not known.")));
    }
    if (!seq && state.seat === null) return show(gettext("The odds"), aside(gettext("Step to a choice to see them.")));
    if (!seq) return show(gettext("The odds"), aside(gettext("Step to a choice of {name}’s to see them.", { name: names[state.seat] })));
    show(gettext("The odds"), aside(gettext("Working them out…")));
    settling = setTimeout(() => load(seq), SETTLING_MILLISECONDS);
  };
}

function option(odds, { chosen, price, unit }, label) {
  const { move } = odds;
  const [risk, error] = price === null ? [odds.risk, odds.risk_error] : [odds.out, odds.error];
  const inLives = unit === "lives" && price === null;
  const [figure, reach] = inLives ? [decimal(risk, 2), decimal(error, 2)] : [percent(risk), decimal(100 * error, 1)];
  return element(
    "div",
    { class: move === chosen ? "option chosen" : "option" },
    element("span", {}, label(move), move === chosen && element("span", { role: "img", "aria-label": gettext("chosen") }, " ✓")),
    element("progress", { value: risk, max: 1, "aria-hidden": true }),
    element("span", {}, figure, error > 0 && element("small", { class: "muted" }, ` ±${reach}`)),
  );
}

function verdict({ best, chosen, cost, cost_error: error, moves, model, price, unit }, label) {
  const basis = moves.some((move) => move.risk_error > 0)
    ? gettext("Sampled, if the others play like {model}.", { model })
    : gettext("Exact, if the others play like {model}.", { model });
  if (price !== null) return [aside(gettext("The chance of being out after the next deal."), basis)];
  const safer = gettext("{move} was safer by {amount}.", { move: best && label(best), amount: amount(cost ?? 0, error, unit) });
  let judgement = element("strong", { class: "up" }, gettext("The safest choice."));
  if (best !== chosen && cost <= error) judgement = element("strong", {}, gettext("Too close to call."));
  else if (best !== chosen) judgement = element("strong", { class: "down" }, safer);
  const meaning = unit === "lives" ? gettext("The lives lost in this deal, on average.") : gettext("The chance of going out.");
  return [element("p", {}, judgement), aside(meaning, basis)];
}
