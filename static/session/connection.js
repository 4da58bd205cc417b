/** The line to Python. It notices when it has gone dead, and reconnects for as long as the page is open. */

import { encode, randomId } from "static/session/protocol.js";

/**
 * @typedef {import("static/session/protocol.js").Update} Update
 * @typedef {{ send(text: string): void, close(): void }} Line
 * @typedef {(onText: (text: string) => void, onClosed: () => void) => Line} Dial
 */

const QUIET_MS = 4000;
const PATIENCE_MS = 20_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const LONGEST_HOLD_MS = 40;

/**
 * @param {any} model
 * @param {{ onUpdate(update: Update): void, onLost(): void }} listeners
 */
export function connect(model, { onUpdate, onLost }) {
  /** @type {Dial} */
  const dial = model.dial ?? (model.socket_url ? socketDial(model.socket_url) : panelDial(model));
  /** @type {Line | null} */
  let line = null;
  let retryMs = FIRST_RETRY_MS;
  let timer = 0;
  let probing = false;
  /** @type {Update[] | null} */
  let held = null;

  /** @param {() => void} action @param {number} delay */
  function next(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function open() {
    probing = true;
    const opened = dial(
      (text) => line === opened && hear(text),
      () => line === opened && drop(),
    );
    line = opened;
    awaitReply();
  }

  /** @param {string} text */
  function hear(text) {
    const update = JSON.parse(text);
    if (update.receipts) retryMs = FIRST_RETRY_MS;
    probing = false;
    if (model.socket_url) next(probe, QUIET_MS);
    if (held) held.push(update);
    else deliver(update);
  }

  /** What follows a scene that was sent ahead waits until that is painted. @param {Update} update */
  function deliver(update) {
    if (update.ahead && !held) {
      held = [];
      requestAnimationFrame(() => requestAnimationFrame(release));
      setTimeout(release, LONGEST_HOLD_MS); // A hidden page paints nothing.
    }
    onUpdate(update);
  }

  function release() {
    const updates = held ?? [];
    held = null;
    for (const update of updates) onUpdate(update);
  }

  function probe() {
    if (probing) return;
    if (!line) return open();
    probing = true;
    line.send(encode({ kind: "ping" }));
    awaitReply();
  }

  // A notebook's kernel answers only between cells, however long they run.
  function awaitReply() {
    if (model.socket_url) next(drop, PATIENCE_MS);
  }

  function drop() {
    release();
    line?.close();
    line = null;
    probing = false;
    // The spread keeps a whole class from returning in the same instant.
    next(open, retryMs * (0.5 + Math.random()));
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
    onLost();
  }

  if (model.socket_url) {
    addEventListener("offline", drop);
    addEventListener("online", probe);
    document.addEventListener("visibilitychange", probe);
  }
  /** For a line to this browser's own Python, which nothing reopens. */
  function close() {
    release();
    clearTimeout(timer);
    line?.close();
    line = null;
  }

  open();
  return { send: (/** @type {object} */ order) => line?.send(encode(order)), close };
}

/** @param {string} path @returns {Dial} */
function socketDial(path) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return (onText, onClosed) => {
    const socket = new WebSocket(url);
    socket.onmessage = (event) => onText(event.data);
    socket.onclose = onClosed;
    return socket;
  };
}

/** Panel sends each message to every view of a component, so each view signs its own.
 * @param {any} model @returns {Dial} */
function panelDial(model) {
  return (onText) => {
    const view = randomId();
    /** @param {{ view: string, text: string }} message */
    const listener = (message) => message.view === view && onText(message.text);
    let number = 0;
    /** @param {string} text */
    const send = (text) => model.send_msg({ view, number: number++, text });
    model.on("msg:custom", listener);
    send("");
    return { send, close: () => model.off("msg:custom", listener) };
  };
}
