/** Draws the board in SVG. Elements are kept from one drawing to the next, and only what changed is touched. */

import { setAttributes, svg } from "static/canvas/dom.js";
import { emphasis } from "static/canvas/emphasis.js";
import { foldedSpotlight } from "static/canvas/folding.js";
import { frameOf } from "static/canvas/frames.js";
import { around, dot, middle } from "static/canvas/geometry.js";
import { LinkView } from "static/canvas/link-view.js";
import { markElements } from "static/canvas/marks.js";
import { NodeView, populationStyle } from "static/canvas/node-view.js";
import { linkKey, provisionalBend } from "static/canvas/picture.js";

/** @import { Board } from "static/canvas/board.js" */
/** @import { Camera } from "static/canvas/camera.js" */
/** @import { Box, Item, Link, Picture, Spotlight } from "static/canvas/types.js" */

/** With more links than this, the bands of biasing paths would run together. */
const TANGLED = 24;

export class Drawing {
  #layers = { frames: svg("g"), links: svg("g"), ghosts: svg("g"), nodes: svg("g"), labels: svg("g"), marks: svg("g") };
  #plane = svg("g", {}, ...Object.values(this.#layers));
  element = svg("svg", { class: "canvas-drawing", role: "application", tabindex: 0 }, this.#plane);
  /** @type {Map<string, NodeView>} */
  #nodes = new Map();
  /** @type {Map<string, LinkView>} */
  #links = new Map();
  /** @type {WeakMap<EventTarget, Item>} */
  #items = new WeakMap();
  /** @type {unknown[]} */
  #drawnFrom = [];
  /** @type {Box[]} */
  #frames = [];

  constructor() {
    for (const name of /** @type {const} */ (["frames", "ghosts", "labels", "marks"])) {
      setAttributes(this.#layers[name], { class: `canvas-${name}-layer`, "aria-hidden": "true" });
    }
  }

  /**
   * @param {Board} board
   * @param {Camera} camera
   */
  draw(board, camera) {
    const { picture, spotlight, selection } = board;
    const from = [picture, spotlight, selection, board.bearing, board.tool, board.openGroups];
    if (from.some((value, i) => value !== this.#drawnFrom[i])) {
      this.#drawPicture(board, spotlight ? foldedSpotlight(spotlight, picture) : {});
    }
    this.#drawnFrom = from;
    setAttributes(this.#plane, { transform: `translate(${camera.x} ${camera.y}) scale(${camera.zoom})` });
    this.#layers.marks.replaceChildren(...markElements(board, camera.zoom));
  }

  /**
   * The node or link that an event happened on.
   * @param {Event} event
   */
  itemOf(event) {
    return event.composedPath().flatMap((target) => this.#items.get(target) ?? [])[0] ?? null;
  }

  /**
   * The unfolded group whose name an event happened on.
   * @param {Event} event
   */
  groupOf({ target }) {
    return (target instanceof Element && target.closest("[data-group]")?.getAttribute("data-group")) || undefined;
  }

  /** @param {Item} item */
  boxOf({ node = "", link = "" }) {
    const curve = this.#links.get(link)?.curve;
    return curve ? dot(middle(curve)) : this.#nodes.get(node)?.outline;
  }

  /**
   * Moves the keyboard's focus to the item, or to the drawing as a whole.
   * @param {Item | null} item
   */
  focus(item) {
    const view = this.#nodes.get(item?.node ?? "") ?? this.#links.get(item?.link ?? "");
    (view ?? this).element.focus({ preventScroll: true });
  }

  /** The box around all that is drawn, or null if nothing is. */
  bounds() {
    const bulges = [...this.#links.values()].flatMap(({ curve }) => curve.slice(1).map(([start]) => dot(start)));
    return this.#nodes.size
      ? around([...[...this.#nodes.values()].map((view) => view.outline), ...bulges, ...this.#frames])
      : null;
  }

  /** @type {(board: Board, spotlight: Spotlight) => void} */
  #drawPicture(board, spotlight) {
    const { picture, selection, openGroups } = board;
    const { nodes = [], links = [], ghosts = [], only_ghosts: onlyGhosts } = spotlight;
    const points = nodes.length + links.length > 0;
    // A cut graph with no path to follow is there to be read whole.
    const fades = points && (links.length > 0 || !spotlight.given);
    const ends = [...links, ...ghosts].flatMap(([tail, , head]) => [tail, head]);
    const badges = new Map(spotlight.badges);
    const lit = new Set(points ? [...nodes, ...ends, ...badges.keys(), ...(spotlight.given ?? [])] : []);
    const style = `--scale: ${picture.nodes.values().next().value?.scale ?? 1}`;
    const kept = points || ghosts.length ? null : emphasis(board);
    const frames = openGroups.flatMap((group) => frameOf(group, picture));
    this.#frames = frames.map(({ box }) => box);
    this.#layers.frames.replaceChildren(...frames.map(({ element }) => element));
    const homes = new Map(openGroups.flatMap((group) => group.members.map((name) => [name, group])));
    setAttributes(this.element, {
      "data-emphasis": kept?.kind,
      "data-tangled": picture.links.size > TANGLED,
      "data-faded": fades,
      "data-only-ghosts": onlyGhosts,
      style,
    });
    this.#forget(this.#nodes, picture.nodes);
    this.#forget(this.#links, picture.links);

    const given = spotlight.given && new Set(spotlight.given);
    const changed = new Set();
    for (const [name, node] of picture.nodes) {
      let view = this.#nodes.get(name);
      if (!view) {
        view = new NodeView(node);
        this.#nodes.set(name, view);
        this.#items.set(view.element, { node: name });
        this.#layers.nodes.append(view.element);
        this.#layers.labels.append(view.labels);
      }
      const conditioned = given ? given.has(name) : node.roles.includes("conditioned");
      const frame = conditioned || (!given && node.roles.includes("given"));
      const look = { frame, conditioned, selected: selection.nodes.has(name), lit: lit.has(name) };
      if (view.update(node, { ...look, badge: badges.get(name), group: homes.get(name) })) changed.add(name);
      for (const part of [view.element, view.labels])
        part.toggleAttribute("data-aside", kept?.nodes.has(name) === false);
    }

    const litLinks = new Set(links.map(linkKey));
    const cut = new Set(spotlight.cut?.map(linkKey));
    // A spotlight with a conditioning set of its own shows another graph, which the dataset's cuts aren't part of.
    const keepsCuts = !given && !cut.size;
    setAttributes(this.element, { "data-other-graph": !keepsCuts });
    for (const [key, drawn] of picture.links) {
      let view = this.#links.get(key);
      if (!view) {
        view = new LinkView();
        this.#links.set(key, view);
        this.#items.set(view.element, { link: key });
        this.#layers.links.append(view.element);
      }
      const [tail, , head] = drawn.link;
      const look = {
        selected: selection.links.has(key),
        lit: litLinks.has(key),
        cut: cut.has(key) || (keepsCuts && drawn.cut),
        style: populationStyle(picture.nodes.get(tail)),
      };
      if (view.update(drawn, this.#outline(tail), this.#outline(head), look)) changed.add(tail).add(head);
      view.element.toggleAttribute("data-aside", kept?.links.has(key) === false);
    }
    const known = ghosts.filter(([tail, , head]) => picture.nodes.has(tail) && picture.nodes.has(head));
    const ghost = (/** @type {Link} */ link) => this.#ghost(picture, link, !onlyGhosts, litLinks.has(linkKey(link)));
    this.#layers.ghosts.replaceChildren(...known.map(ghost));
    // Any node may now stand on another's caption. During a drag there is time only for those that moved.
    const settled = picture !== this.#drawnFrom[0] && !board.busy;
    this.#placeCaptions(picture, settled ? new Set(picture.nodes.keys()) : changed);
  }

  /** @type {(picture: Picture, link: Link, besideLinks: boolean, lit: boolean) => SVGGElement} */
  #ghost(picture, link, besideLinks, lit) {
    const [tail, kind, head] = link;
    const joined = picture.links.has(linkKey([tail, "->", head])) || picture.links.has(linkKey([head, "->", tail]));
    const same = picture.links.get(linkKey(link));
    const bend = same?.bend ?? provisionalBend(picture, link, kind === "<->" || (besideLinks && joined));
    const view = new LinkView();
    view.update({ link, bend }, this.#outline(tail), this.#outline(head), { ghost: true, lit });
    return view.element;
  }

  /** @type {(picture: Picture, names: Set<string>) => void} */
  #placeCaptions(picture, names) {
    for (const name of names) this.#nodes.get(name)?.written.splice(0);
    const written = [...this.#nodes.values()].flatMap((view) => view.written);
    const [nodes, links] = [[...picture.nodes.values()], [...picture.links]];
    for (const name of names) {
      const view = this.#nodes.get(name);
      if (!view?.hasCaption) continue;
      const own = links.filter(([, { link }]) => link[0] === name || link[2] === name);
      const taken = own.flatMap(([key]) => this.#links.get(key)?.trail ?? []);
      view.placeTags(taken);
      view.placeCaption(taken, nodes, [...written, ...view.written]);
      written.push(...view.written);
    }
  }

  /** @param {string} name */
  #outline(name) {
    return /** @type {Box} */ (this.#nodes.get(name)?.outline);
  }

  /** @type {(views: Map<string, NodeView | LinkView>, kept: Map<string, unknown>) => void} */
  #forget(views, kept) {
    for (const [key, view] of views) {
      if (kept.has(key)) continue;
      if (view.element.matches(":focus")) this.focus(null);
      view.element.remove();
      if (view instanceof NodeView) view.labels.remove();
      views.delete(key);
    }
  }
}
