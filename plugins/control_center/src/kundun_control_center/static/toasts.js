import { showSentence } from "./wording.js";

const SHOWN_MS = { ok: 5000, warning: 15000, error: 15000 };

export function toast(text, tone = "ok") {
  const element = document.createElement("p");
  showSentence(element, text);
  element.dataset.tone = tone;
  document.querySelector("#toasts").append(element);
  setTimeout(() => element.remove(), SHOWN_MS[tone]);
}

export function toastOnNextPage(text) {
  sessionStorage.setItem("toast", text);
}

const carried = sessionStorage.getItem("toast");
sessionStorage.removeItem("toast");
if (carried) toast(carried);
