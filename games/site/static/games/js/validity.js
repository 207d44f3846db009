/** What is wrong with a field, in the page's language. The browser would say it in that of its own menus. */
import { gettext, ngettext, number } from "./words.js";

const MISSING = {
  checkbox: gettext("Tick this box to go on."),
  radio: gettext("Choose one of these."),
  "select-one": gettext("Choose one in the list."),
  "select-multiple": gettext("Choose at least one in the list."),
  file: gettext("Choose a file."),
};
const UNREADABLE = {
  number: gettext("Enter a number."),
  date: gettext("Enter a whole date."),
  time: gettext("Enter a whole time."),
  "datetime-local": gettext("Enter a whole date and time."),
  email: gettext("Enter a mail address, such as name@example.com."),
  url: gettext("Enter a web address, such as https://example.com/."),
};

function outOfRange({ type, min, max, validity }) {
  const limit = validity.rangeUnderflow ? min : max;
  if (type === "number") {
    const values = { limit: number(Number(limit), { maximumFractionDigits: 20 }) };
    return validity.rangeUnderflow ? gettext("Enter {limit} or more.", values) : gettext("Enter {limit} or less.", values);
  }
  const values = { limit: limit.replace("T", " ") };
  return validity.rangeUnderflow ? gettext("Enter {limit} or later.", values) : gettext("Enter {limit} or earlier.", values);
}

function whatIsWrong(field) {
  const { type, validity } = field;
  // First, since a field that cannot be read counts as empty too.
  if ((validity.badInput || validity.typeMismatch) && type in UNREADABLE) return UNREADABLE[type];
  if (validity.valueMissing) return MISSING[type] ?? gettext("Fill in this field.");
  if (validity.tooShort) return ngettext("Use at least {count} character.", "Use at least {count} characters.", field.minLength);
  if (validity.tooLong) return ngettext("Use at most {count} character.", "Use at most {count} characters.", field.maxLength);
  if (validity.rangeUnderflow || validity.rangeOverflow) return outOfRange(field);
  if (validity.stepMismatch && type === "number") {
    const step = Number(field.step || 1);
    return step === 1 ? gettext("Enter a whole number.") : gettext("Enter a number in steps of {step}.", { step });
  }
  return validity.valid ? "" : gettext("This is not written in the way that the field asks for.");
}

export function explainInvalidFields() {
  const explained = new Set();
  const explain = (field) => {
    field.setCustomValidity("");
    field.setCustomValidity(whatIsWrong(field));
  };
  // The event does not bubble.
  document.addEventListener("invalid", ({ target }) => explained.add(target) && explain(target), { capture: true });
  // A message of ours keeps its field invalid until it is taken back. A script may have mended the field, with no
  // event, so each is looked at again before a form is sent too: that begins with a click, also when Enter is pressed.
  for (const type of ["input", "change", "click"]) document.addEventListener(type, () => explained.forEach(explain));
}
