/** Makes the most of a small frame: a diagram that can't be read whole is opened on its question. */

import { around, clamp } from "static/canvas/geometry.js";

/** @import { Canvas } from "static/canvas/canvas.js" */

/** Of their life size: names of 9.5 pixels will do to see the whole, and a part has names of 11. */
const [LEGIBLE, READABLE] = [0.63, 0.72];

/** The verdict gives up its room first, and then the diagram its wholeness.
 * @param {Canvas} canvas @param {HTMLElement} root @param {HTMLElement} verdict */
export function frameDiagram(canvas, root, verdict) {
  for (const room of ["ample", "tight"]) {
    root.dataset.room = room;
    canvas.fit();
    // A formula that is cut between two factors looks right and is wrong.
    if (nameSize(canvas) >= LEGIBLE && (room === "tight" || !overflows(verdict))) return;
  }
  root.dataset.room = "crowded";
  canvas.fit();
  closeOnQuestion(canvas);
}

/** @param {HTMLElement} element */
export const overflows = (element) => element.scrollHeight > element.clientHeight + 1;

/** @param {Canvas} canvas */
function nameSize({ board, camera }) {
  const [node] = board.picture.nodes.values();
  return node ? camera.zoom * (node.scale ?? 1) : 1;
}

/** As much as fits around the treatment and the outcome, and no empty plane. @param {Canvas} canvas */
function closeOnQuestion(canvas) {
  const { board, camera, drawing } = canvas;
  camera.zoomBy(READABLE / nameSize(canvas));
  const nodes = [...board.picture.nodes.values()];
  const [treatments, outcomes] = /** @type {const} */ (["treatment", "outcome"]).map((role) =>
    nodes.filter(({ roles }) => roles.includes(role)),
  );
  const [asked, bounds] = [[...treatments, ...outcomes], drawing.bounds()];
  if (!asked.length || !bounds) return;
  const [wanted, whole] = [around(asked), bounds].map((box) => camera.toScreen(box));
  const { top, bottom, side } = camera.framing;
  const [across, down] = [whole.width - camera.width + 2 * side, whole.height - camera.height + top + bottom].map(
    (hidden) => Math.max(hidden / 2, 0),
  );
  const [x, y] = [clamp(wanted.x, whole.x - across, whole.x + across), clamp(wanted.y, whole.y - down, whole.y + down)];
  camera.pan(camera.centre[0] - x, camera.centre[1] - y);
  camera.reveal(asked[0]);
}
