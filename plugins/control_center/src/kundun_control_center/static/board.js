// The task board: a card moves by drag and drop, by its arrow buttons, or by the keyboard.

import { isOnline, post } from "./connection.js";
import { withoutUpdates } from "./live.js";
import { toast } from "./toasts.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const lanes = () => [...document.querySelectorAll(".lane")];
let dragged = null;
let lastMove = Promise.resolve();

// The card moves at once, so the next key starts from its new lane. The moves are sent in order.
function move(card, lane) {
  if (!isOnline() || !lane || lane.contains(card)) return;
  const hadFocus = card.contains(document.activeElement);
  lane.querySelector("h2").after(card);
  if (hadFocus) card.focus();
  const [taskId, status, earlier] = [card.dataset.task, lane.dataset.status, lastMove];
  lastMove = withoutUpdates(async () => {
    await earlier;
    try {
      const { notes = [] } = await post("/api/update_task", { taskId, status });
      const message = [`Task ${taskId} is ${status.replace("_", " ")}.`, ...notes].join(" ");
      toast(message, notes.length ? "warning" : "ok");
    } catch (error) {
      toast(error.message, "error");
    }
  });
}

function step(card, by) {
  move(card, lanes()[lanes().indexOf(card.closest(".lane")) + by]);
}

function markTarget(target) {
  for (const lane of lanes()) lane.classList.toggle("target", lane === target);
}

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.("[data-task]");
  if (dragged) event.dataTransfer.setData("text/plain", `#${dragged.dataset.task}`);
});

document.addEventListener("dragover", (event) => {
  const lane = dragged && event.target.closest(".lane");
  if (lane) event.preventDefault();
  markTarget(lane);
});

document.addEventListener("drop", (event) => {
  const lane = dragged && event.target.closest(".lane");
  if (!lane) return;
  event.preventDefault();
  move(dragged, lane);
});

document.addEventListener("dragend", () => {
  dragged = null;
  markTarget(null);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-move]");
  if (button) step(button.closest("[data-task]"), Number(button.dataset.move));
});

document.addEventListener("keydown", (event) => {
  const card = event.target.closest("[data-task]");
  if (!card || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.shiftKey && event.key in STEPS) step(card, STEPS[event.key]);
  else if (/^[1-9]$/.test(event.key)) move(card, lanes()[event.key - 1]);
  else return;
  event.preventDefault();
});
