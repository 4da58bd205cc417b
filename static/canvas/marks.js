/** What is drawn over the diagram while it is being worked on: rims, handles, guides and the link in the making. */

import { svg } from "static/canvas/dom.js";
import { grown } from "static/canvas/geometry.js";
import { LinkView } from "static/canvas/link-view.js";
import { rectangle } from "static/canvas/node-view.js";

/** @import { Board } from "static/canvas/board.js" */
/** @import { Box, Point } from "static/canvas/types.js" */

const HANDLE_RADIUS = 7;

/**
 * The handle of the one selected node. It shows where an arrow can be pulled from, since a finger can't hover.
 * @param {Board} board
 * @param {number} zoom
 */
export function linkHandle(board, zoom) {
  const [node, ...others] = board.selectedNodes;
  if (!node || others.length || board.tool !== "select" || board.locked || board.picking || board.busy) return null;
  return { node, at: /** @type {Point} */ ([node.x + node.width / 2 + 4 + HANDLE_RADIUS / zoom, node.y]) };
}

/**
 * @param {Board} board
 * @param {number} zoom
 */
export function markElements(board, zoom) {
  const { thread, target, marquee, guides = [] } = board.marks;
  const hovered = board.hover && !board.busy ? board.picture.nodes.get(board.hover.node) : undefined;
  const source = board.linkingFrom === null ? undefined : board.picture.nodes.get(board.linkingFrom);
  const handle = (hovered && board.hover?.rim) || linkHandle(board, zoom)?.at;
  const marks = [
    hovered && rectangle("rim", grown(hovered, 3), true),
    ...[source, target].map((node) => node && rectangle("target", grown(node, 4), true)),
    ...guides.map(([[x1, y1], [x2, y2]]) => svg("line", { class: "guide", x1, y1, x2, y2 })),
    thread && threadElement(thread),
    marquee && rectangle("marquee", marquee, true),
    handle && handleElement(handle, zoom),
  ];
  return marks.flatMap((mark) => mark || []);
}

/** @param {{ from: Box, to: Box, arc: boolean }} thread */
function threadElement({ from, to, arc }) {
  const view = new LinkView();
  const bow = Math.min(Math.hypot(to.x - from.x, to.y - from.y) * 0.2, 90) * (to.x < from.x ? 1 : -1);
  view.update({ link: ["", arc ? "<->" : "->", ""], bend: arc ? [[0.5, bow]] : [] }, from, to, { ghost: true });
  view.element.removeAttribute("data-ghost");
  return view.element;
}

/** @type {(at: Point, zoom: number) => SVGGElement} */
function handleElement([x, y], zoom) {
  const transform = `translate(${x} ${y}) scale(${1 / zoom})`;
  const plus = svg("path", { d: "M-3.5 0h7M0 -3.5v7" });
  return svg("g", { class: "handle", transform }, svg("circle", { r: HANDLE_RADIUS }), plus);
}
