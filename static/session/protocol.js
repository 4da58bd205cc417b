/** What the page and Python say to each other. A study travels, and is stored, as the text of its file. */

import { MAX_MESSAGE_BYTES, MAX_STUDY_BYTES } from "static/generated/rules.js";

/** @import * as Python from "static/generated/types.js" */

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {Python.Notice & { until?: AbortSignal, action?: { label: string, run: () => void, until?: AbortSignal } }} Notice
 * @typedef {Python.Receipt} Receipt
 * @typedef {Python.Start} Start
 * @typedef {Python.Update} Update
 */

export const SIZE_LIMIT = `${MAX_STUDY_BYTES / 1e6} MB`;
export const TOO_LARGE = `That is too large. The limit is ${SIZE_LIMIT}.`;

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

/** @param {Blob} file @returns {Promise<string>} */
export function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });
}
