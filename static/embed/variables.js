/** The list beside a diagram that is too large for its frame. Ticking a variable conditions on it. */

import { html, setAttributes } from "static/canvas/dom.js";
import { roleEdit } from "static/canvas/folding.js";

/** @import { Canvas } from "static/canvas/canvas.js" */
/** @import { SceneNode } from "static/canvas/types.js" */

const NOT_OFFERED = ["treatment", "outcome", "latent"];
const OPEN_PATHS = ["biasing", "generalising"];

export class VariableList {
  element = html("div", { class: "embed-variables", role: "group", "aria-label": "Condition on" });
  /** @type {Map<string, HTMLInputElement>} */
  #boxes = new Map();
  #canvas;

  /** @param {Canvas} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** The rows are made once and stay in place, so that none moves from under the pointer. */
  update() {
    const { nodes, links } = this.#canvas.board.picture;
    if (!this.#boxes.size) {
      const offered = [...nodes.values()].filter(
        ({ kind, roles }) => kind !== "square" && !roles.some((role) => NOT_OFFERED.includes(role)),
      );
      offered.sort((one, other) => shown(one).localeCompare(shown(other), undefined, { numeric: true }));
      this.element.replaceChildren(html("p", {}, "Condition on"), ...offered.map((node) => this.#row(node)));
    }
    for (const [name, box] of this.#boxes) {
      const node = nodes.get(name);
      box.checked = Boolean(node?.roles.includes("conditioned"));
      box.indeterminate = Boolean(node?.some?.some(([role]) => role === "conditioned"));
      const own = [...links.values()].filter(({ link: [tail, , head] }) => tail === name || head === name);
      const kind = OPEN_PATHS.find((kind) => own.some(({ path }) => path === kind));
      const row = /** @type {Element} */ (box.parentElement);
      setAttributes(row, { "data-on": kind, title: kind && `On an open ${kind} path` });
    }
  }

  /** @param {SceneNode} node */
  #row(node) {
    const { board, camera } = this.#canvas;
    const box = html("input", { type: "checkbox" });
    const words = shown(node).split(/(?<=[\p{Ll}_])(?=\p{Lu})/u);
    const row = html("label", {}, box, html("bdi", {}, ...words.flatMap((word) => [word, html("wbr")])));
    function pointOut() {
      board.select([{ node: node.name }]);
      camera.reveal(board.picture.nodes.get(node.name) ?? node);
    }
    box.addEventListener("focus", pointOut);
    box.addEventListener("change", () => {
      pointOut();
      board.send([roleEdit(node, "conditioned", box.checked)]);
    });
    this.#boxes.set(node.name, box);
    return row;
  }
}

/** @param {SceneNode} node */
const shown = ({ label, name }) => label || name;
