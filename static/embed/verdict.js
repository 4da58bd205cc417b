/** Where room is short, the verdict is only its headline, and a button shows the whole of it over the diagram. */

import { html } from "static/canvas/dom.js";

/** @param {HTMLElement} verdict Newly drawn. @param {HTMLElement} root */
export function offerWhole(verdict, root) {
  const card = verdict.querySelector(".verdict");
  const hasMore = card?.querySelector(".row + *");
  // The treatment and the outcome may be out of sight, so the question stands beside its verdict.
  card?.firstElementChild?.after(...verdict.querySelectorAll(".sentence"));
  if (!card || !hasMore) return;
  const whole = /** @type {Element} */ (card.cloneNode(true));
  whole.querySelector("details")?.toggleAttribute("open", true);
  const label = card.querySelector(".answer") ? "Show the formula" : "Show why";
  const opener = html("button", { type: "button", class: "button link embed-more", "aria-haspopup": "dialog" }, label);
  opener.onclick = () => {
    const close = html("button", { type: "button", class: "button" }, "Close");
    const dialog = html("dialog", { class: "embed-whole", "aria-label": "Verdict" }, close, whole);
    dialog.onclick = ({ target }) => (target === dialog || target === close) && dialog.close();
    dialog.onclose = () => dialog.remove();
    root.append(dialog);
    dialog.showModal();
  };
  card.append(opener);
}
