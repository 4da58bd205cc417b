// Updates a region in place, so that focus, scrolling and half-typed text survive.
import { Idiomorph } from "static/vendor/idiomorph.js";

/**
 * @param {HTMLElement} region
 * @param {string} html
 */
export function morph(region, html) {
  const focused = /** @type {ShadowRoot} */ (region.getRootNode()).activeElement;
  const hadFocus = region.contains(focused);
  const wanted = region.querySelector("[data-focus]");
  Idiomorph.morph(region, html, {
    morphStyle: "innerHTML",
    restoreFocus: false,
    callbacks: {
      beforeNodeMorphed: (old, fresh) => !keepsContent(old, fresh),
      beforeAttributeUpdated: (name, element) =>
        !(name === "value" && (element === focused || element.hasAttribute("data-filter"))) &&
        !(name === "open" && element.localName === "details"),
    },
  });
  const offered = /** @type {HTMLElement | null} */ (region.querySelector("[data-focus]"));
  if (offered && offered !== wanted) offered.focus();
  else if (hadFocus && !focused?.isConnected) {
    // The focused control is gone: the keyboard carries on from its region, not from the top of the page.
    region.tabIndex = -1;
    region.focus({ preventScroll: true });
  }
}

/**
 * An element with `data-keep` is filled by a script. It takes its new attributes, and keeps its content.
 * @param {Node} old
 * @param {Node} fresh
 */
function keepsContent(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) return false;
  if (!old.hasAttribute("data-keep") || !fresh.hasAttribute("data-keep")) return false;
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  return true;
}
