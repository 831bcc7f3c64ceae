// Asking before something is lost.

import { $ } from "./shared/dom.js";

/** Resolves to whether `lose` was chosen. Enter and Esc both choose `keep`. */
export function agreesToLose(text, { keep, lose }) {
  const dialog = $("#question");
  $("p", dialog).textContent = text;
  $("[value=keep]", dialog).textContent = keep;
  $("[value=lose]", dialog).textContent = lose;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "lose")));
}

for (const button of $("#question").querySelectorAll("button")) button.onclick = () => $("#question").close(button.value);
