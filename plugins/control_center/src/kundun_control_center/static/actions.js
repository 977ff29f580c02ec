// Buttons and forms with `data-post` run an operation. Their other data attributes:
//   arguments     JSON to send. A form adds its fields, with `changes-only` just the edited ones.
//   with          the id of a form whose fields a button sends too.
//   confirm       a question to ask first.
//   done          the message of success. `{key}` stands for a key of the reply.
//   then          `reload`, `follow` (the reply's url) or a path. Without it the page refreshes.

import { post } from "./connection.js";
import { conflictsWith, fieldsOf, keepAsSaved, labelOf } from "./fields.js";
import { freshPage, withoutUpdates } from "./live.js";
import { toast, toastOnNextPage } from "./toasts.js";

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

// `action` is the source's data as it was at the click, whatever the page has done since.
async function run(source, action, form) {
  if (source.ariaBusy) return;
  const problem = source.querySelector("[data-error]");
  source.ariaBusy = "true";
  await withoutUpdates(async () => {
    try {
      const fields = form ? await checkedFields(form) : {};
      const given = action.under ? { [action.under]: fields } : fields;
      const reply = await post(action.post, { ...JSON.parse(action.arguments ?? "{}"), ...given });
      if (problem) problem.hidden = true;
      if (form) settle(form, reply);
      finish(action, reply);
    } catch (error) {
      const message = form ? withLabels(error.message, form) : error.message;
      if (problem) Object.assign(problem, { textContent: message, hidden: false });
      else toast(message, "error");
    }
  });
  source.ariaBusy = null;
}

async function checkedFields(form) {
  if ("changesOnly" in form.dataset) {
    // If there is no fresh page, the save itself will say why.
    const page = await freshPage().catch(() => null);
    const conflicts = conflictsWith(page?.forms[[...document.forms].indexOf(form)], form);
    if (conflicts.length) {
      throw new Error(`${conflicts.join(" ")} Nothing was saved. Save again to overwrite that.`);
    }
  }
  return fieldsOf(form);
}

function withLabels(message, form) {
  return message.replace(/`([\w.]+)`/g, (quoted, name) => {
    const field = form.elements.namedItem(name);
    return field ? `“${labelOf(field)}”` : quoted;
  });
}

function settle(form, reply) {
  if ("changesOnly" in form.dataset) keepAsSaved(form);
  else form.reset();
  form.closest("dialog")?.close();
  if (reply.needsRestart?.length) document.querySelector("#restart").hidden = false;
}

function finish({ done = "", then }, reply) {
  const filled = done.replace(/\{(\w+)\}/g, (_, key) => reply[key] ?? "");
  const similar = (reply.similar ?? []).map(
    ({ id, reason, title }) => `It may be a ${reason} of memory ${id}, “${title}”.`,
  );
  const remarks = [...(reply.notes ?? []), ...similar];
  const message = [filled, ...remarks].join(" ");
  if (!then) return toast(message, remarks.length ? "warning" : "ok");
  toastOnNextPage(message);
  if (then === "reload") location.reload();
  else location.assign(then === "follow" ? reply.url : then);
}

// By the second half of a double click, another record's button may lie under the pointer.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("main button, dialog button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button[data-post]");
  if (!button) return;
  const action = { ...button.dataset };
  if (!action.confirm || (await confirmed(action.confirm, button.textContent))) {
    run(button, action, document.getElementById(action.with ?? ""));
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  run(form, { ...form.dataset }, form);
});
