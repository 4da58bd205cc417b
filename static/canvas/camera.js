/** Which part of the plane is in view. Screen points are relative to the canvas's top left corner. */

import { clamp } from "static/canvas/geometry.js";

/** @import { Box, Point } from "static/canvas/types.js" */

const [LEAST_ZOOM, MOST_ZOOM] = [0.02, 4];

export class Camera {
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;
  /** Whether the view is still as `fit` left it, and so should be fitted again when the page or diagram changes. */
  fitted = true;
  /** Set by the styles: the margins that a fit leaves, its largest zoom, and the zoom at which names read well. */
  framing = { top: 0, bottom: 0, side: 0, zoom: 1, legible: 1 };
  #element;
  #onChange;

  /**
   * @param {HTMLElement} element
   * @param {() => void} onChange
   */
  constructor(element, onChange) {
    this.#element = element;
    this.#onChange = onChange;
  }

  measure() {
    const style = getComputedStyle(this.#element);
    const read = (/** @type {string} */ name) => Number.parseFloat(style.getPropertyValue(`--fit-${name}`)) || 0;
    const before = this.framing.zoom;
    this.framing = {
      top: read("top"),
      bottom: read("bottom"),
      side: read("side"),
      zoom: read("zoom") || 1,
      legible: read("legible"),
    };
    if (this.framing.zoom !== before) this.fitted = true;
    [this.width, this.height] = [this.#element.clientWidth, this.#element.clientHeight];
  }

  /** @returns {Point} */
  get centre() {
    return [this.width / 2, (this.framing.top + this.height - this.framing.bottom) / 2];
  }

  /** @type {(event: MouseEvent) => Point} */
  pointOf(event) {
    const { left, top } = this.#element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @type {(element: Element) => Box} */
  boxOf(element) {
    const { left, top } = this.#element.getBoundingClientRect();
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x - left + width / 2, y: y - top + height / 2, width, height, radius: 0 };
  }

  /** @type {(screen: Point) => Point} */
  toPlane([x, y]) {
    return [(x - this.x) / this.zoom, (y - this.y) / this.zoom];
  }

  /** @type {(box: Box) => Box} */
  toScreen({ x, y, width, height, radius }) {
    const { zoom } = this;
    return { x: x * zoom + this.x, y: y * zoom + this.y, width: width * zoom, height: height * zoom, radius };
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.fitted = false;
    this.#onChange();
  }

  /**
   * @param {number} factor
   * @param {Point} still The screen point that stays where it is.
   */
  zoomBy(factor, still = this.centre) {
    const [x, y] = this.toPlane(still);
    this.zoom = clamp(this.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    this.pan(still[0] - x * this.zoom - this.x, still[1] - y * this.zoom - this.y);
  }

  /**
   * @param {Box | null} bounds
   * @param {number} zoom The most that it may be.
   */
  fit(bounds, zoom = this.framing.zoom) {
    const { top, bottom, side } = this.framing;
    const across = bounds ? (this.width - 2 * side) / bounds.width : 1;
    const down = bounds ? (this.height - top - bottom) / bounds.height : 1;
    this.zoom = clamp(Math.min(across, down), LEAST_ZOOM, zoom);
    this.x = Math.round(this.centre[0] - (bounds?.x ?? 0) * this.zoom);
    this.y = Math.round(this.centre[1] - (bounds?.y ?? 0) * this.zoom);
    this.fitted = true;
    this.#onChange();
  }

  /**
   * Whether the box is in view, and clear of the tool bar.
   * @param {Box} box
   */
  shows(box) {
    return this.#shiftTo(box, 0.6).every((shift) => !shift);
  }

  /**
   * Whether the box is on the canvas at all, margins aside.
   * @param {Box} box
   */
  holds(box) {
    return this.#shiftTo(box, 0).every((shift) => !shift);
  }

  /**
   * Pans just enough to show the box.
   * @param {Box} box
   */
  reveal(box) {
    if (!this.shows(box)) this.pan(...this.#shiftTo(box, 1));
  }

  /** @type {(box: Box, share: number) => Point} How far the box is from lying within this share of the margins. */
  #shiftTo(box, share) {
    const { x, y, width, height } = this.toScreen(box);
    const [top, bottom, side] = [this.framing.top * share, this.framing.bottom * share, this.framing.side * share];
    return [
      clamp(x, side + width / 2, this.width - side - width / 2) - x,
      clamp(y, top + height / 2, this.height - bottom - height / 2) - y,
    ];
  }
}
