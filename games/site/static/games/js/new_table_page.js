/** The form for a new table offers only what goes with the chosen variant, and says what each bot does. */
import { element, pageData } from "./dom.js";

const { variants, bots } = pageData("offers");
const { variant, bot, seats } = document.getElementById("id_variant").form.elements;
const everyBot = [...bot.options];
const about = element("span", { class: "helptext", "aria-live": "polite" });
const rules = document.getElementById("rules-link");
const ourRules = rules.pathname;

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
  describeBot();
}

bot.parentElement.append(about);
variant.addEventListener("change", fitToVariant);
bot.addEventListener("change", describeBot);
fitToVariant();
