/** Keeps a page's `#live` region fresh for as long as the server marks it with `data-refresh`, in seconds. */
import { pause } from "./dom.js";

const STATEFUL = "a, button, details, summary, input, select, textarea, [tabindex], .scroll";
// So long may a menu, a caret or a selection hold a refresh back. One that is forgotten must not freeze the page.
const PATIENCE_MILLISECONDS = 20_000;
const region = document.getElementById("live");
const trouble = document.getElementById("stale");
let served = region?.innerHTML;
let heldSince = null;

/** What tells an element from the others. Its place does not, since new sections and rows come in before it. */
function nameOf(element) {
  if (element.id) return element.id;
  const heading = element.closest("section")?.querySelector("h2")?.textContent;
  const address = ["rel", "href", "formaction", "name", "aria-label"].map((name) => element.getAttribute(name)).find(Boolean);
  const label = element.matches("details, summary, button") && (element.querySelector("summary") ?? element).textContent;
  return JSON.stringify([element.tagName, heading, element.closest("details[id]")?.id, element.form?.action, address ?? label]);
}

/** The elements that a reader can leave in some state, by name. Namesakes are numbered. */
function statefulElements() {
  const [found, counts] = [new Map(), new Map()];
  for (const element of region.querySelectorAll(STATEFUL)) {
    const name = nameOf(element);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    found.set(`${name} ${counts.get(name)}`, element);
  }
  return found;
}

function keepWhatWasEntered(old, fresh) {
  if (old.matches("[type=checkbox], [type=radio]")) fresh.checked = old.checked;
  else if (old.matches("select")) {
    if ([...fresh.options].some(({ value }) => value === old.value)) fresh.value = old.value;
  } else if (old.value !== old.defaultValue) fresh.value = old.value;
}

/** Swap the content, and keep what the reader has opened, entered, scrolled and focused. */
function replaceWith(content) {
  const [before, focused] = [statefulElements(), document.activeElement];
  // An element that has left the page no longer knows this.
  const scrolled = new Map([...before.values()].map((old) => [old, [old.scrollLeft, old.scrollTop]]));
  region.replaceChildren(...content.childNodes);
  // In the page's order, so a section is opened before what is in it is scrolled or focused.
  for (const [name, fresh] of statefulElements()) {
    const old = before.get(name);
    if (fresh.matches("details")) fresh.open = old?.open ?? false;
    if (!old) continue;
    if (fresh.matches("input, select, textarea")) keepWhatWasEntered(old, fresh);
    if (scrolled.get(old).some(Boolean)) fresh.scrollTo(...scrolled.get(old));
    if (old === focused) fresh.focus({ preventScroll: true });
  }
}

/** An open menu, a caret and a selection cannot be carried over, so the refresh waits for them. */
function mustWait() {
  // A button that is replaced between press and release loses its click.
  if (region.matches(":active")) return true;
  const selection = getSelection();
  const isBusy = region.querySelector(":is(input, select, textarea):focus") || (!selection.isCollapsed && region.contains(selection.anchorNode));
  heldSince ??= performance.now();
  if (isBusy && performance.now() - heldSince < PATIENCE_MILLISECONDS) return true;
  heldSince = null;
  return false;
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.status >= 500) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  if (mustWait()) return;
  region.dataset.refresh = fresh?.dataset.refresh ?? "";
  // The address has become another kind of page, as when an open table fills.
  if (!fresh) return location.reload();
  if (fresh.innerHTML === served) return;
  served = fresh.innerHTML;
  replaceWith(fresh);
}

while (region?.dataset.refresh) {
  await pause(region.dataset.refresh * 1000);
  if (document.hidden) continue;
  trouble.hidden = await refresh().then(() => true, () => false);
}
