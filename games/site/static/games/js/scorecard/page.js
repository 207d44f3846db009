/** The scorecard: tap who lost, and then the button under the thumb. */
import "../awake.js";
import { element, pageData, partsOf } from "../dom.js";
import { keepFocusIn } from "../focus.js";
import { gettext, ngettext, number, signed } from "../words.js";
import { Draft } from "./draft.js";
import { keepForOffline } from "./offline.js";
import { Outbox } from "./outbox.js";
import { goneAfter, standingAfter } from "./standing.js";
import { dealInWords, figures, news, theEnd } from "./telling.js";

const POLL_MILLISECONDS = 2500;
const SECOND_TAP_MILLISECONDS = 600;

const data = pageData("data");
const root = document.getElementById("scorecard");
const parts = partsOf(root);
const outbox = new Outbox(data.api, data.card, followOutbox);
let draft = new Draft();
// By slug, the price of each re-entry that the draft leads to. It is null while the server has not said.
let offers = null;
// The deal that the draft was begun for, and the refusal that it is mending.
let draftFor = null;
let mending = null;
let wasOvertaken = false;
let drawn = "";

/** While a refusal stands, the later taps wait, and the scorecard is shown as the server has it. */
const standing = () => standingAfter(outbox.card, outbox.refusal ? [] : outbox.taps);
const placeOf = (now) => JSON.stringify([now.number, now.in, now.lives]);

function followOutbox() {
  const { refusal, taps } = outbox;
  if (refusal?.status === 400 && taps[0]?.deal && mending !== refusal) {
    mending = refusal;
    begin(new Draft(taps[0].deal));
  } else if (!draft.isEmpty && draftFor !== placeOf(standing())) {
    wasOvertaken = true;
    begin(new Draft());
  }
  draw();
}

function begin(fresh) {
  [draft, draftFor] = [fresh, placeOf(standing())];
  askForOffers();
}

async function askForOffers() {
  const now = standing();
  const outcome = () => JSON.stringify([draft.out, draft.lives_lost, draftFor]);
  const [asked, gone] = [outcome(), goneAfter(outbox.card, now, draft)];
  [offers, draft.reenter] = [null, draft.isEmpty ? [] : draft.reenter.filter((slug) => gone.includes(slug))];
  if (!data.hasReentry || draft.isEmpty) return;
  const found = await outbox.offersAfter({ ...draft.asDeal(now.number, now.lives), reenter: [] });
  if (asked !== outcome() || !found) return;
  [offers, draft.reenter] = [found, draft.reenter.filter((slug) => slug in found)];
  draw();
}

function tap(slug) {
  wasOvertaken = false;
  draft.tap(slug, outbox.card.game, standing().lives);
  begin(draft);
  draw();
}

function score() {
  const now = standing();
  const deal = draft.asDeal(now.number, now.lives);
  [draft, offers, wasOvertaken, parts.more.open] = [new Draft(), null, false, false];
  if (outbox.refusal) outbox.resolve(deal);
  else outbox.add({ deal });
}

/** The deal comes back as the draft, so that a slip is mended in a tap, and an Undo by mistake as well. */
function undo() {
  const last = standing().deals.at(-1);
  [draft, wasOvertaken] = [new Draft(), false];
  outbox.undo(last.number);
  begin(new Draft(last));
  draw();
}

/** For a button that stays where it is, so that a double tap would act twice. */
function once(action) {
  let doneAt = -Infinity;
  return () => {
    if (performance.now() - doneAt < SECOND_TAP_MILLISECONDS) return;
    doneAt = performance.now();
    action();
  };
}

function button(label, onTap, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, ...[label].flat());
  made.addEventListener("click", onTap);
  return made;
}

/** What is the same is left alone, or a screen reader would say it again, and a button would lose a tap. */
function fill(part, ...children) {
  const fresh = element("div", {}, ...children);
  if (fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
}

function tile(card, now, slug, isOpen) {
  const isIn = now.in.includes(slug);
  const lost = draft.lives_lost[slug];
  let mark = now.isSettled && card.net[slug] ? signed(card.net[slug]) : "";
  if (!isIn) mark = gettext("out");
  else if (lost) mark = ngettext("loses {count} life", "loses {count} lives", lost);
  else if (now.lives) mark = ngettext("{count} life", "{count} lives", now.lives[slug]);
  else if (draft.winner === slug) mark = gettext("wins the pot");
  else if (draft.out.includes(slug)) mark = card.game === "five_card" ? gettext("pays") : gettext("goes out");
  const deals = now.isSettled && card.dealer === slug && gettext("deals");
  const label = [element("strong", {}, card.names[slug]), element("small", {}, [deals, mark].filter(Boolean).join(" · "))];
  const isChosen = draft.losers.includes(slug) || draft.winner === slug;
  const kind = !isIn ? "gone" : draft.winner === slug ? "winner" : "";
  if (!isOpen || !isIn) return element("div", { class: `tile ${kind}` }, ...label);
  return button(label, () => tap(slug), { class: `tile ${kind}`, "aria-pressed": isChosen, "data-key": slug });
}

/** With no word from the server anybody who is out is listed, and the rules have their say when the deal is sent. */
function offerButtons(card, now) {
  if (!data.hasReentry || draft.isEmpty) return [];
  const isFirst = (slug) => Number(draft.losers.includes(slug));
  const gone = goneAfter(card, now, draft).sort((a, b) => isFirst(b) - isFirst(a));
  const isWaiting = now.isSettled && !outbox.isOffline;
  const asked = gone.filter((slug) => (offers ? slug in offers : !isWaiting || isFirst(slug) || draft.reenter.includes(slug)));
  return asked.map((slug) => {
    const label = [
      element("strong", {}, card.names[slug]),
      element("small", {}, offers ? gettext("buys back in for {price}", { price: offers[slug] }) : gettext("buys back in")),
    ];
    const attributes = { class: "tile winner", "aria-pressed": draft.reenter.includes(slug), "data-key": `back ${slug}` };
    return button(label, () => (draft.tapReentry(slug), draw()), attributes);
  });
}

function detailMenus(card) {
  const menu = (label, choices, values, slug) => {
    const options = [["", "–"], ...choices].map(([value, text]) => element("option", { value }, text));
    const select = element("select", { "data-key": label }, ...options);
    select.value = values[slug] ?? "";
    select.addEventListener("change", () => (values[slug] = select.value));
    return choices.length && element("label", { class: "field" }, element("span", { class: "small" }, label), select);
  };
  const of = (slug) => ({ name: card.names[slug] });
  return draft.losers
    .flatMap((slug) => [
      menu(gettext("Why {name} lost", of(slug)), data.causes, draft.causes, slug),
      menu(gettext("The card of {name}", of(slug)), data.cards, draft.shown, slug),
    ])
    .filter(Boolean);
}

function question(card, now, isOpen) {
  const deal = { number: now.number };
  if (!isOpen) return gettext("Deal {number}", deal);
  if (now.lives) return gettext("Deal {number}: who lost a life?", deal);
  if (card.game !== "five_card") return gettext("Deal {number}: who went out?", deal);
  return draft.winner ? gettext("Deal {number}: who knocked and lost?", deal) : gettext("Deal {number}: who won?", deal);
}

function drawTrouble(card) {
  const { refusal, taps } = outbox;
  const unsent = taps.filter((each) => each.deal).map(({ deal }) => element("li", { value: deal.number }, dealInWords(card, deal)));
  parts.trouble.hidden = !refusal && !wasOvertaken;
  if (!refusal) return fill(parts.trouble, wasOvertaken && gettext("Somebody else scored that deal first. This is how it stands now."));
  const advice = mending === refusal ? gettext("Mend that deal below. These wait to be sent:") : gettext("These were not saved:");
  const drop = () => (begin(new Draft()), outbox.resolve(null));
  fill(
    parts.trouble,
    element("p", {}, refusal.message, " ", unsent.length && advice),
    element("ol", {}, ...unsent),
    button(unsent.length ? gettext("Drop them") : gettext("Go on"), drop),
  );
}

function drawNetwork() {
  const waiting = outbox.taps.length;
  parts.network.hidden = !outbox.isOffline;
  const notice = waiting
    ? ngettext("No network. {count} change is kept, and is sent when it returns.", "No network. {count} changes are kept, and are sent when it returns.", waiting)
    : gettext("No network, so this may be behind.");
  fill(parts.network, outbox.isOffline && notice);
}

function draw() {
  const [{ card, refusal, isOffline, taps }, now] = [outbox, standing()];
  // A button that is replaced between press and release loses its tap, and a menu closes.
  const { causes, shown, ...chosen } = draft;
  const looks = JSON.stringify([card, now, chosen, offers, refusal?.message, isOffline, taps.length, wasOvertaken]);
  if (looks === drawn) return;
  drawn = looks;
  const isOver = now.isSettled && card.status === "finished";
  const mayScore = card.may_score && (!refusal || mending === refusal);
  const isOpen = mayScore && !isOver && now.in.length > 1;

  drawNetwork();
  drawTrouble(card);
  [parts.figures.hidden, parts.deal.hidden, parts.end.hidden, parts.onward.hidden] = [isOver, isOver, !isOver, !isOver];
  fill(parts.figures, ...figures(card, now, data.hasReentry));
  fill(parts.end, ...(isOver ? theEnd(card) : []));
  parts.question.textContent = now.in.length > 1 ? question(card, now, isOpen) : gettext("One is left.");
  fill(parts.tiles, ...card.players.map((slug) => tile(card, now, slug, isOpen)));
  fill(parts.offers, ...offerButtons(card, now));
  parts.details.replaceChildren(...detailMenus(card));
  parts.more.hidden = !parts.details.children.length;
  parts.deals.replaceChildren(...now.deals.map((deal) => element("li", {}, dealInWords(card, deal))));
  [parts.bar.hidden, parts.done.hidden, parts.rare.hidden] = [!mayScore, !isOpen, !isOpen || !draft.isEmpty];
  [parts.done.disabled, parts.undo.disabled] = [draft.isEmpty, !now.deals.length || Boolean(refusal)];
  parts.done.textContent = gettext("Score deal {number}", { number: number(now.number) });
  parts.nobody.textContent = card.game === "five_card" ? gettext("Nobody knocked") : gettext("Nobody lost");
  fill(parts.news, news(card, now, isOver));
}

keepFocusIn(root, () => (parts.end.hidden ? parts.question : parts.end));
parts.done.addEventListener("click", score);
parts.nobody.addEventListener("click", once(score));
parts.undo.addEventListener("click", once(undo));
for (const event of ["online", "visibilitychange"]) addEventListener(event, () => outbox.sync());
setInterval(() => (document.hidden && !outbox.taps.length) || outbox.sync(), POLL_MILLISECONDS);
draw();
outbox.sync();
// It fails when the page itself has come from the cache, which then has all that is needed.
keepForOffline(data.worker).catch(() => {});
