// Passing messages. An error or a lasting one stays until it is dismissed or replaced.
import { showOnTop } from "static/shell/popovers.js";

const READING_MILLISECONDS = 4000;
const MILLISECONDS_PER_CHARACTER = 50;

/**
 * @typedef {{ text: string, error?: boolean, lasting?: boolean, spotlight?: unknown, until?: AbortSignal, action?: { label: string, run: () => unknown, until?: AbortSignal } }} Notice
 * @typedef {(notice: Notice) => void} Toast
 */

/**
 * @param {HTMLElement} element
 * @returns {Toast}
 */
export function mountToasts(element) {
  const home = /** @type {HTMLElement} */ (element.parentElement);
  let timer = 0;
  const hide = () => {
    showOnTop(element, false);
    element.replaceChildren();
  };

  return ({ text, error, lasting, spotlight, until, action }) => {
    clearTimeout(timer);
    hide();
    // Outside an open dialog, its buttons couldn't be pressed.
    (home.querySelector("dialog[open]") ?? home).append(element);
    // In a notebook or an app, the editor may end well above the window's foot.
    element.style.setProperty("--below", `${Math.max(0, innerHeight - home.getBoundingClientRect().bottom)}px`);
    showOnTop(element, true);
    element.classList.toggle("error", Boolean(error));
    const words = Object.assign(document.createElement("span"), { textContent: text });
    element.append(words);
    until?.addEventListener("abort", () => words.isConnected && hide());
    for (const { label, run, until: offered } of [...(action ? [action] : []), { label: "Dismiss", run() {} }]) {
      const button = Object.assign(document.createElement("button"), { className: "button link", textContent: label });
      button.onclick = () => {
        hide();
        run();
      };
      offered?.addEventListener("abort", () => button.remove());
      element.append(button);
    }
    if (!(error || lasting) || spotlight) {
      timer = setTimeout(hide, (action ? 2 : 1) * READING_MILLISECONDS + text.length * MILLISECONDS_PER_CHARACTER);
    }
  };
}
