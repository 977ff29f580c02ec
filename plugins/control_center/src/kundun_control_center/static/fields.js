// A form's fields as JSON values. `data-kind` says how a field's text is read.

const READERS = {
  list: (text) => text.split("\n").map((line) => line.trim()).filter(Boolean),
  number: (text) => (text === "" ? null : Number(text)),
  text: (text) => text.trim() || null,
  table: (text) => (text.trim() ? JSON.parse(text) : null),
};

const named = (form) => [...form.elements].filter((field) => field.name && !field.disabled);

function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.options) return !field.selectedOptions[0].defaultSelected;
  return field.value !== field.defaultValue;
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  try {
    const read = READERS[field.dataset.kind];
    return read ? read(field.value) : field.value || (field.dataset.whenEmpty ?? "");
  } catch {
    throw new Error(`${field.name} must be JSON, such as {"name": false}.`);
  }
}

export function fieldsOf(form) {
  const wanted = "changesOnly" in form.dataset ? isChanged : (field) => field.value !== "";
  return Object.fromEntries(named(form).filter(wanted).map((field) => [field.name, valueOf(field)]));
}

export function keepAsSaved(form) {
  for (const field of named(form)) {
    if (field.type === "checkbox") field.defaultChecked = field.checked;
    else if (!field.options) field.defaultValue = field.value;
    else for (const option of field.options) option.defaultSelected = option.selected;
  }
}
