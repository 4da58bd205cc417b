/** The list of the user's studies, with all that can be done to them. */

import { onOtherTabs } from "static/session/store.js";
import { newEntry, retitled } from "static/session/work.js";

/**
 * @typedef {import("static/session/desk.js").Desk} Desk
 * @typedef {import("static/session/store.js").Entry} Entry
 * @typedef {Pick<import("static/session/session.js").Listeners, "onEffect" | "onNotice">} Listeners
 */

const UNTITLED = "Untitled study";
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {HTMLElement} element @param {Desk} desk @param {Listeners} listeners */
export function mountLibrary(element, desk, { onEffect }) {
  const list = make("ul", { className: "library-list" });
  const exportAll = button("Export all", "", () => onEffect(archive(desk.store.all())));
  const note = make("p", { className: "muted" }, "Studies are kept in this browser only.");
  element.replaceChildren(make("div", { className: "library" }, list, make("div", { className: "library-foot" }, note, exportAll)));
  for (const entry of desk.store.all()) {
    list.append(make("li", {}, button(JSON.parse(entry.study).title ?? UNTITLED, "", () => desk.openEntry(entry))));
  }
}

/** @param {Entry[]} entries */
function archive(entries) {
  const text = entries.map((entry) => `${entry.study}\n`).join("");
  return { kind: "download", filename: "causal-canvas-studies.jsonl", media_type: "application/jsonl", text };
}

/** @param {string} label @param {string} kind @param {() => void} onclick */
function button(label, kind, onclick) {
  return make("button", { type: "button", className: `button ${kind}`, onclick }, label);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {...(Node | string)} children
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
