// What a row of tabs is expected to do besides switching: arrow keys, and starting the new panel at its top.
import { closest } from "static/shell/events.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {HTMLElement} region */
export function mountTabs(region) {
  region.addEventListener("click", (event) => {
    const list = closest(event, "[role=tablist]");
    // The list sticks to the top of the panel while the region scrolls on under it.
    const scrolledPast = list && list.getBoundingClientRect().top > region.getBoundingClientRect().top + 1;
    if (scrolledPast) region.scrollIntoView({ block: "start" });
  });
  region.addEventListener("keydown", (event) => {
    const tab = closest(event, "[role=tab]");
    if (!tab || !(event.key in STEPS) || event.altKey || event.metaKey) return;
    const tabs = /** @type {HTMLElement[]} */ ([...region.querySelectorAll("[role=tab]")]);
    const next = tabs.at((tabs.indexOf(tab) + STEPS[event.key]) % tabs.length);
    event.preventDefault();
    next?.focus();
    next?.click();
  });
}
