/** One arrow's or arc's SVG. */

import { setAttributes, svg } from "static/canvas/dom.js";
import { curveBetween, distance, dot, leaving, middle, reversed, samples } from "static/canvas/geometry.js";

/** @import { Segment } from "static/canvas/geometry.js" */
/** @import { Box, Link, Point, SceneLink } from "static/canvas/types.js" */
/** @typedef {{ selected?: boolean, lit?: boolean, cut?: boolean, ghost?: boolean, style?: string | null }} LinkLook */

const [HEAD_LENGTH, HEAD_WIDTH, SHAFT_STOP] = [11, 4.6, 8];
/** @type {Record<string, string>} */
const PATH_NAMES = {
  causal: "on a causal path",
  direct: "on a direct path",
  indirect: "on an indirect path",
  both: "on direct and indirect paths",
  biasing: "on an open biasing path",
  generalising: "on an open path from an S-node to the outcome",
};

/** @type {(point: Point) => string} */
const written = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;

export class LinkView {
  element = svg("g", { class: "canvas-link" });
  /** @type {Segment[]} */
  curve = [];
  /** The wide stroke that takes the pointer, and shows the selection and the band of a biasing path. */
  #band = svg("path", { class: "band" });
  #line = svg("path", { class: "line" });
  #heads = svg("path", { class: "heads" });
  /** @type {SVGPathElement | null} */
  #core = null;
  /** @type {unknown[]} */
  #given = [];
  #shape = "";
  /** @type {Box[] | null} */
  #trail = null;

  /** Points along the curve, for captions and tags to keep clear of. */
  get trail() {
    this.#trail ??= samples(this.curve, 64).map(dot);
    return this.#trail;
  }

  /**
   * @param {SceneLink} drawn
   * @param {Box} tail
   * @param {Box} head
   * @param {LinkLook} look
   * @returns {boolean} Whether its curve changed.
   */
  update(drawn, tail, head, { selected, lit, cut, ghost, style }) {
    const given = [tail, head, drawn, selected, lit, cut, style];
    const [oldTail, oldHead] = this.#given;
    if (given.every((value, i) => value === this.#given[i])) return false;
    this.#given = given;

    const [from, kind, to] = drawn.link;
    const id = drawn.swapped ? `${to}${kind}${from}` : `${from}${kind}${to}`;
    const state = cut ? "cut" : drawn.path && PATH_NAMES[drawn.side ?? drawn.path];
    setAttributes(this.element, {
      [ghost ? "data-ghost" : "data-edge"]: id,
      "data-path": drawn.path,
      "data-side": drawn.side,
      "data-arc": kind === "<->",
      "data-partial": Boolean(drawn.share && drawn.share[0] < drawn.share[1]),
      "data-cut": cut,
      "data-lit": lit,
      "data-selected": selected,
      style,
    });
    if (!ghost) {
      const name = [spoken(drawn.link), ...(drawn.meaning ? [drawn.meaning] : []), ...(state ? [state] : [])].join(
        ", ",
      );
      setAttributes(this.element, { role: "button", tabindex: -1, "aria-pressed": `${selected}`, "aria-label": name });
    }
    const shape = JSON.stringify([drawn.bend, from, cut, drawn.path === "generalising", drawn.note, drawn.meaning]);
    if (shape === this.#shape && tail === oldTail && head === oldHead) return false;
    if (shape !== this.#shape) this.#assemble(drawn);
    this.#shape = shape;
    this.curve = curveBetween(tail, head, drawn.bend);
    this.#trail = null;
    this.#trace(kind, Boolean(cut), Boolean(drawn.note), tail.scale ?? 1);
    return true;
  }

  /** @param {SceneLink} drawn */
  #assemble({ link, path, note, meaning }) {
    const tip = meaning ? `${spoken(link)}, ${meaning}` : note;
    this.#core = path === "generalising" ? svg("path", { class: "core" }) : null;
    const parts = [this.#band, this.#line, this.#core, this.#heads, tip && svg("title", {}, tip)];
    this.element.replaceChildren(...parts.flatMap((part) => part || []));
  }

  /** @type {(kind: string, cut: boolean, noted: boolean, scale: number) => void} */
  #trace(kind, cut, noted, scale) {
    let shaft = this.curve;
    let heads = cut ? cross(middle(shaft)) : noted ? bead(middle(shaft)) : "";
    for (const headed of [kind === "<->", kind !== "--"]) {
      if (headed) {
        // The shaft stops inside the head, or a thick line would blunt its tip.
        const tip = shaft[0][0];
        shaft = leaving(shaft, dot(tip), SHAFT_STOP * scale);
        heads += arrowhead(tip, shaft[0][0], scale);
      }
      shaft = reversed(shaft);
    }
    const d = `M${written(shaft[0][0])}${shaft.map((part) => `C${part.slice(1).map(written).join(" ")}`).join("")}`;
    for (const path of [this.#band, this.#line, this.#core]) path?.setAttribute("d", d);
    this.#heads.setAttribute("d", heads);
  }
}

/** @type {(link: Link) => string} */
const spoken = ([tail, kind, head]) =>
  kind === "->" ? `Arrow from ${tail} to ${head}` : `Arc between ${tail} and ${head}`;

/** @type {(tip: Point, behind: Point, scale: number) => string} */
function arrowhead(tip, behind, scale) {
  const length = distance(tip, behind) / scale || 1;
  const [dx, dy] = [(behind[0] - tip[0]) / length, (behind[1] - tip[1]) / length];
  const barb = (/** @type {number} */ side) =>
    written([tip[0] + dx * HEAD_LENGTH - dy * side, tip[1] + dy * HEAD_LENGTH + dx * side]);
  return `M${written(tip)}L${barb(HEAD_WIDTH)}L${barb(-HEAD_WIDTH)}Z`;
}

/** @type {(point: Point) => string} */
const cross = (point) => `M${written(point)}m-5 -5l10 10m0 -10l-10 10`;

/** @type {(point: Point) => string} */
const bead = (point) => `M${written(point)}m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0`;
