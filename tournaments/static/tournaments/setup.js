/** The form for a tournament or a schedule, on the site and in the admin: choosing its entrants, and how many games they need. */
const PAUSE_MILLISECONDS = 300;
const DRAFT = ["variant", "bots", "pairing", "rank_by", "table_size", "games"];

const box = document.getElementById("id_bots");
const fields = box.form.elements;
const search = document.getElementById("bot-search");
const rows = [...document.querySelectorAll("#bots li")];
const advice = document.getElementById("advice");
let timer, asking;

const entered = () => box.value.split(/[\s,]+/).filter(Boolean);
const isOf = (row) => (name) => name.replace(/@\d+$/, "") === row.dataset.slug;

/** A bot that is entered stays in the list, so that it can be taken out. */
function showBots() {
  const [{ game }, wanted] = [fields.variant.selectedOptions[0].dataset, search.value.trim().toLowerCase()];
  for (const row of rows) {
    const count = entered().filter(isOf(row)).length;
    const fits = count > 0 || row.dataset.games.split(" ").includes(game);
    row.hidden = !fits || !row.textContent.toLowerCase().includes(wanted);
    row.querySelector("b").textContent = count;
  }
}

async function advise() {
  asking?.abort();
  asking = new AbortController();
  const draft = new URLSearchParams(DRAFT.map((name) => [name, fields[name].value]));
  try {
    const response = await fetch(`${advice.dataset.address}?${draft}`, { signal: asking.signal });
    advice.textContent = (await response.json()).text;
  } catch {
    // The rule of thumb above it is still there.
    advice.textContent = "";
  }
}

function update() {
  showBots();
  clearTimeout(timer);
  timer = setTimeout(advise, PAUSE_MILLISECONDS);
}

function step(row, button) {
  const names = entered();
  const last = names.findLastIndex(isOf(row));
  if (button.dataset.step > 0) names.push(row.dataset.slug);
  else if (last >= 0) names.splice(last, 1);
  box.value = names.join(" ");
  update();
}

for (const row of rows) {
  for (const button of row.querySelectorAll("button")) button.addEventListener("click", () => step(row, button));
}
for (const name of DRAFT) fields[name].addEventListener("input", update);
search.addEventListener("input", showBots);
// Or it would send the form, and start the tournament.
search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
update();
