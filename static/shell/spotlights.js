// Decides what the canvas emphasises: a refusal first, then what is pointed at or focused, then what is pinned.
import { closest } from "static/shell/events.js";

const FLASH_MILLISECONDS = 3000;

/**
 * @param {HTMLElement} root
 * @param {(spotlight: any) => void} show
 */
export function followSpotlights(root, show) {
  /** @type {HTMLElement | null} */
  let pointed = null;
  /** @type {string | null} */
  let flashed = null;
  /** @type {string | null} */
  let shown = null;
  let timer = 0;

  function refresh() {
    const wanted =
      flashed ??
      (pointed?.isConnected ? pointed.getAttribute("data-spot") : null) ??
      root.querySelector("[data-pinned]")?.getAttribute("data-pinned") ??
      null;
    if (wanted !== shown) show(wanted && JSON.parse(wanted));
    shown = wanted;
  }

  /** @param {HTMLElement | null} element */
  function point(element) {
    pointed = element;
    refresh();
  }

  root.addEventListener("pointerover", (event) => point(closest(event, "[data-spot]")));
  root.addEventListener("focusin", (event) => point(closest(event, "[data-spot]")));
  root.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(null));

  return {
    refresh,
    /** @param {object} spotlight */
    flash(spotlight) {
      flashed = JSON.stringify(spotlight);
      refresh();
      clearTimeout(timer);
      timer = setTimeout(() => {
        flashed = null;
        refresh();
      }, FLASH_MILLISECONDS);
    },
  };
}
