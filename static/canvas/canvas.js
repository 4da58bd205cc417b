/** The canvas. It draws Python's scene, and turns gestures and keys into edits. */

import { Board } from "static/canvas/board.js";
import { Camera } from "static/canvas/camera.js";
import { html, setAttributes, setText } from "static/canvas/dom.js";
import { Drawing } from "static/canvas/drawing.js";
import { finder } from "static/canvas/finding.js";
import { standIns } from "static/canvas/folding.js";
import { around, grown } from "static/canvas/geometry.js";
import { helpDialog } from "static/canvas/help.js";
import { Keys } from "static/canvas/keys.js";
import { magnificationAt, roomToGrow } from "static/canvas/magnifying.js";
import { Naming } from "static/canvas/naming.js";
import { Pointer } from "static/canvas/pointer.js";
import { SelectionBar, Toolbar } from "static/canvas/toolbars.js";
import { TOOLS } from "static/canvas/tools.js";

/** @import { Host, Scene, Spotlight } from "static/canvas/types.js" */

const GRID = 24;
const [FAR_ZOOM, SMALL_ZOOM] = [0.25, 0.7];
const SLIGHT_RESIZE = 40;
const [READING_ZOOM, SURROUNDINGS] = [0.8, 40];

/**
 * Fills `element`, which must be positioned and have a size.
 * @param {HTMLElement} element
 * @param {Host} host
 */
export function mountCanvas(element, host) {
  const canvas = new Canvas(element, host);
  const { board } = canvas;
  return {
    /** @param {Scene} scene */
    show: (scene) => canvas.show(scene),
    /** @param {Spotlight | null} spotlight */
    spotlight: (spotlight) => board.set({ spotlight }),
    /** Fades all but what a spotlight names. @param {string | null} json */
    setBearing: (json) => canvas.setBearing(json),
    /** While true, a click on a node goes to `host.pick`. @param {boolean} picking */
    setPicking: (picking) => canvas.setMode("picking", picking),
    /** While true, nothing can be drawn, though conditioning still works. @param {boolean} locked */
    setLocked: (locked) => canvas.setMode("locked", locked),
    /** Zooms to some nodes, unless they can already be read. @param {string[]} names */
    closeIn: (names) => canvas.closeIn(names),
    /** Another study is showing. */
    reset: () => canvas.reset(),
  };
}

export class Canvas {
  element = html("div", { class: "canvas" });
  drawing = new Drawing();
  help = helpDialog();
  #dots = html("div", { class: "canvas-dots" });
  #hint = html("p", { class: "canvas-hint", "aria-live": "polite" });
  #description = html("p", { id: "canvas-description", hidden: true });
  #bars;
  /** Measured only when the view is fitted, so that nodes keep their size while they are moved. */
  #room = 1;
  /** @type {string | null} */
  #bearing = null;

  /**
   * @param {HTMLElement} parent
   * @param {Host} host
   */
  constructor(parent, host) {
    this.host = host;
    /** The whole editor, whose keys the canvas takes. */
    this.root = /** @type {HTMLElement} */ (parent.closest(".editor") ?? parent);
    /** @type {Board} */
    this.board = new Board(host, () => this.#draw());
    /** @type {Camera} */
    this.camera = new Camera(this.element, () => this.board.magnify(magnificationAt(this.camera, this.#room)));
    this.naming = new Naming(this.board, this.camera, this.drawing);
    /** @type {Pointer} */
    this.pointer = new Pointer(this);
    /** @type {ReturnType<typeof finder>} */
    this.finder = finder(this);
    new Keys(this);
    this.#bars = [new Toolbar(this, "tools", "Tools"), new SelectionBar(this), new Toolbar(this, "view", "View")];
    const [tools, ...bars] = this.#bars.map((bar) => bar.element);
    setAttributes(this.drawing.element, { "aria-label": "Causal diagram", "aria-describedby": this.#description.id });
    const { drawing, naming, help } = this;
    this.element.append(
      this.#dots,
      tools,
      drawing.element,
      naming.element,
      ...bars,
      this.#hint,
      this.#description,
      help,
      this.finder.element,
    );
    parent.append(this.element);
    addEventListener("pagehide", () => naming.leave(), true);
    new ResizeObserver(() => this.#resized()).observe(this.element);
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.board.picture.nodes;
    this.board.show(scene);
    setText(this.#description, scene.description);
    // A node that came from elsewhere, such as a one-click design, mustn't arrive out of sight.
    const unseen = scene.nodes.some((node) => !before.has(node.name) && !this.camera.shows(node));
    const outgrown = this.camera.fitted && scene.nodes.some((node) => !sameSpot(node, before.get(node.name)));
    if ((unseen || outgrown) && !this.board.busy) this.fit();
  }

  /** @type {(mode: "picking" | "locked", on: boolean) => void} */
  setMode(mode, on) {
    if (this.board[mode] === on) return;
    if (on && mode === "locked") this.#interrupt();
    this.board[mode] = on;
    if (on) this.board.select([]);
    this.board.useTool(on ? "select" : this.board.tool);
  }

  /** @param {string | null} json */
  setBearing(json) {
    if (json !== this.#bearing) this.board.set({ bearing: json && JSON.parse(json) });
    this.#bearing = json;
  }

  reset() {
    this.#interrupt();
    this.board.reset();
    this.fit();
  }

  fit() {
    this.camera.measure();
    this.#room = roomToGrow(this.board.lifeSize);
    this.board.magnify(1);
    this.camera.fit(this.drawing.bounds());
    // Nodes that have grown take more room.
    if (magnificationAt(this.camera, this.#room) > 1) this.camera.fit(this.drawing.bounds());
  }

  /** @param {string[]} names */
  closeIn(names) {
    const { board, camera } = this;
    const nodes = names.map(standIns(board.picture)).flatMap((name) => board.picture.nodes.get(name) ?? []);
    const legible = camera.zoom * (nodes[0]?.scale ?? 1) >= READING_ZOOM * 0.75;
    if (!nodes.length || (legible && nodes.every((node) => camera.shows(node)))) return;
    camera.fit(grown(around(nodes), SURROUNDINGS), Math.max(camera.zoom, READING_ZOOM));
    camera.fitted = false;
  }

  #resized() {
    const { camera } = this;
    const { width, height, centre } = camera;
    const allShown = () => [...this.board.picture.nodes.values()].every((node) => camera.holds(node));
    const wasWhole = allShown();
    camera.measure();
    // A legend that gains a line mustn't pull the diagram from under the pointer.
    const slight = camera.width === width && Math.abs(camera.height - height) < SLIGHT_RESIZE;
    if (camera.fitted && !(slight && this.element.matches(":hover, :focus-within"))) this.fit();
    else if (slight || !width) this.#draw();
    else {
      // As when a tablet is turned: the middle stays the middle, and a diagram that was in view stays in view.
      camera.pan(camera.centre[0] - centre[0], camera.centre[1] - centre[1]);
      if (wasWhole && !allShown()) this.fit();
    }
  }

  #interrupt() {
    this.pointer.cancel();
    this.naming.cancel();
  }

  #draw() {
    const { board, camera } = this;
    this.drawing.draw(board, camera);
    this.naming.place();
    for (const bar of this.#bars) bar.update();
    setText(this.#hint, board.spotlight?.caption || TOOLS[board.tool].hint(this));
    // The dots thin out as the view widens, so that they stay a texture.
    const grid = GRID * camera.zoom * 2 ** Math.max(0, Math.ceil(-Math.log2(camera.zoom * 1.5)));
    this.#dots.style.backgroundSize = `${grid}px ${grid}px`;
    this.#dots.style.translate = `${Math.round(camera.x % grid)}px ${Math.round(camera.y % grid)}px`;
    setAttributes(this.element, {
      "data-small": camera.zoom * magnificationAt(camera, this.#room) < SMALL_ZOOM,
      "data-far": camera.zoom < FAR_ZOOM,
      "data-tool": board.tool,
      "data-on-rim": Boolean(board.hover?.rim),
      "data-picking": board.picking,
      "data-locked": board.locked,
    });
  }
}

/** @type {(one: { x: number, y: number }, other?: { x: number, y: number }) => boolean} */
const sameSpot = (one, other) => one.x === other?.x && one.y === other.y;
