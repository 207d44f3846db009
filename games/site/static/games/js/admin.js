/** Django's lists to choose from name their filters by an icon with no role, whose name a screen reader may skip. */
addEventListener("load", () => {
  for (const icon of document.querySelectorAll(".search-label-icon")) icon.setAttribute("role", "img");
});
