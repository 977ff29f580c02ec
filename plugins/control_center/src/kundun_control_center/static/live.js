// Keeps the page current: on any event it is fetched again, and its `data-live` parts are updated.

import { diagnose, isOnline, request } from "./connection.js";
import { hasDraft } from "./fields.js";
import { morph } from "./morph.js";

const PAUSE_MS = 400;

const main = document.querySelector("main");
let wanted = false;
let refreshing = false;
let pointerIsDown = false;
let actionsRunning = 0;
let actionsBegun = 0;
let pollTimer;

export async function refresh() {
  wanted = true;
  if (refreshing) return;
  refreshing = true;
  while (wanted && isOnline() && !document.hidden) {
    wanted = false;
    await update().catch(diagnose);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  refreshing = false;
  clearTimeout(pollTimer);
  pollTimer = setTimeout(refresh, main.dataset.poll * 1000);
}

// Runs work whose effect the page already shows, and which an older copy of it must not undo.
export async function withoutUpdates(work) {
  actionsBegun += 1;
  actionsRunning += 1;
  try {
    await work();
  } finally {
    actionsRunning -= 1;
    refresh();
  }
}

export async function freshPage() {
  const response = await request(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.body.dataset.project !== document.body.dataset.project) throw new Error("Refused.");
  return page;
}

async function update() {
  const [begun, wasRunning] = [actionsBegun, actionsRunning];
  const page = await freshPage();
  const fresh = page.querySelector("main");
  document.title = page.title;
  main.dataset.poll = fresh.dataset.poll;
  if (pointerIsDown || wasRunning || begun !== actionsBegun) {
    wanted = true;
  } else if (fresh.dataset.failed === main.dataset.failed) {
    show(page, "[data-live]");
  } else if (hasDraft(main)) {
    show(page, "#problems");
  } else {
    location.reload(); // a page and its failure have different parts
  }
}

function show(page, parts) {
  const focused = document.activeElement;
  const card = focused.closest("[id]")?.id;
  for (const part of page.querySelectorAll(parts)) {
    const current = document.getElementById(part.id);
    if (current && page.contains(part)) morph(current, part);
  }
  // What has moved is focused again. What is gone leaves the focus on no other record.
  if (document.activeElement !== focused) {
    (focused.isConnected ? focused : document.getElementById(card))?.focus({ preventScroll: true });
  }
}

// A part that changed between a press and its release would lose the click, or the drag.
document.addEventListener("pointerdown", (event) => (pointerIsDown = event.button === 0));
for (const type of ["pointerup", "dragend", "touchend", "change"]) {
  document.addEventListener(type, () => (pointerIsDown = false));
}
document.addEventListener("visibilitychange", refresh);
