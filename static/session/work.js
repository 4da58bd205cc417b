/** The open study: its text, its history, and the steps that the server hasn't acknowledged. */

import { randomId } from "static/session/protocol.js";

/**
 * @typedef {import("static/session/store.js").Entry} Entry
 * @typedef {import("static/session/store.js").Step} Step
 * @typedef {import("static/session/store.js").Store} Store
 * @typedef {{ revision: string, undo: string[], redo: string[], merge?: string }} History
 */

const HISTORY_STEPS = 500;
const HISTORY_CHARACTERS = 20_000_000;
const ELSEWHERE = "another tab";

export class Work {
  /** The merge key of the latest edit.
   * @type {string | undefined} */
  #merge;
  /** Whether this tab has changed the study. */
  edited = false;

  /** @param {Store} store @param {Entry} entry @param {History | null} history @param {() => void} onForked */
  constructor(store, entry, history, onForked) {
    this.store = store;
    this.entry = entry;
    this.onForked = onForked;
    this.study = entry.study;
    this.pending = [...entry.pending];
    this.drafts = entry.drafts ?? {};
    this.lastFinal = entry.lastFinal;
    const fitting = history?.revision === entry.revision ? history : null;
    this.undo = [...(fitting?.undo ?? [])];
    this.redo = [...(fitting?.redo ?? [])];
    this.#merge = fitting?.merge;
  }

  get canUndo() {
    return this.#depths().undo > 0;
  }

  get canRedo() {
    return this.#depths().redo > 0;
  }

  /** Whether the study holds this very string, or would after a step of undo or redo.
   * @param {string} text */
  mentions(text) {
    const versions = [this.study, JSON.stringify(this.pending), ...this.undo, ...this.redo];
    return versions.some((version) => version.includes(JSON.stringify(text)));
  }

  /** @returns {History} */
  get history() {
    return { revision: this.entry.revision, undo: this.undo, redo: this.redo, merge: this.#merge };
  }

  /** The server can be at work on the step while it is being saved.
   * @param {Step} step @param {() => void} [send] */
  add(step, send) {
    this.pending.push(step);
    send?.();
    this.save();
  }

  /**
   * Ends the first pending step, which leads to `study`. The study and the queue are saved in one write, so an
   * edit is either in the one or in the other, and is applied exactly once.
   * @param {string} study
   * @param {boolean} final Undo can't go back past it.
   */
  settle(study = this.study, final = false) {
    const step = this.pending.shift();
    // Merged edits can end where they began, and undo must still get past them.
    if (!step || ("travel" in step ? !this[step.travel].length : study === this.study)) return;
    const merge = "merge" in step ? step.merge : undefined;
    if ("travel" in step) {
      this[step.travel].pop();
      this[step.travel === "undo" ? "redo" : "undo"].push(this.study);
    } else {
      if (merge === undefined || merge !== this.#merge) this.undo.push(this.study);
      this.undo = final ? [] : latest(this.undo, HISTORY_CHARACTERS);
      this.redo = [];
      if (final) this.lastFinal = randomId();
    }
    this.#merge = final ? undefined : merge;
    this.study = study;
  }

  /** @param {"undo" | "redo"} travel */
  destination(travel) {
    return this[travel].at(-1) ?? this.study;
  }

  /** Takes over what another tab has saved, as a step that can be undone unless it was final. Nothing may be pending.
   * @param {Entry} stored */
  follow(stored) {
    this.pending.push({ edit: {}, merge: ELSEWHERE });
    this.settle(stored.study, stored.lastFinal !== this.lastFinal);
    Object.assign(this, { entry: stored, drafts: stored.drafts ?? {}, lastFinal: stored.lastFinal, edited: false });
  }

  /** If another tab has changed this study meanwhile, this tab's version becomes a study of its own. */
  save() {
    const stored = this.store.get(this.entry.id);
    const forked = stored !== null && stored.revision !== this.entry.revision && !this.#agreesWith(stored);
    const id = forked ? randomId() : this.entry.id;
    const { study, pending } = this;
    this.entry = {
      id,
      revision: randomId(),
      study,
      pending: [...pending],
      changed: Date.now(),
      source: this.entry.source,
      drafts: this.drafts,
      lastFinal: this.lastFinal,
    };
    this.edited = true;
    this.store.put(this.entry);
    if (forked) this.onForked();
  }

  /** @param {Entry} stored */
  #agreesWith(stored) {
    return !stored.pending.length && (stored.study === this.entry.study || stored.study === this.study);
  }

  /** How far undo and redo will reach, once the pending steps are done. */
  #depths() {
    let [undo, redo] = [this.undo.length, this.redo.length];
    for (const step of this.pending) {
      if (!("travel" in step)) [undo, redo] = [undo + 1, 0];
      else if (step.travel === "undo") [undo, redo] = [undo - 1, redo + 1];
      else [undo, redo] = [undo + 1, redo - 1];
    }
    return { undo, redo };
  }
}

/** @param {string} study @param {Partial<Entry>} fields @returns {Entry} */
export function newEntry(study, fields) {
  return { study, pending: [], ...fields, id: randomId(), revision: randomId(), changed: Date.now() };
}

/** As much of a history as is worth keeping over a reload.
 * @param {History} history @param {number} characters @returns {History} */
export function shortened(history, characters) {
  return { ...history, undo: latest(history.undo, characters), redo: latest(history.redo, characters) };
}

/** The last texts that fit, and always the very last.
 * @param {string[]} texts @param {number} characters */
function latest(texts, characters) {
  let first = texts.length - 1;
  for (let left = characters; first > 0 && texts.length - first < HISTORY_STEPS; first--) {
    left -= texts[first].length;
    if (left < texts[first - 1].length) break;
  }
  return texts.slice(Math.max(first, 0));
}
