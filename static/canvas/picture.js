/** Questions about the picture: the nodes and links on show. */

import { curveBetween, dot, outside, overlap, samples } from "static/canvas/geometry.js";

/** @import { Camera } from "static/canvas/camera.js" */
/** @import { Link, NodeKind, Picture, Point, Scene, SceneNode } from "static/canvas/types.js" */

const MOST_NODES_DODGED = 100;
const FURTHEST_SPOT = 360;
const SUGGESTIONS = { variable: ["X", "Y", "Z", "W"], indicator: ["S"], square: ["Elsewhere"] };

/**
 * The same for an arc however it was drawn. Names hold no line breaks.
 * @param {Link} link
 */
export function linkKey([tail, kind, head]) {
  return kind !== "->" && head < tail ? `${head}\n${kind}\n${tail}` : `${tail}\n${kind}\n${head}`;
}

/**
 * What is as it was `before` stays the same object, so that it isn't drawn again.
 * @type {(scene: Scene, before: Picture) => Picture}
 */
export const pictureOf = (scene, before) => ({
  nodes: new Map(scene.nodes.map((node) => kept(before.nodes, node.name, node))),
  links: new Map(scene.links.map((drawn) => kept(before.links, linkKey(drawn.link), drawn))),
});

/** @type {<Value>(before: Map<string, Value>, key: string, value: Value) => [string, Value]} */
function kept(before, key, value) {
  const old = before.get(key);
  return [key, old && JSON.stringify(old) === JSON.stringify(value) ? old : value];
}

/**
 * The two nodes of a link that is in the picture.
 * @param {Picture} picture
 * @param {Link} link
 */
export function endsOf({ nodes }, [tail, , head]) {
  return /** @type {[SceneNode, SceneNode]} */ ([nodes.get(tail), nodes.get(head)]);
}

/**
 * The nearest node within `reach` of the point.
 * @param {Picture} picture
 * @param {Point} point
 * @param {number} reach
 */
export function nodeNear(picture, point, reach) {
  let found = null;
  for (const node of picture.nodes.values()) {
    const gap = outside(node, point);
    // Among nodes that overlap, the one drawn last is on top.
    if (gap <= Math.max(found?.gap ?? reach, 0)) found = { node, gap };
  }
  return found;
}

/**
 * A bend for a link that Python hasn't bent, a ghost or a preview, which keeps it apart from what is drawn.
 * @param {Picture} picture
 * @param {Link} link
 * @param {boolean} bowed
 * @returns {Point[]}
 */
export function provisionalBend(picture, link, bowed) {
  const [tail, head] = endsOf(picture, link);
  const side = head.x < tail.x ? 1 : -1;
  const least = bowed ? 44 : 0;
  const bows = [least, least + 44, least + 80, least + 130, least + 190].flatMap((bow) => [side * bow, -side * bow]);
  /** @type {Point[][]} */
  const bends = bows.map((left) => (left ? [[0.5, left]] : []));
  if (picture.nodes.size > MOST_NODES_DODGED) return bends[0];
  const others = [...picture.nodes.values()].filter((node) => node !== tail && node !== head);
  let best = { bend: bends[0], crossed: Infinity };
  for (const bend of bends) {
    const points = samples(curveBetween(tail, head, bend)).map(dot);
    const crossed = others.filter((node) => points.some((point) => overlap(node, point, 6))).length;
    if (crossed < best.crossed) best = { bend, crossed };
    if (!crossed) break;
  }
  return best.bend;
}

/**
 * The spot nearest to `wanted` with room for a new node: in view, unless the view is full.
 * @param {Picture} picture
 * @param {Camera} camera
 * @param {Point} wanted
 * @returns {Point}
 */
export function freeSpot(picture, camera, [x, y]) {
  const nodes = [...picture.nodes.values()];
  /** @type {Point | undefined} */
  let unseen;
  for (let turn = 0; ; turn++) {
    const [reach, angle] = [30 * Math.ceil(turn / 8), (turn * Math.PI) / 4];
    const spot = { ...dot([x + 1.5 * reach * Math.cos(angle), y + reach * Math.sin(angle)]), width: 110, height: 40 };
    if (nodes.some((node) => overlap(node, spot, 44))) continue;
    if (camera.shows(spot)) return [spot.x, spot.y];
    unseen ??= [spot.x, spot.y];
    if (reach > FURTHEST_SPOT) return unseen;
  }
}

/**
 * @param {Picture} picture
 * @param {NodeKind} kind
 */
export function suggestedName(picture, kind) {
  const stems = SUGGESTIONS[kind];
  for (let number = 1; ; number++) {
    const free = stems.map((stem) => (number > 1 ? `${stem}${number}` : stem)).find((name) => !picture.nodes.has(name));
    if (free) return free;
  }
}
