/** The review of a table of one-card Kille or a relative: each player's luck, skill and costliest choices. */
import { get } from "../api.js";
import { phraseOf } from "../cards.js";
import { complain, element } from "../dom.js";
import { decimal, gettext, signed } from "../words.js";
import { amount } from "./one_card_odds.js";

const HEADING = gettext("Luck and skill");
const EXPLANATION = gettext("Skill is what the player’s own choices saved, and luck what everything else did.");
const UNITS = { exits: gettext("Both are counted in exits."), lives: gettext("Both are counted in lives.") };

const muted = (...sentences) => element("p", { class: "muted" }, sentences.filter(Boolean).join(" "));

/** The review is costly, so it is asked for only when the panel comes into view. What comes back takes each step. */
export function reviewPanel(panel, { api, names, bots, revision = null }, label) {
  const show = (...content) => panel.replaceChildren(element("h2", {}, HEADING), ...content.filter(Boolean));
  let step;
  let redraw;

  async function load(fromDeal) {
    redraw = null;
    show(element("p", { class: "muted", role: "status" }, gettext("Going through every choice. A long game takes some seconds…")));
    try {
      const review = await get(`${api}review/`, { revision, from_deal: fromDeal });
      // The API has the same names in every language.
      review.model = bots[review.model];
      for (const player of review.players) player.name = names[player.seat];
      redraw = () => show(...described(review, label, step), pager(fromDeal, review.next_deal, load));
      redraw();
    } catch (error) {
      const notice = element("p", { class: "notice error", role: "alert" });
      complain(notice, error, () => load(fromDeal));
      show(notice);
    }
  }

  show(muted(EXPLANATION));
  panel.hidden = false;
  const watcher = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      load(1);
    },
    { threshold: 0.9 },
  );
  watcher.observe(panel.lastChild);

  return ({ state }) => {
    const allStayOpen = state.seat === null && step?.seat === null;
    step = state;
    if (!allStayOpen) redraw?.();
  };
}

function described({ deals, model, players, unjudged, unit, unknown_deals: unknown }, label, step) {
  if (!deals.length && unknown.length) return [muted(gettext("There is nothing to review, since the play is not known."))];
  if (!deals.length) return [muted(gettext("There is nothing to review until a deal has ended."))];
  const [first, last] = [deals[0], deals.at(-1)];
  const yardstick =
    first === last
      ? gettext("The yardstick is the bot {model}, over deal {first}.", { model, first })
      : gettext("The yardstick is the bot {model}, over deals {first} to {last}.", { model, first, last });
  const skipped = unjudged && gettext("Choices that were forced, or made on an unknown card, are left out: {unjudged}.", { unjudged });
  const unplayed = unknown.length && gettext("Deals whose play is not known are left out: {deals}.", { deals: unknown.join(", ") });
  const withheld = step.seat !== null && gettext("While you watch as one seat, only its own choices so far are listed.");
  const columns = [
    [gettext("Player"), ""],
    [unit === "lives" ? gettext("Lives lost") : gettext("Went out"), "number optional"],
    [gettext("Skill"), "number"],
    [gettext("Luck"), "number"],
    [gettext("Costliest choices"), ""],
  ];
  const table = element(
    "table",
    { class: "review" },
    element("thead", {}, element("tr", {}, ...columns.map(([name, kind]) => element("th", { class: kind }, name)))),
    element("tbody", {}, ...players.map((player) => row(player, label, unit, step))),
  );
  const scrolled = element("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": HEADING }, table);
  return [muted(EXPLANATION, UNITS[unit], yardstick, unplayed, skipped, withheld), scrolled];
}

function row(player, label, unit, step) {
  const known = player.costliest.filter(({ seq }) => step.seat === null || (step.seat === player.seat && seq <= step.seq));
  const choices = known.map((choice) => costlyChoice(choice, label, unit, step.seat));
  const none = element("span", { class: "muted" }, step.seat === null ? gettext("None") : "–");
  const par = element("small", {}, gettext("par {par}", { par: decimal(player.par, 1) }));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, player.name),
    element("td", { class: "number optional" }, `${unit === "lives" ? player.lives_lost : player.went_out}`, par),
    figure(player.skill, player.skill_error),
    figure(player.luck, player.luck_error),
    element("td", {}, choices.length ? element("ul", {}, ...choices) : none),
  );
}

function costlyChoice({ seq, deal, card, chosen, cost, error }, label, unit, seat) {
  const named = { deal, move: label(chosen), card: card && phraseOf(card) };
  const text = card ? gettext("Deal {deal}: {move} with {card}", named) : gettext("Deal {deal}: {move}", named);
  const price = element("span", { class: "muted" }, gettext("cost {amount}", { amount: amount(cost, error, unit) }));
  // The rest of the address stays, since it may have a key or a revision.
  const query = new URLSearchParams(location.search);
  query.set("at", seq);
  if (seat === null) query.delete("seat");
  else query.set("seat", seat);
  return element("li", {}, element("a", { href: `?${query}`, "data-step": seq }, text), " ", price);
}

function figure(value, error) {
  const tone = Math.abs(value) <= Math.max(error, 0.005) ? "" : value > 0 ? "up" : "down";
  return element(
    "td",
    { class: "number" },
    element("strong", { class: tone }, signed(value, 2)),
    error >= 0.005 && element("small", {}, `±${decimal(error, 2)}`),
  );
}

function pager(fromDeal, nextDeal, load) {
  const starts = [fromDeal > 1 && 1, nextDeal].filter(Boolean);
  const buttons = starts.map((deal) => {
    const button = element("button", { type: "button" }, gettext("Review from deal {deal}", { deal }));
    button.addEventListener("click", () => load(deal));
    return button;
  });
  return starts.length > 0 && element("p", { class: "row" }, ...buttons);
}
