/**
 * Keeps names legible on a small screen. When the view zooms out, the nodes keep their size for as long as the
 * space between them allows. Their positions, and so the document, are untouched.
 */

import { clamp, curveBetween, dot, samples } from "static/canvas/geometry.js";
import { endsOf } from "static/canvas/picture.js";

/** @import { Camera } from "static/canvas/camera.js" */
/** @import { Box, Picture, SceneNode } from "static/canvas/types.js" */

const MOST_MAGNIFIED = 2.2;
const MOST_ITEMS = 200;
const [NODE_GAP, LINK_GAP] = [30, 8];

/** @type {(camera: Camera, room: number) => number} */
export const magnificationAt = ({ zoom, framing }, room) =>
  clamp(Math.floor((framing.legible / zoom) * 20) / 20, 1, room);

/** @type {WeakMap<SceneNode, SceneNode>} Each node as it was last magnified. The same object isn't drawn again. */
const enlargements = new WeakMap();

/** @type {(picture: Picture, scale: number) => Picture} */
export function magnified(picture, scale) {
  if (scale === 1) return picture;
  const nodes = new Map(picture.nodes);
  for (const [name, node] of nodes) {
    const last = enlargements.get(node);
    const enlarged = last?.scale === scale ? last : { ...node, ...scaled(node, scale), scale };
    enlargements.set(node, enlarged);
    nodes.set(name, enlarged);
  }
  return { nodes, links: picture.links };
}

/** @type {(box: Box, scale: number) => Box} */
export const scaled = ({ x, y, width, height, radius }, scale) => ({
  x,
  y,
  width: width * scale,
  height: height * scale,
  radius: radius * scale,
});

/**
 * The most that the nodes can grow by before one of them nears another node, or a link that passes it.
 * @param {Picture} picture Not magnified.
 */
export function roomToGrow(picture) {
  const nodes = [...picture.nodes.values()];
  if (nodes.length < 2 || nodes.length + picture.links.size > MOST_ITEMS) return 1;
  let room = MOST_MAGNIFIED;
  /** @type {(one: Box, other: Box, gap: number) => void} */
  const keepApart = (one, other, gap) => {
    const across = Math.abs(one.x - other.x) / ((one.width + other.width) / 2 + gap);
    room = Math.min(room, Math.max(across, Math.abs(one.y - other.y) / ((one.height + other.height) / 2 + gap)));
  };
  for (const [i, node] of nodes.entries()) for (const other of nodes.slice(0, i)) keepApart(node, other, NODE_GAP);
  for (const { link, bend } of picture.links.values()) {
    const [tail, head] = endsOf(picture, link);
    const points = samples(curveBetween(tail, head, bend), 24).map(dot);
    for (const node of nodes) {
      if (node !== tail && node !== head) for (const point of points) keepApart(node, point, LINK_GAP);
    }
  }
  return Math.max(room, 1);
}
