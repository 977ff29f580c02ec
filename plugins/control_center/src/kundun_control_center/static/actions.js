// Buttons and forms with `data-post` run an operation. Their other data attributes:
//   arguments     JSON to send. A form adds its fields, with `changes-only` just the edited ones.
//   with          the id of a form whose fields a button sends too.
//   confirm       a question to ask first.
//   done          the message of success. It may name keys of the reply, as `filled` describes.
//   then          `reload`, `follow` (the reply's url) or a path. Without it the page refreshes.

import { post } from "./connection.js";
import { confirmed, discard, mayDiscard } from "./dialogs.js";
import { conflictsWith, fieldsOf, isChanged, keepAsSaved, labelOf } from "./fields.js";
import { freshPage, refresh, withoutUpdates } from "./live.js";
import { toast, toastOnNextPage } from "./toasts.js";
import { filled, showSentence } from "./wording.js";

class Conflict extends Error {}

// `action` is the source's data as it was at the click, whatever the page has done since.
async function run(source, action, form) {
  if (source.ariaBusy) return;
  source.ariaBusy = "true";
  const attempt = () => send(action, form).catch((error) => explain(error, source, form));
  // A button may start long work, such as a scan, whose progress the page goes on to show.
  await (form ? withoutUpdates(attempt) : attempt().then(refresh));
  source.ariaBusy = null;
}

async function send(action, form) {
  const isEdit = form && "changesOnly" in form.dataset;
  if (isEdit && !isChanged(form)) {
    settle(form);
    return toast("Nothing was changed.");
  }
  if (isEdit) await refuseConflicts(form);
  const fields = form ? fieldsOf(form) : {};
  const given = action.under ? { [action.under]: fields } : fields;
  const reply = await post(action.post, { ...JSON.parse(action.arguments ?? "{}"), ...given });
  if (form) settle(form);
  finish(action, reply);
}

async function refuseConflicts(form) {
  // If there is no fresh page, the save itself will say why.
  const page = await freshPage().catch(() => null);
  const conflicts = conflictsWith(page?.forms[[...document.forms].indexOf(form)], form);
  if (conflicts.length) {
    throw new Conflict(`${conflicts.join(" ")} Nothing was saved. Save again to overrule that.`);
  }
}

function explain(error, source, form) {
  const isConflict = error instanceof Conflict; // which quotes the user's own text
  const message = form && !isConflict ? withLabels(error.message, form) : error.message;
  const problem = source.querySelector("[data-error]");
  if (!problem?.parentElement.checkVisibility()) return toast(message, "error");
  problem.hidden = false;
  if (!isConflict) return showSentence(problem, message);
  problem.textContent = message;
  problem.focus({ preventScroll: true }); // so that a second Enter does not overrule what nobody has read
}

function withLabels(message, form) {
  return message.replace(/`([\w.]+)`/g, (quoted, name) => {
    const field = form.elements.namedItem(name);
    return field ? `“${labelOf(field)}”` : quoted;
  });
}

function settle(form) {
  if ("changesOnly" in form.dataset) keepAsSaved(form);
  form.reset();
  form.closest("dialog")?.close();
}

function finish({ done = "", then }, reply) {
  const similar = (reply.similar ?? []).map(
    ({ id, reason, title }) => `It may be a ${reason} of memory ${id}, “${title}”.`,
  );
  const remarks = [...(reply.notes ?? []), ...similar];
  const message = [filled(done, reply), ...remarks].join(" ");
  if (!then) return toast(message, remarks.length ? "warning" : "ok");
  discard(document); // as was agreed before the action ran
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
  if (action.confirm && !(await confirmed(action.confirm, button.textContent))) return;
  if (action.then && !(await mayDiscard(document))) return;
  run(button, action, action.with && document.getElementById(action.with));
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.post) return;
  event.preventDefault();
  run(form, { ...form.dataset }, form);
});
