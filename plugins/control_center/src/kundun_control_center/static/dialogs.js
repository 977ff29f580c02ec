// Dialogs, and the question that comes before anything typed is lost.

import { hasDraft } from "./fields.js";
import { refresh } from "./live.js";

const question = document.querySelector("#confirm");

export function confirmed(text, verb) {
  question.querySelector("#question").textContent = text;
  question.querySelector("[value=yes]").textContent = verb;
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => {
    question.addEventListener("close", () => resolve(question.returnValue === "yes"), { once: true });
  });
}

export const mayDiscard = async (part) =>
  !hasDraft(part) || confirmed("Discard what you have not saved?", "Discard");

export function discard(part) {
  for (const form of part.querySelectorAll("form[data-post]")) form.reset();
}

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  event.target.closest("[data-close]")?.closest("dialog").close();
});

// The key is handled here, since a browser lets a page refuse `cancel` only once in a row, and may
// close a question together with the dialog beneath it.
document.addEventListener("keydown", async (event) => {
  const dialog = question.open ? question : document.querySelector("dialog[open]");
  if (event.key !== "Escape" || event.isComposing || !dialog) return;
  event.preventDefault();
  if (await mayDiscard(dialog)) dialog.close();
});

// A dialog that was left opens afresh. `close` does not bubble.
document.addEventListener("close", (event) => discard(event.target), { capture: true });

document.addEventListener("reset", (event) => {
  event.target.querySelector("[data-error]")?.setAttribute("hidden", "");
  refresh(); // an edited field took no updates
});

addEventListener("beforeunload", (event) => {
  if (hasDraft(document)) event.preventDefault();
});

const linked = document.getElementById(location.hash.slice(1));
if (linked?.matches("dialog.wide")) {
  linked.showModal();
  history.replaceState(null, "", location.pathname + location.search);
}
