/** Which of the browser's studies this tab has open, and the ways of opening another. */

import { fits, TOO_LARGE } from "static/session/protocol.js";
import { memo, Store } from "static/session/store.js";
import { newEntry, Work } from "static/session/work.js";

/**
 * @typedef {import("static/session/exchange.js").Exchange} Exchange
 * @typedef {import("static/session/protocol.js").Notice} Notice
 * @typedef {import("static/session/store.js").Entry} Entry
 * @typedef {import("static/session/store.js").Step} Step
 */

const BLANK = '{"nodes": []}';
const FORKED = "This study was also changed in another tab. Both versions are kept in your studies.";

export class Desk {
  store = new Store();
  /** @type {import("static/session/protocol.js").Start | null} */
  start = null;
  #exchange;
  #options;
  /** @type {Map<Step, () => void>} */
  #awaited = new Map();

  /**
   * @param {Exchange} exchange
   * @param {{ served: boolean, onNotice(notice: Notice): void, onChange(): void }} options
   */
  constructor(exchange, options) {
    this.#exchange = exchange;
    this.#options = options;
    addEventListener("beforeunload", (event) => this.store.losesEdits && event.preventDefault());
    addEventListener("pagehide", () => this.#remember());
    document.addEventListener("visibilitychange", () => this.#remember());
  }

  get work() {
    return this.#exchange.work;
  }

  /** A notebook can hold several editors, each with a place of its own. */
  get #tab() {
    return memo("sessionStorage", this.#options.served ? "tab" : `tab:${this.start?.source ?? ""}`);
  }

  /** After a reload: what this tab had open, unless the server's file has changed. In a new tab: the latest work. */
  resume() {
    const source = this.start?.source;
    const tab = this.#tab.get();
    const own = tab && (!source || tab.source === source) ? this.store.get(tab.id) : null;
    const latest = source ? null : this.store.get(memo("localStorage", "latest").get());
    const entry = own ?? latest ?? this.store.all().find((entry) => !source || entry.source === source);
    if (entry) this.openEntry(entry, () => this.startAfresh());
    else this.startAfresh();
  }

  startAfresh() {
    const { study = BLANK, source } = this.start ?? {};
    this.#open(study, (text) => this.#shelve(text, source));
  }

  openBlank() {
    this.openText(BLANK);
  }

  /** Opens a study beside the user's others.
   * @param {string} study @param {(opened: boolean) => void} [onDone] */
  openText(study, onDone) {
    const accept = (/** @type {string} */ text) => {
      onDone?.(true);
      return this.#shelve(text);
    };
    this.#open(study, accept, () => {
      onDone?.(false);
      if (!this.work) this.resume();
    });
  }

  /** @param {Entry} entry @param {() => void} [onRefused] */
  openEntry(entry, onRefused) {
    this.#open(entry.study, (study) => ({ ...entry, study }), onRefused);
  }

  /** Resolves once the page shows the step's outcome, whether it was taken or declined.
   * @param {Step} step @returns {Promise<void>} */
  take(step) {
    return new Promise((resolve) => {
      this.#awaited.set(step, resolve);
      if (this.allows(step)) this.work?.add(step);
      this.changed();
    });
  }

  /** Resolves the steps that are no longer pending. */
  release() {
    const pending = new Set(this.work?.pending);
    for (const [step, resolve] of this.#awaited) if (!pending.has(step) && this.#awaited.delete(step)) resolve();
  }

  /** Tells the user if something is too large to send.
   * @param {unknown} order */
  allows(order) {
    if (fits(order)) return true;
    this.#options.onNotice({ text: TOO_LARGE, error: true });
    return false;
  }

  /** Brings the status up to date, after a change to the store. */
  changed() {
    this.#options.onChange();
  }

  /** @param {string} study @param {(study: string) => Entry} toEntry @param {() => void} [refuse] */
  #open(study, toEntry, refuse) {
    if (!this.allows(study)) return refuse?.();
    this.#exchange.opening = { study, view: {}, accept: (text) => this.#workOn(toEntry(text)), refuse };
    this.changed();
  }

  /** Opening the same link or example twice makes one entry, unless the first has been edited.
   * @param {string} study @param {string} [source] */
  #shelve(study, source) {
    const same = this.store.all().find((entry) => entry.untouched && entry.study === study && entry.source === source);
    const entry = same ?? newEntry(study, { source, untouched: true });
    this.store.put(entry);
    return entry;
  }

  /** @param {Entry} entry */
  #workOn(entry) {
    const work = new Work(this.store, entry, this.#tab.get()?.history, () => {
      this.#remember(work);
      this.#options.onNotice({ text: FORKED });
    });
    this.#remember(work);
    return work;
  }

  #remember(work = this.work) {
    if (!work) return;
    const place = { id: work.entry.id, source: this.start?.source };
    this.#tab.set(place); // On its own first, in case the history doesn't fit.
    this.#tab.set({ ...place, history: work.history });
    memo("localStorage", "latest").set(place.id);
  }
}
