/** The line to a Python that runs in this browser: one Web Worker for the conversation, and helpers for slow work. */

import { handOver } from "static/site/collector.js";
import { downloadPython } from "static/site/downloads.js";

/**
 * @typedef {import("static/session/connection.js").Dial} Dial
 * @typedef {"starting" | "ready" | "failed"} PythonState
 *
 * @typedef {object} Settings `site/build.py` writes them. Paths are relative to the page.
 * @property {string} worker
 * @property {string} collector
 * @property {string} loader
 * @property {string} glue
 * @property {string} wasm
 * @property {string} lock
 * @property {string} standard
 * @property {string} first
 * @property {[path: string, modules: string[]][]} later
 * @property {number} megabytes The most that a helper may use.
 * @property {boolean} [embedded] Whether it is one of many in a page.
 */

/** An ended helper takes about this long to give back its memory, which the next one then waits for. */
const ENDING_MS = 250;

/** A Python that crashes is started again, as a server would be. One that never spoke has failed for good.
 * @param {Settings} settings @param {(state: PythonState, cause?: string) => void} onState @returns {Dial} */
export function pythonDial(settings, onState) {
  const downloading = downloadPython(settings);
  let again = false;
  return (onText, onClosed) => {
    /** @type {Awaited<typeof downloading>} */
    let downloads;
    /** @type {string[]} What the page has said before there was a worker to hear it. */
    const unsent = [];
    /** @type {Map<number, Worker>} */
    const helpers = new Map();
    /** @type {Worker | null} */
    let main = null;
    let [spoken, closed] = [false, false];
    let endedBy = 0;

    /** @param {"main" | "helper"} role */
    function start(role) {
      const worker = new Worker(settings.worker, { type: "module", name: role });
      worker.postMessage({ role, settings, downloads, base: location.href, again });
      return worker;
    }

    /** @param {Worker} worker @param {(message: any) => void} hear */
    function listen(worker, hear) {
      worker.onmessage = ({ data }) => hear(data);
      worker.onerror = (event) => {
        event.preventDefault();
        hear({ crashed: event.message ?? "Its script can’t be loaded." });
      };
    }

    /** @param {any} message */
    function hearMain({ text, helper, order, end, crashed }) {
      const worker = helpers.get(helper);
      if (crashed !== undefined) return lose(crashed);
      if (text !== undefined) {
        if (!spoken) onState("ready");
        spoken = true;
        onText(text);
      } else if (end) endHelper(helper);
      else if (!order) setTimeout(startHelper, endedBy - performance.now(), helper);
      else if (worker) handOver(worker, { order });
    }

    /** @param {number} helper */
    function startHelper(helper) {
      if (closed) return;
      const worker = start("helper");
      helpers.set(helper, worker);
      listen(worker, ({ report, megabytes, crashed }) => {
        if (crashed !== undefined) endHelper(helper);
        main?.postMessage({ helper, report, megabytes });
      });
      worker.postMessage({});
    }

    /** @param {number} helper */
    function endHelper(helper) {
      helpers.get(helper)?.terminate();
      helpers.delete(helper);
      endedBy = performance.now() + ENDING_MS;
    }

    function close() {
      for (const worker of [main, ...helpers.values()]) worker?.terminate();
      main = null;
      closed = true;
    }

    /** @param {string} cause */
    function lose(cause) {
      close();
      again = true;
      if (spoken) onClosed();
      else onState("failed", cause);
    }

    /** @param {typeof downloads} downloaded */
    function begin(downloaded) {
      if (closed) return;
      downloads = downloaded;
      main = start("main");
      listen(main, hearMain);
      for (const text of unsent.splice(0)) main.postMessage({ text });
    }

    onState("starting");
    downloading.then(begin).catch((error) => lose(String(error)));
    return { send: (text) => void (main ? main.postMessage({ text }) : unsent.push(text)), close };
  };
}
