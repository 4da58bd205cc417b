// Carries out the actions that `views/html.py` writes into attributes.
import { closest, isMeantFor, isTyping } from "static/shell/events.js";

const TYPING_PAUSE_MILLISECONDS = 200;

/**
 * @typedef {ReturnType<typeof import("static/session/session.js").openSession>} Session
 * @typedef {{ type: "edit" | "request" | "view" | "command", name: string, fields: any }} Action
 */

/**
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {import("static/shell/toasts.js").Toast} toast
 * @param {Record<string, (source: HTMLElement) => unknown>} commands
 */
export function listenForActions(root, session, toast, commands) {
  /**
   * @param {Action} action
   * @param {HTMLElement} source
   * @param {string} [merge]
   */
  function run({ type, name, fields }, source, merge) {
    if (type === "edit") session.edit(fields, { merge });
    else if (type === "request") session.request(fields);
    else if (type === "view") session.setView({ [name]: fields });
    else commands[name](source);
  }

  /**
   * @param {HTMLElement} source
   * @param {string} attribute
   * @param {unknown} value
   * @param {string} [merge]
   */
  function runWith(source, attribute, value, merge) {
    const { actions, field } = JSON.parse(source.getAttribute(attribute) ?? "");
    for (const action of actions) run({ ...action, fields: { ...action.fields, [field]: value } }, source, merge);
  }

  root.addEventListener("click", (event) => {
    const source = closest(event, "[data-act]");
    if (!source) return;
    if (source.dataset.wait) toast({ text: source.dataset.wait, lasting: true });
    for (const action of JSON.parse(source.dataset.act ?? "")) run(action, source);
  });

  // One stretch of typing or sliding is one step of undo.
  let stretch = crypto.getRandomValues(new Uint32Array(1))[0];
  /** @type {{ timer: number, send: () => void } | null} Typing in a text area, which waits for a pause. */
  let held = null;
  function sendHeld() {
    clearTimeout(held?.timer);
    held?.send();
    held = null;
  }
  root.addEventListener("focusout", sendHeld);
  for (const type of ["input", "change"]) {
    root.addEventListener(type, (event) => {
      const input = /** @type {HTMLInputElement | null} */ (closest(event, "[data-bind]"));
      if (!input) return;
      const { live } = JSON.parse(input.dataset.bind ?? "");
      const merge = live ? `input ${stretch}` : undefined;
      const send = () => runWith(input, "data-bind", inputValue(input), merge);
      if (type === "change") stretch += 1;
      if (live !== (type === "input") || !input.reportValidity()) return;
      if (!live || input.localName !== "textarea") return send();
      clearTimeout(held?.timer);
      held = { timer: setTimeout(sendHeld, TYPING_PAUSE_MILLISECONDS), send };
    });
  }

  // A control with `data-keys` is pressed by those keys, before the canvas sees them.
  document.addEventListener(
    "keydown",
    (event) => {
      if (!isMeantFor(event, root) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (root.querySelector("dialog[open]") || (isTyping(event) && event.key !== "Escape")) return;
      if (event.key === " " && closest(event, "button, summary, input")) return;
      const key = event.key === " " ? "Space" : event.key;
      const controls = /** @type {HTMLElement[]} */ ([...root.querySelectorAll("[data-keys]")]);
      const control = controls.find(({ dataset }) => dataset.keys?.split(" ").includes(key));
      if (!control) return;
      event.preventDefault();
      event.stopPropagation();
      control.click();
    },
    true,
  );

  return {
    /** @param {string} name */
    pick(name) {
      const source = /** @type {HTMLElement | null} */ (root.querySelector("[data-pick]"));
      if (source) runWith(source, "data-pick", name);
    },
  };
}

/** @param {HTMLInputElement} input */
function inputValue(input) {
  if (input.type === "checkbox") return input.checked;
  return input.type === "number" || input.type === "range" ? input.valueAsNumber : input.value;
}
