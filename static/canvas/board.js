/** The canvas's state: the scene, the edits that are on their way to it, the selection and the tool. */

import { magnified } from "static/canvas/magnifying.js";
import { pictureOf } from "static/canvas/picture.js";
import { previewed } from "static/canvas/previews.js";

/** @import { Box, Edit, Host, Item, OpenGroup, Picture, Point, Scene, Spotlight, Tool } from "static/canvas/types.js" */

/**
 * @typedef {object} Marks What the gesture in progress shows. None of it enters the document.
 * @property {Edit} [draft] The edit that letting go would make.
 * @property {{ from: Box, to: Box, arc: boolean }} [thread] A link that is being drawn.
 * @property {Box} [target] The node that the link would join.
 * @property {Box} [marquee]
 * @property {[Point, Point][]} [guides]
 */

const PREVIEW_DELAY_MS = 40;

export class Board {
  /** @type {Picture} The scene with every preview applied. */
  picture = { nodes: new Map(), links: new Map() };
  /** @type {Tool} */
  tool = "select";
  /** @type {string | null} The first node clicked with the arrow or arc tool. */
  linkingFrom = null;
  /** @type {Spotlight | null} */
  spotlight = null;
  /** @type {Spotlight | null} All that bears on the question, while the rest is to fade. */
  bearing = null;
  /** @type {OpenGroup[]} */
  openGroups = [];
  /** @type {Marks} */
  marks = {};
  /** @type {{ node: string, rim: Point | null } | null} */
  hover = null;
  selection = { nodes: new Set(/** @type {string[]} */ ([])), links: new Set(/** @type {string[]} */ ([])) };
  picking = false;
  locked = false;
  /** Whether a drag or a name is under way, during which the node toolbar stays out of the way. */
  busy = false;

  #scene = this.picture;
  #expected = this.picture;
  /** @type {Edit[]} */
  #pending = [];
  #reported = "";
  #scale = 1;
  #host;
  #onChange;

  /**
   * @param {Host} host
   * @param {() => void} onChange
   */
  constructor(host, onChange) {
    this.#host = host;
    this.#onChange = onChange;
  }

  /** The picture before it is magnified. */
  get lifeSize() {
    return previewed(this.#scene, this.#pending);
  }

  get selectedNodes() {
    return [...this.selection.nodes].flatMap((name) => this.picture.nodes.get(name) ?? []);
  }

  /** The unfolded groups that have a selected member. */
  get selectedOpenGroups() {
    return this.openGroups.filter(({ members }) => members.some((name) => this.selection.nodes.has(name)));
  }

  get selectedLinks() {
    return [...this.selection.links].flatMap((key) => this.picture.links.get(key) ?? []);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = pictureOf(scene, this.#scene);
    this.openGroups = scene.groups ?? [];
    this.#expect();
  }

  /**
   * Draws the nodes this many times their size, and redraws in any case.
   * @param {number} scale
   */
  magnify(scale) {
    if (scale === this.#scale) return this.#onChange();
    this.#scale = scale;
    this.#expect();
  }

  /** Forgets all that belonged to the study before. */
  reset() {
    this.#pending = [];
    this.selection = { nodes: new Set(), links: new Set() };
    Object.assign(this, { tool: "select", linkingFrom: null, marks: {}, hover: null });
    this.#expect();
  }

  /** @param {Partial<Pick<Board, "tool" | "linkingFrom" | "spotlight" | "bearing" | "marks" | "hover" | "selection" | "picking" | "locked" | "busy">>} changes */
  set(changes) {
    Object.assign(this, changes);
    const { draft } = this.marks;
    const { nodes, links } = this.selection;
    this.picture = previewed(this.#expected, draft ? [draft] : []);
    for (const name of nodes) if (!this.picture.nodes.has(name)) nodes.delete(name);
    for (const key of links) if (!this.picture.links.has(key)) links.delete(key);
    if (this.linkingFrom !== null && !this.picture.nodes.has(this.linkingFrom)) this.linkingFrom = null;
    this.#onChange();
    if (!this.busy) this.#report();
  }

  /** @param {Tool} tool */
  useTool(tool) {
    this.set({ tool, linkingFrom: null, marks: {} });
  }

  /** @param {Item[]} items */
  select(items) {
    const nodes = new Set(items.flatMap((item) => item.node ?? []));
    this.set({ selection: { nodes, links: new Set(items.flatMap((item) => item.link ?? [])) } });
  }

  /** @returns {Item[]} */
  get selected() {
    const { nodes, links } = this.selection;
    return [...[...nodes].map((node) => ({ node })), ...[...links].map((link) => ({ link }))];
  }

  /** @param {Item} item */
  isSelected({ node, link }) {
    return node !== undefined ? this.selection.nodes.has(node) : link !== undefined && this.selection.links.has(link);
  }

  /** @param {Item} item */
  toggle(item) {
    const others = this.selected.filter(({ node, link }) => node !== item.node || link !== item.link);
    this.select(this.isSelected(item) ? others : [...others, item]);
  }

  /**
   * Shows the edits at once and sends them, as one step to undo. Resolves when the scene has caught up.
   * @param {Edit[]} edits
   * @param {string} [merge] Joins this step to the one before, if that had the same key.
   */
  async send(edits, merge = edits.length > 1 ? `batch ${Math.random()}` : undefined) {
    this.#pending.push(...edits);
    const answers = edits.map(async (edit) => {
      await this.#host.edit(edit, { merge });
      this.#pending = this.#pending.filter((other) => other !== edit);
      this.#expect();
    });
    // A painted preview would take the screen's next frame, which a nearby server's highlights can have instead.
    const quiet = edits.every(({ kind }) => kind === "set_role");
    if (quiet) setTimeout(this.#onChange, PREVIEW_DELAY_MS);
    this.#expect(quiet);
    await Promise.all(answers);
  }

  #expect(undrawn = false) {
    this.#expected = magnified(this.lifeSize, this.#scale);
    if (undrawn) this.picture = this.#expected;
    else this.set({});
  }

  #report() {
    const selection = { nodes: [...this.selection.nodes], links: this.selectedLinks.map(({ link }) => link) };
    const text = selection.nodes.length || selection.links.length ? JSON.stringify(selection) : "";
    if (text === this.#reported) return;
    this.#reported = text;
    this.#host.setView({ Selection: selection });
  }
}
