/** A menu with `data-own-zone` begins at the browser's time zone, if it has that. */
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
for (const menu of document.querySelectorAll("[data-own-zone]")) {
  if ([...menu.options].some((option) => option.value === timeZone)) menu.value = timeZone;
}
