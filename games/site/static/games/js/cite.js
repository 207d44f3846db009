/** Keeps the reference and the pinned address at the moment that the replay shows. */
import { gettext } from "./words.js";

/** `root` is the replay's, and `panel` has the fields, filled in for the game as a whole. */
export function followWithCitation(root, panel, names) {
  const reference = panel.querySelector("#cited-reference");
  const address = panel.querySelector("#cited-address");
  const ofTheGame = address.defaultValue;
  const labels = new Map([...panel.querySelectorAll("[data-copy]")].map((button) => [button, button.textContent]));

  root.addEventListener("step", ({ detail: { state, events } }) => {
    const { seq, seat } = state;
    const pinned = new URL(ofTheGame);
    pinned.searchParams.set("at", seq);
    if (seat !== null) pinned.searchParams.set("seat", seat);
    // As text, so that step 1200 is written as it is in the address.
    const place = { deal: String(events[seq - 1].deal), step: String(seq), name: names[seat] };
    const moment =
      seat === null ? gettext("Deal {deal}, step {step}.", place) : gettext("Deal {deal}, step {step}, as {name} saw it.", place);
    address.value = pinned;
    reference.value = `${reference.dataset.work} ${moment} ${pinned}`;
    // What was copied is another moment by now.
    for (const [button, label] of labels) button.textContent = label;
  });
}
