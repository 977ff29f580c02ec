// Dialogs, filters, the project switcher and the search shortcut.

import { isOnline } from "./live.js";
import { toast } from "./toasts.js";

function closeSwitchers(except = null) {
  for (const menu of document.querySelectorAll(".switcher")) menu.open &&= menu.contains(except);
}

// Leaving now would trade this page, which can reconnect, for the browser's error page.
function holdWhileOffline(event) {
  if (isOnline()) return;
  event.preventDefault();
  toast("The daemon is not answering.", "error");
}

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  event.target.closest("[data-close]")?.closest("dialog").close();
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

const linked = document.getElementById(location.hash.slice(1));
if (linked?.matches("dialog.wide")) {
  linked.showModal();
  history.replaceState(null, "", location.pathname + location.search);
}
