/** The study as it was showing when the page was last left: in this tab, and in any for the sake of a new one. */

import { memo } from "static/session/store.js";

/** @typedef {{ release: string, study: string, frame: Record<string, unknown> }} Drawing */

/** No answer is among them, nor the Text view, which may be behind what was typed in it. */
const REMEMBERED = ["scene", "page", "top", "lesson", "question", "cards", "strip", "legend"];
/** The user's studies share the browser's quota, and only their histories the tab's. */
const MOST_CHARACTERS = /** @type {const} */ ([
  ["sessionStorage", 1_000_000],
  ["localStorage", 100_000],
]);

export class LastDrawing {
  #release;
  #study = "";
  /** @type {Record<string, any>} */
  #frame = {};
  /** @type {Drawing | null | undefined} */
  #showing;

  /** @param {string} release Another's drawing may not suit this page. */
  constructor(release) {
    this.#release = release;
    addEventListener("pagehide", () => this.#store());
    document.addEventListener("visibilitychange", () => this.#store());
  }

  /** @param {string} study The whole text, so that no gesture is aimed at another version's diagram. */
  frameOf(study) {
    /** @type {(Drawing | null)[]} */
    const stored = MOST_CHARACTERS.map(([area]) => memo(area, "drawn").get());
    return stored.find((drawing) => drawing?.release === this.#release && drawing.study === study)?.frame;
  }

  /** An exercise, a slide and a derived graph have rules of their own.
   * @param {import("static/session/protocol.js").Update} update */
  follow({ frame, receipts = [], ahead }) {
    const parts = Object.assign(this.#frame, frame);
    this.#study = receipts.findLast((receipt) => receipt.study)?.study ?? this.#study;
    if (ahead || !parts.page) return;
    const kept = Object.fromEntries(REMEMBERED.map((name) => [name, parts[name]]));
    kept.page = { ...parts.page, announcement: "" };
    const editable = parts.page.mode === "edit" && !parts.page.locked;
    this.#showing = editable ? { release: this.#release, study: this.#study, frame: kept } : null;
  }

  #store() {
    if (this.#showing === undefined) return;
    const { length } = JSON.stringify(this.#showing);
    for (const [area, most] of MOST_CHARACTERS) memo(area, "drawn").set(length < most ? this.#showing : null);
  }
}
