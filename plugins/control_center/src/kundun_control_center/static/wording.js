// Kundun's messages as a page shows them.

// Backticks mark code.
export function showSentence(element, text) {
  const asCode = (textContent) => Object.assign(document.createElement("code"), { textContent });
  element.replaceChildren(...text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? asCode(part) : part)));
}

// `{key}` stands for a value, and `{key:noun}` or `{key:noun/plural}` for a count with its noun.
export function filled(template, values) {
  return template.replace(/\{(\w+)(?::([^/}]+)(?:\/([^}]+))?)?\}/g, (_, key, noun, plural) => {
    if (!noun) return values[key] ?? "";
    const count = values[key] ?? 0;
    return `${count.toLocaleString("en")} ${count === 1 ? noun : (plural ?? `${noun}s`)}`;
  });
}
