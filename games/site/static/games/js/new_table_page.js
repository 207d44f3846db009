/** The form for a new table offers only what goes with the chosen variant, and says what each bot does. */
import { element, pageData } from "./dom.js";

const { variants, bots } = pageData("offers");
const { variant, bot, seats } = document.getElementById("id_variant").form.elements;
const everyBot = [...bot.options];
const about = element("span", { class: "helptext", "aria-live": "polite" });
const rules = document.getElementById("rules-link");
const ourRules = rules.pathname;
const houseRule = document.getElementById("house-rule-link");
const scorecard = document.querySelector("#real-cards a");

function describeBot() {
  about.textContent = bots[bot.value]?.about ?? "";
}

function fitToVariant() {
  const { game, rules: ownRules, fewest, most } = variants[variant.value];
  const chosen = bot.value;
  // Safari shows hidden options, so they are taken out.
  bot.replaceChildren(...everyBot.filter(({ value }) => !value || bots[value]?.games.includes(game)));
  bot.value = bots[chosen]?.games.includes(game) ? chosen : "";
  Object.assign(seats, { min: fewest, max: most });
  rules.href = ownRules || `${ourRules}#${game}`;
  houseRule.search = new URLSearchParams({ based_on: variant.value });
  scorecard.search = new URLSearchParams({ variant: variant.value });
  describeBot();
}

bot.parentElement.append(about);
variant.addEventListener("change", fitToVariant);
bot.addEventListener("change", describeBot);
// Going back, a browser puts the choice back after this script has run, and with no `change`.
addEventListener("pageshow", fitToVariant);
fitToVariant();
