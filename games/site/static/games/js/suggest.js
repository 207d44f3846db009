/** Suggests players' names in each input that has `data-suggest`, the address of their list. */
import { get } from "./api.js";
import { element } from "./dom.js";

const SETTLING_MILLISECONDS = 200;
const SUGGESTED = 8;

for (const input of document.querySelectorAll("input[data-suggest]")) {
  const list = element("datalist", { id: `${input.id}-suggestions` });
  let settling;

  async function suggest() {
    const search = input.value.trim();
    // The name can still be typed in full, so a failure needs no word.
    const page = search && (await get(input.dataset.suggest, { search, page_size: SUGGESTED }).catch(() => null));
    if (!page || search !== input.value.trim()) return;
    list.replaceChildren(...[...new Set(page.results.map(({ shown_name: name }) => name))].map((value) => element("option", { value })));
  }

  input.after(list);
  input.setAttribute("list", list.id);
  input.addEventListener("input", () => {
    clearTimeout(settling);
    settling = setTimeout(suggest, SETTLING_MILLISECONDS);
  });
}
