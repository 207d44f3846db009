/** A control that is removed, hidden or disabled drops the focus, and a keyboard then has to begin again from the top. */

const canHoldFocus = (control) => Boolean(control) && !control.disabled && control.getClientRects().length > 0;

/** Hand the focus on when that happens within `root`: to the control with the same `data-key`, or else to `restingPlace()`. */
export function keepFocusIn(root, restingPlace) {
  let holder = null;
  document.addEventListener("focusin", ({ target }) => (holder = root.contains(target) ? target : null));
  new MutationObserver(() => {
    if (!holder || canHoldFocus(holder)) return;
    const { key } = holder.dataset;
    const heir = [key && root.querySelector(`[data-key="${CSS.escape(key)}"]`), restingPlace()].find(canHoldFocus);
    // The page must not move under a thumb.
    heir?.focus({ preventScroll: true });
    if (heir?.matches(":focus-visible")) heir.scrollIntoView({ block: "nearest" });
  }).observe(root, { subtree: true, childList: true, attributeFilter: ["hidden", "disabled"] });
}
