// Buttons and forms with `data-post` run an operation. Their other data attributes:
//   arguments     JSON to send. A form adds its fields, with `changes-only` just the edited ones.
//   confirm       a question to ask first.
//   done          the message of success. `{key}` stands for a key of the reply.
//   then          `reload`, `follow` (the reply's url) or a path. Without it the page refreshes.

import { fieldsOf, keepAsSaved } from "./fields.js";
import { refresh } from "./live.js";
import { toast, toastOnNextPage } from "./toasts.js";

export async function post(path, values) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(values) }).catch(() => {
    throw new Error("The daemon did not answer.");
  });
  const reply = await response.json().catch(() => ({ error: { message: response.statusText } }));
  if (!reply.ok) throw new Error(reply.error.message);
  return reply;
}

function confirmed(question, verb) {
  const dialog = document.querySelector("#confirm");
  dialog.querySelector("#question").textContent = question;
  dialog.querySelector("[value=yes]").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

async function run(source, fields = () => ({})) {
  if (source.ariaBusy) return null;
  const problem = source.querySelector("[data-error]");
  source.ariaBusy = "true";
  try {
    const reply = await post(source.dataset.post, {
      ...JSON.parse(source.dataset.arguments ?? "{}"),
      ...fields(),
    });
    if (problem) problem.hidden = true;
    finish(source.dataset, reply);
    return reply;
  } catch (error) {
    if (problem) Object.assign(problem, { textContent: error.message, hidden: false });
    else toast(error.message, "error");
    return null;
  } finally {
    source.ariaBusy = null;
  }
}

function finish({ done = "", then }, reply) {
  const filled = done.replace(/\{(\w+)\}/g, (_, key) => reply[key] ?? "");
  const message = [filled, ...(reply.notes ?? [])].join(" ");
  if (!then) {
    toast(message);
    refresh();
    return;
  }
  toastOnNextPage(message);
  if (then === "reload") location.reload();
  else location.assign(then === "follow" ? reply.url : then);
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button[data-post]");
  if (!button) return;
  const question = button.dataset.confirm;
  if (!question || (await confirmed(question, button.textContent))) run(button);
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  const { under } = form.dataset;
  const reply = await run(form, () => (under ? { [under]: fieldsOf(form) } : fieldsOf(form)));
  if (!reply) return;
  if ("changesOnly" in form.dataset) keepAsSaved(form);
  else form.reset();
  form.closest("dialog")?.close();
  if (reply.needsRestart?.length) document.querySelector("#restart").hidden = false;
});
