// An input with `data-filter` hides the children of the next element that lack its text. The server needn't know.
import { closest } from "static/shell/events.js";

/**
 * @param {HTMLElement} root
 * @returns {() => void} Filters again, after a region has been redrawn.
 */
export function mountFilters(root) {
  function refresh() {
    for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll("[data-filter]"))) {
      const wanted = input.value.trim().toLocaleLowerCase();
      for (const item of input.nextElementSibling?.children ?? []) {
        item.toggleAttribute("hidden", !item.textContent?.toLocaleLowerCase().includes(wanted));
      }
    }
  }

  root.addEventListener("input", (event) => closest(event, "[data-filter]") && refresh());
  return refresh;
}
