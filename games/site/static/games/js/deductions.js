/** What each `?` of the deal on screen can have been. It has a panel of its own, and never puts a card on the table. */
import { get } from "./api.js";
import { card, nameOf } from "./cards.js";
import { complain, element } from "./dom.js";
import { moveLabel } from "./games/registry.js";
import { remembered } from "./sources.js";
import { gettext, ngettext } from "./words.js";

// The work is costly, so a deal that is only stepped past is not asked about.
const SETTLING_MILLISECONDS = 200;

const muted = (text) => element("p", { class: "muted" }, text);
const hasUnseenCard = ({ cards, hands, got }) => [cards, hands, got].flat(2).includes(null);

/** What comes back listens to the replay's steps. */
export function deductionsPanel(panel, { api, revision }) {
  const body = panel.querySelector("[data-part=deduced]");
  const isLive = "live" in panel.dataset;
  const ask = remembered((from, to) => get(`${api}unknowns/`, { revision, from_deal: from, to_deal: to }));
  let onScreen;
  let settling;

  async function load(view, from, to, game) {
    let content;
    try {
      content = described(await ask(from, to), game);
    } catch (error) {
      content = [element("p", { class: "notice error", role: "alert" })];
      complain(content[0], error, () => load(view, from, to, game));
    }
    if (view === onScreen) body.replaceChildren(...content);
  }

  return ({ detail: { state, events } }) => {
    const { deal } = events[state.seq - 1];
    const view = `${deal} ${state.seat}`;
    if (view === onScreen) return;
    onScreen = view;
    clearTimeout(settling);
    // The deals that were not played have no steps, so they go with the last that has.
    const withTheRest = "unplayed" in panel.dataset && deal === events.at(-1).deal;
    // In a game in play, a card that is null is only hidden.
    const isUnknown = (event) => event.type === "play_unknown" || (!isLive && hasUnseenCard(event));
    panel.hidden = state.seat !== null || !(withTheRest || events.some((event) => event.deal === deal && isUnknown(event)));
    if (panel.hidden) return;
    body.replaceChildren(element("p", { class: "muted", role: "status" }, gettext("Trying the cards and moves that could fit…")));
    settling = setTimeout(() => load(view, deal, withTheRest ? null : deal, state.game), SETTLING_MILLISECONDS);
  };
}

function described({ results, cut_short: cutShort, contradictory }, game) {
  const deals = [...new Set([...results.map(({ deal }) => deal), ...contradictory])].sort((one, other) => one - other);
  if (!deals.length) return [muted(gettext("No card or move is unknown here."))];
  return deals.flatMap((deal) => {
    const heading = element("h3", {}, gettext("Deal {number}", { number: deal }));
    if (contradictory.includes(deal)) {
      return [heading, element("p", { class: "notice error" }, gettext("No cards or moves fit all that the record says of this deal."))];
    }
    const own = results.filter((each) => each.deal === deal);
    const telling = own.filter((each) => each.kind === "move" || each.ruled_out.length);
    const rest = own.length - telling.length;
    const cut = gettext("The search was cut short. What it rules out is certain, but more may be impossible where it says “not ruled out”.");
    return [
      heading,
      cutShort.includes(deal) && element("p", { class: "notice" }, cut),
      telling.length && element("dl", {}, ...rows(telling, game)),
      rest && muted(ngettext("Nothing is ruled out for {count} unknown card.", "Nothing is ruled out for {count} unknown cards.", rest)),
    ].filter(Boolean);
  });
}

/** The unknown cards of one hand have the same answer, and share a row. */
function rows(deductions, game) {
  return deductions.flatMap((each) => {
    const hand = deductions.filter((other) => other === each || (each.kind === "dealt" && other.kind === "dealt" && other.seat === each.seat));
    return hand[0] === each ? element("div", {}, element("dt", {}, subject(each, hand.length)), element("dd", {}, ...verdict(each, game))) : [];
  });
}

function subject({ kind, player: name, number }, count) {
  if (kind === "dealt") return ngettext("The unknown card dealt to {name}", "Each of the {count} unknown cards dealt to {name}", count, { name });
  if (kind === "shown") return gettext("The card that {name} held at the end", { name });
  if (kind === "move") return gettext("Move {number} by {name}", { name, number });
  return name === null ? gettext("Card {number} from the stock", { number }) : gettext("Card {number} from the stock, drawn by {name}", { name, number });
}

function verdict({ cards, moves, ruled_out: ruledOut, complete }, game) {
  const named = (key) => element("span", { class: "named-card" }, element("span", { "aria-hidden": true }, card(key)), nameOf(key));
  const said = (move) => element("span", { class: "badge" }, move === "no_turn" ? gettext("No turn") : moveLabel(game, move));
  const lead = (text) => element("em", {}, text);
  if (!moves.length && ruledOut.length < cards.length) {
    if (!ruledOut.length) return [lead(complete ? gettext("Can have been any card") : gettext("Not ruled out: any card"))];
    return [lead(complete ? gettext("Can have been any card but:") : gettext("Not ruled out: any card but")), ...ruledOut.map(named)];
  }
  const options = [...moves.map(said), ...cards.map(named)];
  if (options.length === 1) return [lead(gettext("Must have been:")), ...options];
  return [lead(complete ? gettext("Can have been:") : gettext("Not ruled out:")), ...options];
}
