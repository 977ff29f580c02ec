// The link to this page's own daemon. Every request names the project, and any other refuses it.

const RECONNECT_MS = 1000;
const MOVE_MS = 5000; // a restart's time: no script may ask whether another port is up yet
const PING_MS = 2000;
const ANSWER_MS = 6000;
const HEADER = "kundun-project";
const ACTIONS = "button[data-post], form[data-post] button:not([data-close]), [data-open], [data-move]";
const LABELS = {
  live: "Live",
  hung: "Not answering",
  offline: "Offline",
  unauthorized: "Signed out",
  other_project: "Offline",
};

const project = document.body.dataset.project;
let state = "live";
let isOpen = false; // the socket

export const isOnline = () => state === "live";
const isConnected = () => isOnline() || state === "hung";
export const request = (path, options = {}) => fetch(path, { ...options, headers: { [HEADER]: project } });
export const whyOffline = () => document.querySelector("#offline > :not([hidden])").textContent;

export async function post(path, values) {
  const response = await request(path, { method: "POST", body: JSON.stringify(values) }).catch(() => {
    throw new Error("The daemon did not answer.");
  });
  const reply = await response.json().catch(() => ({ error: { message: response.statusText } }));
  if (reply.ok) return reply;
  const { code, message } = reply.error;
  if (code in LABELS) setState(code);
  throw new Error(code in LABELS ? whyOffline() : message);
}

export function connect(onChange) {
  const socket = new WebSocket(`ws://${location.host}/events?${HEADER}=${project}`);
  socket.onopen = () => {
    isOpen = true;
    setState("live");
    onChange(); // whatever happened before the stream began
  };
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    if (event.type === "daemon.restarting") follow(event.data.url);
    onChange();
  };
  socket.onclose = async () => {
    isOpen = false;
    if (isConnected()) setState("offline");
    await diagnose();
    setTimeout(connect, RECONNECT_MS, onChange);
  };
}

// A refused socket does not say why, and a request does.
export async function diagnose() {
  try {
    const response = await request("/ui/ping", { signal: AbortSignal.timeout(ANSWER_MS) });
    const code = (await response.json()).error?.code;
    if (code in LABELS) setState(code);
    else if (state === "hung") setState(isOpen ? "live" : "offline");
  } catch (error) {
    // While the socket is open, nothing but the next answer would bring the page back.
    setState(isOpen || error.name === "TimeoutError" ? "hung" : "offline");
  }
}

// A daemon that hangs keeps its socket open, so only a question without an answer shows it.
export async function keepAsking(onChange) {
  if (isConnected() && !document.hidden) {
    const wasOnline = isOnline();
    await diagnose();
    if (isOnline() && !wasOnline) onChange();
  }
  setTimeout(keepAsking, PING_MS, onChange);
}

function follow(url) {
  const address = Object.assign(new URL(location.href), { port: new URL(url).port });
  if (address.port === location.port) return;
  const notice = document.querySelector("#moved");
  Object.assign(notice.querySelector("a"), { href: address, textContent: address.origin });
  notice.hidden = false;
  setTimeout(() => location.assign(address), MOVE_MS);
}

function setState(next) {
  state = next;
  const indicator = document.querySelector("#connection");
  indicator.textContent = LABELS[state];
  indicator.dataset.tone = isOnline() ? "ok" : "error";
  const notice = document.querySelector("#offline");
  notice.hidden = isOnline();
  for (const reason of notice.children) reason.hidden = reason.dataset.state !== state;
  for (const control of document.querySelectorAll(ACTIONS)) control.disabled = !isOnline();
}
