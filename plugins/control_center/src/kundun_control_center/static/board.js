// The task board: a card moves by drag and drop, by its arrow buttons, or by Shift and an arrow key.

import { post } from "./actions.js";
import { isOnline, refresh } from "./live.js";
import { toast } from "./toasts.js";

let dragged = null;

async function move(card, status) {
  if (!isOnline() || card.closest(".lane").dataset.status === status) return;
  try {
    const reply = await post("/api/update_task", { taskId: card.dataset.task, status });
    toast([`Task ${reply.id} is ${status.replace("_", " ")}.`, ...(reply.notes ?? [])].join(" "));
  } catch (error) {
    toast(error.message, "error");
  }
  refresh();
}

function markTarget(target) {
  for (const lane of document.querySelectorAll(".lane")) {
    lane.classList.toggle("target", lane === target);
  }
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
  move(dragged, lane.dataset.status);
});

document.addEventListener("dragend", () => {
  dragged = null;
  markTarget(null);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-move]");
  if (button) move(button.closest("[data-task]"), button.dataset.move);
});

document.addEventListener("keydown", (event) => {
  const card = event.shiftKey && event.target.closest("[data-task]");
  const button = card && card.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});
