/** One node's SVG: its shape and name, and its caption and badge. */

import { setAttributes, svg } from "static/canvas/dom.js";
import { around, dot, framed, grown, overlap } from "static/canvas/geometry.js";
import { scaled } from "static/canvas/magnifying.js";
import { LINE_HEIGHT, RING_GAP, STACK_STEP } from "static/generated/rules.js";

/** @import { Box, OpenGroup, Role, SceneNode } from "static/canvas/types.js" */
/** @typedef {{ frame: boolean, conditioned: boolean, selected: boolean, lit: boolean, badge?: string, group?: OpenGroup }} NodeLook */

const [CAPTION_LINE, CAPTION_LETTER, CAPTION_OVERHANG] = [14, 6.2, 24];
const [MOST_GROWTH, SPARE_PADDING] = [1.2, 28];
const WITNESS = "recanting witness";
const POPULATION_COLOURS = 6;
const KIND_NAMES = {
  variable: "variable",
  indicator: "sampling indicator",
  square: "source population",
  group: "folded group",
};
/** @type {Record<Role, string>} */
const ROLE_NAMES = {
  treatment: "treatment",
  outcome: "outcome",
  mediator: "mediator",
  held: "held fixed",
  given: "within levels of",
  selected: "asked about",
  conditioned: "conditioned on",
  latent: "latent",
};

/** @type {(node: SceneNode | undefined) => string | null} */
export const populationStyle = (node) =>
  node?.kind === "square" ? `--population: var(--population-${(node.population ?? 0) % POPULATION_COLOURS})` : null;

/**
 * A rectangle for the box, about the origin unless `placed`.
 * @param {string} name Its class.
 * @param {Box} box
 */
export function rectangle(name, { x, y, width, height, radius }, placed = false) {
  const [left, top] = [(placed ? x : 0) - width / 2, (placed ? y : 0) - height / 2];
  return svg("rect", { class: name, x: left, y: top, width, height, rx: radius });
}

export class NodeView {
  element = svg("g", { class: "canvas-node", role: "button", tabindex: -1 });
  /** Kept outside `element`, so that a node's bounding box is its shape. */
  labels = svg("g", { class: "canvas-labels" });
  /** @type {Box} Where links stop. */
  outline;
  /** @type {Box[]} Where its tags and its caption were put. */
  written = [];
  #node;
  #look = "";
  #shape = "";
  /** @type {SVGTextElement | null} */
  #caption = null;
  /** @type {Element[]} */
  #tags = [];

  /** @param {SceneNode} node */
  constructor(node) {
    this.outline = this.#node = node;
  }

  /**
   * @param {SceneNode} node
   * @param {NodeLook} look
   * @returns {boolean} Whether anything changed.
   */
  update(node, look) {
    const { frame, conditioned, selected, lit, badge, group } = look;
    const lookNow = `${frame} ${conditioned} ${selected} ${lit} ${badge} ${group?.name} ${group?.framed}`;
    if (node === this.#node && lookNow === this.#look) return false;
    [this.#node, this.#look] = [node, lookNow];

    const outline = frame ? framed(node) : node;
    const sides = /** @type {const} */ (["x", "y", "width", "height"]);
    if (sides.some((side) => outline[side] !== this.outline[side])) this.outline = outline;
    const transform = `translate(${node.x} ${node.y})${node.scale ? ` scale(${node.scale})` : ""}`;
    const place = { transform, "data-lit": lit };
    setAttributes(this.labels, place);
    setAttributes(this.element, {
      ...place,
      "data-node": node.name,
      "data-kind": node.kind,
      "data-conditioned": node.roles.includes("conditioned"),
      "data-roles": node.roles.join(" ") || null,
      "data-culprit": node.gap?.culprit ?? false,
      "data-witness": node.witness ?? false,
      "data-selected": selected,
      "aria-pressed": String(selected),
      "aria-label": [node.label ?? node.name, KIND_NAMES[node.kind], ...node.roles.map((role) => ROLE_NAMES[role])]
        .concat(particulars(node), partRoles(node), group ? `in the group ${group.name}` : [])
        .concat(node.gap?.meaning ?? [], node.witness ? WITNESS : [])
        .join(", "),
      style: populationStyle(node),
    });
    const shape = JSON.stringify([{ ...node, x: 0, y: 0 }, frame, conditioned, badge, group]);
    if (shape !== this.#shape) this.#draw({ ...node, ...scaled(node, 1 / (node.scale ?? 1)), scale: 1 }, look);
    this.#shape = shape;
    return true;
  }

  get hasCaption() {
    return this.#caption !== null || this.#tags.length > 0;
  }

  /**
   * Puts each tag where it hides no arrowhead, if the rim has such a place.
   * @param {Box[]} taken Points on the node's links.
   */
  placeTags(taken) {
    if (!this.#tags.length) return;
    const { x, y, scale = 1 } = this.#node;
    const { width, height } = scaled(this.#node, 1 / scale);
    /** @type {Box[]} */
    const placed = this.#node.note ? [{ ...dot([4 - width / 2, 4 - height / 2]), width: 8, height: 8 }] : [];
    const near = taken.map((point) => dot([(point.x - x) / scale, (point.y - y) / scale]));
    for (const tag of this.#tags) {
      const own = Number(tag.firstElementChild?.getAttribute("width") ?? 16);
      const [across, down] = tag.matches(".symbol") ? [-1, -1] : [1, tag.matches(".time") ? -1 : 1];
      const spots = [1, -1, 0.5, -0.5, 0].flatMap((share) =>
        [down, -down].map((side) => {
          const box = { ...dot([(across * share * (width - own)) / 2, (side * height) / 2]), width: own, height: 18 };
          const clashes = placed.filter((other) => overlap(box, other, 1)).length;
          return { box, hidden: 100 * clashes + near.filter((point) => overlap(box, point, 5)).length };
        }),
      );
      const { box } = spots.reduce((best, spot) => (spot.hidden < best.hidden ? spot : best));
      placed.push(box);
      this.written.push(scaled({ ...box, x: x + box.x * scale, y: y + box.y * scale }, scale));
      setAttributes(tag, { transform: `translate(${box.x} ${box.y})` });
    }
  }

  /**
   * Puts the caption on the side of the node where it hides the least.
   * @param {Box[]} taken Points on the node's links.
   * @param {Box[]} nodes All of them. The caption avoids them, and stays within their width, which a fit shows.
   * @param {Box[]} written The tags and captions that stand already.
   */
  placeCaption(taken, nodes, written) {
    if (!this.#caption) return;
    const { x, y, scale = 1 } = this.outline;
    const { width, height } = scaled(this.outline, 1 / scale);
    const lines = [...this.#caption.children];
    const length = Math.max(...lines.map((line) => line.textContent?.length ?? 0)) * CAPTION_LETTER;
    const depth = lines.length * CAPTION_LINE;
    const [below, aside, beside] = [(height + depth) / 2 + 6, length / 2 + 7, (width + length) / 2 + 8];
    const spots = [0, aside, -aside].flatMap((dx) => [below, -below].map((dy) => [dx, dy]));
    const all = around(nodes);
    const scored = [...spots, [beside, 0], [-beside, 0]].map(([dx, dy]) => {
      const box = scaled(
        { x: x + dx * scale, y: y + dy * scale, width: length + 8, height: depth + 2, radius: 0 },
        scale,
      );
      const juts = Math.abs(box.x - all.x) + box.width / 2 > all.width / 2 + CAPTION_OVERHANG * scale;
      const clashes = nodes.filter((node) => overlap(box, node)).length + Number(juts);
      const overprinted = written.filter((other) => overlap(box, other)).length;
      const crossed = taken.filter((point) => overlap(box, point)).length;
      return { dx, dy, box, hidden: 100 * clashes + 50 * overprinted + crossed };
    });
    const { dx, dy, box } = scored.reduce((best, spot) => (spot.hidden < best.hidden ? spot : best));
    this.written.push(box);
    setAttributes(this.#caption, { transform: `translate(${dx} ${dy})` });
  }

  /** @type {(node: SceneNode, look: NodeLook) => void} */
  #draw(node, { frame, conditioned, badge, group }) {
    const outline = frame ? framed(node) : node;
    const tip = [...particulars(node), node.note, node.gap?.meaning].filter(Boolean).join("\n");
    const parts = [
      rectangle("halo", grown(outline, 4)),
      frame && rectangle("frame", outline),
      ...(node.members ? stack(node) : [rectangle("body", node)]),
      node.kind === "indicator" && rectangle("ring", grown(node, -RING_GAP)),
      nameOf(node),
      node.note && svg("circle", { class: "note", cx: 4 - node.width / 2, cy: 4 - node.height / 2, r: 4 }),
      node.gap && gapTag(node.gap.tag),
      node.symbol && symbolTag(node.symbol),
      node.time !== undefined && rimTag("time", 14 + 7 * String(node.time).length, svg("text", {}, `t${node.time}`)),
      tip && svg("title", {}, tip),
    ];
    this.element.replaceChildren(...parts.flatMap((part) => part || []));
    this.#tags = [...this.element.querySelectorAll(".tag, .gap")];

    const roles = node.roles.filter((role) => role !== "conditioned" && role !== "latent");
    const words = [...roles.map((role) => ROLE_NAMES[role]), ...(conditioned ? [ROLE_NAMES.conditioned] : [])];
    if (node.witness) words.push(WITNESS);
    words.push(...partRoles(node), ...(group && !group.framed ? [`in ${group.name}`] : []));
    const caption = node.kind === "square" ? ["other population"] : [...words, ...(node.gap?.caption ?? [])];
    this.#caption = caption.length ? textBlock("caption", caption, CAPTION_LINE) : null;
    this.labels.replaceChildren(...[this.#caption, badge && badgeOf(node, badge)].flatMap((part) => part || []));
  }
}

/**
 * When the view is too far out to read well, the name grows by `--spare` into its node's padding.
 * @param {SceneNode} node
 */
function nameOf({ lines, width }) {
  const name = textBlock("name", lines, LINE_HEIGHT);
  name.style.setProperty("--spare", Math.min(MOST_GROWTH, 1 + SPARE_PADDING / width).toFixed(2));
  return name;
}

/** @type {(name: string, lines: string[], spacing: number) => SVGTextElement} */
function textBlock(name, lines, spacing) {
  const spans = lines.map((line, i) => svg("tspan", { x: 0, y: (i - (lines.length - 1) / 2) * spacing }, line));
  return svg("text", { class: name }, ...spans);
}

/** @type {(node: SceneNode) => string[]} */
const particulars = ({ name, label, members, symbol, time }) =>
  [
    members && `holds ${members.join(", ")}`,
    label && `named ${name}`,
    symbol && `symbol ${symbol.replace("_", " ")}`,
    time !== undefined && `time ${time}`,
  ].flatMap((text) => text || []);

/** The roles that only some of a group's members have.
 * @type {(node: SceneNode) => string[]} */
const partRoles = ({ some = [], members = [] }) =>
  some.map(([role, count]) => `${count} of ${members.length} ${ROLE_NAMES[role]}`);

/** A folded group is two sheets, one behind the other.
 * @type {(node: SceneNode) => SVGRectElement[]} */
function stack({ width, height, radius }) {
  const sheet = { width: width - STACK_STEP, height: height - STACK_STEP, radius };
  return [1, -1].map((side) =>
    rectangle("body", { ...sheet, x: (side * STACK_STEP) / 2, y: (side * STACK_STEP) / 2 }, true),
  );
}

/** @type {(symbol: string) => SVGGElement} */
function symbolTag(symbol) {
  const [letters, subscript = ""] = symbol.split("_");
  const width = Math.max(10 + 8 * letters.length + 6 * subscript.length, 20);
  const text = svg("text", {}, svg("tspan", {}, letters), svg("tspan", { class: "index", dy: 3 }, subscript));
  return rimTag("symbol", width, text);
}

/** @type {(name: string, width: number, text: SVGTextElement) => SVGGElement} */
function rimTag(name, width, text) {
  return svg("g", { class: `tag ${name}` }, rectangle("", { x: 0, y: 0, width, height: 18, radius: 9 }), text);
}

/** An indicator and the variables that it covers wear the same tag: a number, or a half-filled disc.
 * @type {(tag: string) => SVGGElement} */
function gapTag(tag) {
  const sign = tag ? svg("text", {}, tag) : svg("path", { d: "M0 -8A8 8 0 0 0 0 8Z" });
  return svg("g", { class: "gap" }, svg("circle", { r: 8 }), sign);
}

/** @type {(node: SceneNode, text: string) => SVGGElement} */
function badgeOf(node, text) {
  const width = Math.max(text.length * 7 + 14, 22);
  const transform = `translate(${node.width / 2 + width / 2 - 16} ${-node.height / 2 - 3})`;
  const pill = rectangle("pill", { x: 0, y: 0, width, height: 20, radius: 10 });
  return svg("g", { class: "badge", transform }, pill, svg("text", {}, text));
}
