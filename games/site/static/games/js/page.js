/** What every page needs: the reader's time zone, fields' messages, guards against a second tap and lost edits, and passwords that can be shown. */
import { element } from "./dom.js";
import { afterAnyTap } from "./taps.js";
import { explainInvalidFields } from "./validity.js";
import { gettext, language } from "./words.js";

// If nothing has come of a form by then, it may be sent again. The server carries it out only once.
const PATIENCE_MILLISECONDS = 8000;
const A_YEAR = 365 * 24 * 3600;

function useOwnZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  document.cookie = `zone=${encodeURIComponent(zone)}; path=/; max-age=${A_YEAR}; samesite=lax`;
  // The server has not been told yet on a first visit.
  const format = new Intl.DateTimeFormat(language === "en" ? "en-GB" : language, { dateStyle: "long", timeStyle: "short" });
  for (const time of document.querySelectorAll("time[data-zone]")) {
    if (time.dataset.zone !== zone) time.textContent = `${format.format(new Date(time.dateTime))} (${zone})`;
  }
}

/** A button beside a form of settings acts on what is saved, and its reply would take the edits away. */
function guardEdits(form) {
  let isEdited = Boolean(form.querySelector(".errorlist"));
  form.addEventListener("input", () => (isEdited = true));
  document.addEventListener("submit", (event) => {
    if (!isEdited || event.target === form) return;
    if (!confirm(gettext("Your changes on this page are not saved. Go on without them?"))) event.preventDefault();
  });
}

function sendOnce(event) {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method")?.toLowerCase() !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", true);
  setTimeout(() => form.removeAttribute("aria-busy"), PATIENCE_MILLISECONDS);
}

/** A form that is come back to is meant to be sent as a new one, so it must differ from what was sent. */
function renewForms() {
  for (const form of document.querySelectorAll("form:has([name=csrfmiddlewaretoken])")) {
    form.removeAttribute("aria-busy");
    form.append(element("input", { type: "hidden", name: "_again", value: Math.random() }));
  }
}

/** A script may have changed the address since the page was made, as the replay does with its step and seat. */
function leadBackHere(link) {
  const aim = () => (link.search = new URLSearchParams({ next: location.pathname + location.search + location.hash }));
  // A link can also be opened without a click, from its menu.
  for (const type of ["click", "pointerdown", "focus"]) link.addEventListener(type, aim);
}

function offerToShow(input) {
  const [show, hide] = [gettext("Show"), gettext("Hide")];
  const button = element("button", { type: "button", class: "reveal", "aria-controls": input.id }, show);
  button.addEventListener("click", () => {
    input.type = input.type === "password" ? "text" : "password";
    button.textContent = input.type === "password" ? show : hide;
  });
  // Or the browser would remember it as it does any text.
  input.form?.addEventListener("submit", () => input.type === "text" && button.click());
  input.spellcheck = false;
  input.after(button);
}

const buttons = document.querySelectorAll("button, [type=submit]");
afterAnyTap((ready) => buttons.forEach((button) => (button.style.pointerEvents = ready ? "" : "none")));
useOwnZone();
explainInvalidFields();
document.querySelectorAll("a[data-leads-back]").forEach(leadBackHere);
document.querySelectorAll("input[type=password]").forEach(offerToShow);
document.querySelectorAll("form:has([name=as_shown])").forEach(guardEdits);
document.addEventListener("submit", sendOnce);
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") renewForms();
});
