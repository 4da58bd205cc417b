/**
 * What the page and the server say to each other. `app/causal_canvas/server/protocol.py` describes the other end.
 * A study travels, and is stored, as the text of its file.
 *
 * @typedef {Record<string, any>} Fields
 * @typedef {{ text: string, error?: boolean, spotlight?: any, action?: { label: string, run: () => void } }} Notice
 * @typedef {Notice & { undoable?: boolean }} ServerNotice
 * @typedef {{ number: number, study?: string, refusal?: ServerNotice }} Receipt
 * @typedef {{ study: string, source?: string, problem?: string }} Start
 *
 * @typedef {object} Update
 * @property {Start} [start]
 * @property {Receipt[]} [receipts]
 * @property {Fields} [frame]
 * @property {Fields[]} [effects]
 * @property {ServerNotice[]} [notices]
 * @property {boolean} [forget_view]
 * @property {boolean} [ahead]
 */

export const MAX_STUDY_BYTES = 5_000_000;
export const MAX_MESSAGE_BYTES = 2 * MAX_STUDY_BYTES + 100_000;
export const TOO_LARGE = "That is too large. The limit is 5 MB.";

/** Half of a surrogate pair, as a cut through an emoji leaves, isn't text that the server can read.
 * @param {unknown} order */
export function encode(order) {
  return JSON.stringify(order).replace(/\\(?:ud[89a-f]..|.)/g, (escaped) => (escaped.length > 2 ? "\ufffd" : escaped));
}

/** The server closes a connection that sends more, and the order would then be sent again for ever.
 * @param {unknown} order */
export function fits(order) {
  const text = JSON.stringify(order);
  const limit = MAX_MESSAGE_BYTES - 1000;
  return text.length * 3 < limit || new Blob([text]).size < limit;
}

/** `crypto.randomUUID` is missing on a classroom's plain HTTP. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
}
