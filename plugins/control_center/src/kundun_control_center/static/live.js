// Keeps the page current: on any event it is fetched again, and its `data-live` parts are swapped.

const PAUSE_MS = 400;
const RECONNECT_MS = 1000;
const ACTIONS = "button[data-post], form[data-post] button:not([data-close]), [data-open], [data-move]";

const main = document.querySelector("main");
const liveParts = (root) => [...root.querySelectorAll("[data-live]")];
const shown = new Map(liveParts(document).map((part) => [part.id, part.innerHTML]));
let online = true;
let wanted = false;
let refreshing = false;
let pointerIsDown = false;
let pollTimer;

export const isOnline = () => online;

export function connect() {
  const socket = new WebSocket(`ws://${location.host}/events`);
  socket.onopen = () => {
    setOnline(true);
    refresh(); // whatever happened before the stream began
  };
  socket.onmessage = refresh;
  socket.onclose = () => {
    setOnline(false);
    setTimeout(connect, RECONNECT_MS);
  };
}

function setOnline(value) {
  online = value;
  const indicator = document.querySelector("#connection");
  indicator.textContent = online ? "Live" : "Offline";
  indicator.dataset.tone = online ? "ok" : "error";
  document.querySelector("#offline").hidden = online;
  for (const control of document.querySelectorAll(ACTIONS)) control.disabled = !online;
}

export async function refresh() {
  wanted = true;
  if (refreshing || !shown.size) return;
  refreshing = true;
  while (wanted && online && !document.hidden) {
    wanted = false;
    await update().catch(() => {}); // the socket is what tells that the daemon is gone
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  refreshing = false;
  clearTimeout(pollTimer);
  pollTimer = setTimeout(refresh, main.dataset.poll * 1000);
}

async function update() {
  const response = await fetch(location.href);
  if (!response.ok) {
    // The failure page explains it, and has no live part that could ask for it again.
    if (!document.querySelector("dialog[open], #settings")) location.reload();
    return;
  }
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  main.dataset.poll = fresh.querySelector("main").dataset.poll;
  for (const part of liveParts(fresh)) {
    const current = document.getElementById(part.id);
    if (!current || shown.get(part.id) === part.innerHTML) continue;
    if (pointerIsDown || hasSelection(current)) wanted = true;
    else swap(current, part);
  }
}

function hasSelection(part) {
  const selection = getSelection();
  return !selection.isCollapsed && part.contains(selection.anchorNode);
}

function swap(current, fresh) {
  const focusable = () => [...current.querySelectorAll("a, button, [tabindex]")];
  const scrollable = () => [...current.querySelectorAll(".scroll, .source")];
  const focusedId = document.activeElement.closest("[data-task]")?.id;
  const focusedAt = focusable().indexOf(document.activeElement);
  const scrolled = scrollable().map((element) => [element.scrollLeft, element.scrollTop]);

  shown.set(fresh.id, fresh.innerHTML);
  current.replaceChildren(...fresh.childNodes);

  scrollable().forEach((element, index) => element.scrollTo(...(scrolled[index] ?? [0, 0])));
  if (focusedAt >= 0) {
    (document.getElementById(focusedId) ?? focusable()[focusedAt])?.focus({ preventScroll: true });
  }
}

// A part that was swapped between a press and its release would lose the click, or the drag.
document.addEventListener("pointerdown", (event) => (pointerIsDown = event.button === 0));
for (const type of ["pointerup", "dragend", "touchend"]) {
  document.addEventListener(type, () => (pointerIsDown = false));
}
document.addEventListener("visibilitychange", refresh);
