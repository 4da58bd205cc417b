/** The dialog that `?` opens. */

import { ACTIONS, keyName } from "static/canvas/actions.js";
import { html } from "static/canvas/dom.js";
import { icon } from "static/canvas/icons.js";

/** @typedef {[meaning: string, how: string]} Row */

/** @type {Row[]} */
const GESTURES = [
  ["Add or rename a variable", "Double-click"],
  ["Draw an arrow", "Drag from a rim"],
  ["Draw an arc", "Shift and drag from a rim"],
  ["Bend an arrow", "Drag it"],
  ["Select several", "Drag a box, Shift-click or long press"],
  ["Pan", "Scroll, Space and drag, or one finger"],
  ["Zoom", `Pinch, or ${keyName("Mod")} and scroll`],
];

/** @type {Row[]} */
const WALKING = [
  ["Next node or arrow", "Tab"],
  ["Nearest node that way (Shift adds it)", "Mod+Arrows"],
  ["Use the tool here, rename, or add a variable", "Enter"],
  ["Move a node, bend an arrow, or pan", "Arrows"],
  ["Cancel; Tab then leaves the diagram", "Esc"],
];

export function helpDialog() {
  /** @type {(...groups: string[]) => Row[]} */
  const commands = (...groups) =>
    ACTIONS.filter(({ group }) => groups.includes(group)).map(({ label, meaning, keys }) => [
      meaning ?? label,
      keys[0],
    ]);
  const close = html("button", { type: "button", "aria-label": "Close" }, icon("close"));
  const sections = [
    section("Mouse and touch", GESTURES, (how) => how),
    section("Tools", commands("tools"), key),
    section("In the diagram", WALKING, key),
    section("With a node or arrow selected", commands("selection"), key),
    section("History and view", commands("history", "view"), key),
  ];
  const dialog = html(
    "dialog",
    { class: "canvas-help", "aria-label": "Keys and gestures" },
    html("header", {}, html("h2", {}, "Keys and gestures"), close),
    html("div", { class: "columns" }, ...sections),
  );
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  return dialog;
}

/** @param {string} keys */
const key = (keys) => html("kbd", {}, keyName(keys));

/** @type {(title: string, rows: Row[], show: (how: string) => Node | string) => HTMLElement} */
function section(title, rows, show) {
  const entries = rows.map(([meaning, how]) => html("div", {}, html("dt", {}, meaning), html("dd", {}, show(how))));
  return html("section", {}, html("h3", {}, title), html("dl", {}, ...entries));
}
