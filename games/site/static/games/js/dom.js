import { gettext } from "./words.js";

/** Make an element. Strings among the children become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

/** What a template handed over with `json_script`. */
export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);

/** The elements within `root` that have a `data-part`, by that name. */
export const partsOf = (root) =>
  Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));

/** A `signal` that is aborted ends the pause at once. */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", resolve, { once: true });
  });
}

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Whether a key press is the page's to use, and not a field's or the browser's. */
export function isShortcut(event) {
  // A Swedish keyboard needs Option for a bracket, or AltGr, which Windows reports as Ctrl and Alt.
  const isBracket = "[]".includes(event.key) && event.altKey;
  if (event.metaKey || ((event.altKey || event.ctrlKey) && !isBracket)) return false;
  if (event.target.closest("input:not([type=range]), textarea")) return false;
  return event.key !== " " || !event.target.closest("button, summary");
}

/** Show what went wrong in a notice, with a button to try again if that could help. */
export function complain(notice, error, retry) {
  let button;
  if (error.status === 401 || error.code === "not_authenticated") {
    const onward = encodeURIComponent(location.pathname + location.search);
    button = element("a", { class: "button", href: `/login/?next=${onward}` }, gettext("Log in"));
  } else if (retry) {
    button = element("button", { type: "button" }, gettext("Try again"));
    button.addEventListener("click", retry);
  }
  notice.replaceChildren(error.message, " ", button ?? "");
  notice.hidden = false;
}
