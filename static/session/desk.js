/** Which of the browser's studies this tab has open, and the ways of opening another. */

import { fits, TOO_LARGE } from "static/session/protocol.js";
import { memo, Store } from "static/session/store.js";
import { newEntry, Work } from "static/session/work.js";

/**
 * @typedef {import("static/session/exchange.js").Exchange} Exchange
 * @typedef {import("static/session/protocol.js").Notice} Notice
 * @typedef {import("static/session/store.js").Entry} Entry
 * @typedef {import("static/session/store.js").Step} Step
 * @typedef {import("static/session/exchange.js").Opening["onDone"]} OnDone
 */

const BLANK = '{"nodes": []}';
const FORKED = "This study was also changed in another tab. Both versions are kept in your studies.";
const OVERTAKEN = "Another tab has since changed this study. This tab shows it as you left it here.";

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
    if (!entry) return this.startAfresh();
    // What the user made in this tab stays in it, even if another tab has since built on that.
    const overtaken = own && tab.edited && tab.edited.revision !== own.revision;
    this.openEntry(overtaken ? tab.edited : entry, (opened) => {
      if (!opened) this.startAfresh();
      else if (overtaken) this.#offerNewer(entry);
    });
  }

  startAfresh() {
    const { study = BLANK, source } = this.start ?? {};
    this.#open(study, (text) => this.#workOn(this.#shelve(text, source)));
  }

  /** @param {OnDone} [onDone] */
  openBlank(onDone) {
    this.openText(BLANK, onDone);
  }

  /** Opens a study beside the user's others.
   * @param {string} study @param {OnDone} [onDone] */
  openText(study, onDone) {
    const accept = (/** @type {string} */ text) => this.#workOn(this.#shelve(text));
    this.#open(study, accept, (opened) => {
      onDone?.(opened);
      if (!this.work) this.resume();
    });
  }

  /** @param {Entry} entry @param {OnDone} [onDone] */
  openEntry(entry, onDone) {
    const { work } = this;
    // The open study may have edits on their way, so it is sent as it is when its turn comes.
    if (work?.entry.revision === entry.revision) this.#open(null, () => work, onDone);
    else this.#open(entry.study, (study) => this.#workOn({ ...entry, study }), onDone);
  }

  /** Resolves once the page shows the step's outcome, whether it was taken or declined.
   * @param {Step} step @returns {Promise<void>} */
  take(step) {
    return new Promise((resolve) => {
      this.#awaited.set(step, resolve);
      if (this.allows(step)) this.work?.add(step, () => this.#exchange.advance());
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

  /** @param {string | null} study @param {(study: string) => Work} accept @param {OnDone} onDone */
  #open(study, accept, onDone = () => {}) {
    if (!this.allows(study)) return onDone(false);
    this.#exchange.opening = { study, view: {}, accept, onDone };
    this.changed();
  }

  /** @param {Entry} entry */
  #offerNewer(entry) {
    const run = () => this.openEntry(this.store.get(entry.id) ?? entry);
    this.#options.onNotice({ text: OVERTAKEN, action: { label: "Open that version", run } });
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
    const tab = this.#tab.get();
    const work = new Work(this.store, entry, tab?.history, () => {
      this.#remember(work);
      this.#options.onNotice({ text: FORKED });
    });
    work.edited = tab?.edited?.revision === entry.revision;
    this.#remember(work);
    return work;
  }

  #remember(work = this.work) {
    if (!work) return;
    const place = { id: work.entry.id, source: this.start?.source };
    this.#tab.set(place); // On its own first, in case the history doesn't fit.
    this.#tab.set({ ...place, history: work.history, edited: work.edited ? work.entry : null });
    memo("localStorage", "latest").set(place.id);
  }
}
