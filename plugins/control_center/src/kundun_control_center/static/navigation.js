// Filters, the project switcher, the search shortcut, and where a page opens.

import { isOnline, whyOffline } from "./connection.js";
import { refresh } from "./live.js";
import { toast } from "./toasts.js";

function closeSwitchers(except = null) {
  for (const menu of document.querySelectorAll(".switcher")) menu.open &&= menu.contains(except);
}

// Leaving now would trade this page, which can reconnect, for the browser's error page.
function holdWhileOffline(event) {
  if (isOnline()) return;
  event.preventDefault();
  toast(whyOffline(), "error");
}

document.addEventListener("click", (event) => {
  if (event.target.closest(".switcher summary")) refresh(); // other projects send no events here
  closeSwitchers(event.target);
  if (event.target.closest("a[href^='/']")) holdWhileOffline(event);
});

document.addEventListener("submit", (event) => {
  if (event.target.method === "get") holdWhileOffline(event);
});

document.addEventListener("change", (event) => {
  if (event.target.matches(".filters :is(select, [type=checkbox])")) event.target.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("[type=search]");
  if (event.key === "Escape") closeSwitchers();
  if (event.key === "/" && search && !event.target.matches("input, textarea")) {
    event.preventDefault();
    search.focus();
  }
});

// A page that was asked for by a line number goes on under an address that outlasts edits.
const lasting = document.querySelector("main").dataset.address;
if (lasting) history.replaceState(null, "", lasting + location.hash);
document.querySelector(".line[aria-current]")?.scrollIntoView({ block: "center" });
