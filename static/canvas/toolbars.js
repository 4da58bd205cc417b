/** The three bars of buttons: the tools, the view controls, and the one that follows the selection. */

import { ACTIONS, isAvailable, keyName } from "static/canvas/actions.js";
import { html, setAttributes, setText } from "static/canvas/dom.js";
import { around, clamp, grown, overlap } from "static/canvas/geometry.js";
import { icon } from "static/canvas/icons.js";

/** @import { Action } from "static/canvas/actions.js" */
/** @import { Canvas } from "static/canvas/canvas.js" */
/** @import { Box } from "static/canvas/types.js" */

const EDGE = 8;
const SETTLE_MS = 30;

export class Toolbar {
  /** @type {Map<Action, HTMLButtonElement>} */
  buttons = new Map();
  element;
  #canvas;

  /**
   * @param {Canvas} canvas
   * @param {Action["group"]} group
   * @param {string} name
   */
  constructor(canvas, group, name) {
    this.#canvas = canvas;
    for (const action of ACTIONS) {
      if (action.group === group && !action.keysOnly) this.buttons.set(action, this.#button(action));
    }
    const attributes = { class: `canvas-bar canvas-${group}`, role: "group", "aria-label": name };
    this.element = html("div", attributes, ...this.buttons.values());
  }

  update() {
    for (const [action, button] of this.buttons) {
      const available = isAvailable(action, this.#canvas);
      const pressed = available && action.pressed && String(action.pressed(this.#canvas));
      setAttributes(button, { hidden: !available, "aria-pressed": pressed });
      // The button that restores the zoom shows it too.
      if (action.group === "view" && !action.icon) {
        const zoom = `${Math.round(this.#canvas.camera.zoom * 100)}%`;
        setText(button, zoom);
        setAttributes(button, { "aria-label": `${zoom}: ${action.label}` });
      }
    }
  }

  /** @param {Action} action */
  #button(action) {
    const { label, meaning = label, keys, group } = action;
    const { board, drawing, naming } = this.#canvas;
    const attributes = { type: "button", "aria-label": label, title: `${meaning} (${keyName(keys[0])})` };
    const button = html("button", { ...attributes, "aria-keyshortcuts": keys[0] });
    if (action.icon) button.append(icon(action.icon));
    if (!action.icon || group === "tools") button.append(html("span", {}, label));
    button.addEventListener("click", () => {
      naming.leave();
      // The work goes on in the diagram, so the keys should too.
      if (group !== "view") drawing.focus(board.selected[0] ?? null);
      action.run(this.#canvas);
    });
    return button;
  }
}

export class SelectionBar extends Toolbar {
  #canvas;
  #spot = "";
  #timer = 0;

  /** @param {Canvas} canvas */
  constructor(canvas) {
    super(canvas, "selection", "Selected");
    this.#canvas = canvas;
    // A Shift-click is meant for the diagram, also where the bar lies over an arrow.
    canvas.element.addEventListener("pointermove", ({ shiftKey }) => this.element.classList.toggle("aside", shiftKey));
    addEventListener("keyup", ({ shiftKey }) => shiftKey || this.element.classList.toggle("aside", false));
  }

  update() {
    const { board, camera, drawing } = this.#canvas;
    const wanted = !board.busy && board.tool === "select";
    const boxes = wanted ? board.selected.flatMap((item) => drawing.boxOf(item) ?? []) : [];
    const anchor = boxes.length ? grown(camera.toScreen(around(boxes)), 14) : null;
    const { width, height } = camera;
    const inView = anchor && overlap(anchor, { x: width / 2, y: height / 2, width, height, radius: 0 });
    if (inView) super.update();
    this.element.hidden = !inView || [...this.buttons.values()].every((button) => button.hidden);
    clearTimeout(this.#timer);
    const spot =
      anchor && !this.element.hidden ? [anchor.x, anchor.y, camera.zoom, ...board.selection.nodes].join() : "";
    // While the selection stays put there is no hurry, and measuring the page would delay the highlights.
    if (anchor && spot === this.#spot && spot) this.#timer = setTimeout(() => this.#place(anchor), SETTLE_MS);
    else if (anchor && spot) this.#place(anchor);
    this.#spot = spot;
  }

  /**
   * As near the selection as it can be without covering a node, which the user may want to click next.
   * @param {Box} anchor
   */
  #place(anchor) {
    const { board, camera, element } = this.#canvas;
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const near = [...board.picture.nodes.values()]
      .map((node) => grown(camera.toScreen(node), 5))
      .filter((node) => overlap(node, anchor, width + height * 4));
    const captions = [...element.querySelectorAll(".canvas-labels .caption")].map((text) => camera.boxOf(text));
    const fixed = [...element.querySelectorAll(".canvas-tools, .canvas-view")].map((bar) => camera.boxOf(bar));
    const reach = (anchor.height + height) / 2;
    let best = { x: 0, y: 0, cost: Infinity };
    for (const further of [0, 14, 30, 50, 75, 105, 140, 200, 280]) {
      if (further >= best.cost) break;
      for (const side of [-1, 1]) {
        for (const slide of [0, -0.2, 0.2, -0.4, 0.4, -0.6, 0.6]) {
          const x = clamp(anchor.x + slide * width, width / 2 + EDGE, camera.width - width / 2 - EDGE);
          const y = clamp(anchor.y + side * (reach + further), height / 2 + EDGE, camera.height - height / 2 - EDGE);
          const covered = (/** @type {Box[]} */ boxes) =>
            boxes.filter((box) => overlap(box, { x, y, width, height, radius: 0 })).length;
          const cost =
            9000 * covered(fixed) +
            1000 * covered(near) +
            100 * covered(captions) +
            further +
            Math.abs(x - anchor.x) / 5;
          if (cost < best.cost) best = { x, y, cost };
        }
      }
    }
    this.element.style.translate = `${Math.round(best.x - width / 2)}px ${Math.round(best.y - height / 2)}px`;
  }
}
