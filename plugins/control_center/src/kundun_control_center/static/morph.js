// Brings a part of the page in line with a fresh copy, touching only what differs. So a selection,
// the focus, a scroll position and what was typed all outlast an update.

import { isField, isEdited, showDefault } from "./fields.js";

// These stand for one record each. One is never turned into another's: it is replaced.
const RECORDS = "tr, li, article, a, button, option";
const OWN_ATTRIBUTES = new Set(["open", "aria-busy"]);

function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  if (node.id || isField(node)) return `${node.nodeName}#${node.id || node.name}`;
  if (!node.matches(RECORDS)) return `${node.nodeName}.${node.classList[0]}`;
  const identified = "[href], [data-arguments]";
  const named = node.matches(identified) ? node : node.querySelector(identified);
  const identity = named?.getAttribute("href") ?? named?.dataset.arguments ?? node.textContent;
  return `${node.nodeName} ${named?.dataset.post} ${identity}`;
}

export function morph(current, fresh) {
  if (!(current instanceof Element)) {
    if (current.nodeValue !== fresh.nodeValue) current.nodeValue = fresh.nodeValue;
    return;
  }
  // An edited field keeps the default that it was edited from, by which a conflict shows.
  if (current.matches("[data-keep]") || (isField(current) && isEdited(current))) return;
  if (current.isEqualNode(fresh)) return;
  copyAttributes(current, fresh);
  morphChildren(current, fresh);
  if (isField(current)) showDefault(current);
}

function copyAttributes(current, fresh) {
  for (const name of new Set([...current.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (OWN_ATTRIBUTES.has(name) || value === current.getAttribute(name)) continue;
    if (value === null) current.removeAttribute(name);
    else current.setAttribute(name, value);
  }
}

function morphChildren(current, fresh) {
  const unused = Map.groupBy(current.childNodes, keyOf);
  for (const nodes of unused.values()) nodes.reverse();
  const pairs = [...fresh.childNodes].map((node) => [unused.get(keyOf(node))?.pop(), node]);
  for (const node of [...unused.values()].flat()) node.remove();
  let next = current.firstChild;
  for (const [known, node] of pairs) {
    // Blank text is moved out of the way, because to move an element would unselect it.
    while (known instanceof Element && next !== known && next?.nodeType === Node.TEXT_NODE) {
      const text = next;
      next = next.nextSibling;
      text.remove();
    }
    if (known && known === next) next = next.nextSibling;
    else current.insertBefore(known ?? node, next);
    if (known) morph(known, node);
  }
}
