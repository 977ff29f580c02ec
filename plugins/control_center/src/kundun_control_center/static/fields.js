// A form's fields as JSON values. `data-kind` says how a field's text is read.

const READERS = {
  list: (text) => text.split("\n").map((line) => line.trim()).filter(Boolean),
  number: (text) => (text === "" ? null : Number(text)),
  text: (text) => text.trim() || null,
  table: (text) => (text.trim() ? JSON.parse(text) : null),
};

const QUOTED_CHARACTERS = 200;

export const isField = (element) => element.matches("input, select, textarea");
const named = (form) => [...form.elements].filter((field) => field.name && !field.disabled);
const shown = (field) => (field.type === "checkbox" ? field.checked : field.value);

// A label's own words, without those of the field inside it, and without a hint after a comma.
export function labelOf(field) {
  const words = [...(field.labels?.[0]?.childNodes ?? [])].find((node) => node instanceof Text);
  return words?.data.split(",")[0].trim() || field.ariaLabel || field.name;
}

// What the field showed before it was edited. A browser tidies line breaks as it shows them.
function defaultOf(field) {
  if (field.type === "checkbox") return field.defaultChecked;
  if (field.options) return ([...field.options].find((o) => o.defaultSelected) ?? field.options[0])?.value;
  return field.defaultValue.replace(/\r\n?|\n/g, field.type === "textarea" ? "\n" : "");
}

function setDefault(field, value) {
  if (field.type === "checkbox") field.defaultChecked = value;
  else if (!field.options) field.defaultValue = value;
  else {
    const chosen = field.value;
    for (const option of field.options) option.defaultSelected = option.value === value;
    field.value = chosen;
  }
}

export const isEdited = (field) => shown(field) !== defaultOf(field);
export const isChanged = (form) => named(form).some(isEdited);
export const hasDraft = (part) =>
  [...part.querySelectorAll("form[data-post]")].some((form) => form.checkVisibility() && isChanged(form));

export function showDefault(field) {
  if (isEdited(field)) field[field.type === "checkbox" ? "checked" : "value"] = defaultOf(field);
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  try {
    const read = READERS[field.dataset.kind];
    return read ? read(field.value) : field.value || (field.dataset.whenEmpty ?? "");
  } catch {
    throw new Error(`${labelOf(field)} must be JSON, such as {"name": false}.`);
  }
}

export function fieldsOf(form) {
  const wanted = "changesOnly" in form.dataset ? isEdited : (field) => field.value !== "";
  return Object.fromEntries(named(form).filter(wanted).map((field) => [field.name, valueOf(field)]));
}

export function keepAsSaved(form) {
  for (const field of named(form)) setDefault(field, shown(field));
}

function inWords(field, value) {
  if (field.type === "checkbox") return value ? "on" : "off";
  const text = [...(field.options ?? [])].find((option) => option.value === value)?.text ?? value;
  return text ? `“${text.slice(0, QUOTED_CHARACTERS)}${text[QUOTED_CHARACTERS] ? "…" : ""}”` : "nothing";
}

// Returns a sentence for each edited field that was also changed elsewhere, as `fresh` shows.
// So does one whose `data-basis`, the version of what it speaks of, is no longer the current one.
// Each is told once: to save again is to overrule it.
export function conflictsWith(fresh, form) {
  return named(form).filter(isEdited).flatMap((field) => {
    const twin = fresh?.elements.namedItem(field.name);
    if (!twin) return [];
    if (twin.dataset.basis !== field.dataset.basis) {
      field.dataset.basis = twin.dataset.basis;
      return [field.dataset.outdated];
    }
    const theirs = defaultOf(twin);
    if (theirs === defaultOf(field) || theirs === shown(field)) return [];
    setDefault(field, theirs);
    return [`${labelOf(field)} was changed elsewhere to ${inWords(twin, theirs)}.`];
  });
}
