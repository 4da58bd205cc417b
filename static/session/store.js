/** The user's studies in this browser. What the browser won't keep is held in memory, until the page closes. */

/**
 * @typedef {{ edit: Record<string, any>, merge?: string } | { travel: "undo" | "redo" }} Step
 *
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} revision Changes with every save, so that a tab can tell that another has written.
 * @property {string} study
 * @property {Step[]} pending Made by the user, and not yet in `study`.
 * @property {number} changed
 * @property {string} [source] The digest of the server's file that it came from.
 * @property {boolean} [untouched] As it was opened from an example, a link or a file.
 * @property {string} [lastFinal] Changes with every edit that can't be undone, so that no other tab undoes it.
 * @property {Record<string, any>} [drafts] View states that hold the user's work, such as a derivation by hand.
 *
 * @typedef {"saved" | "full" | "blocked"} StorageState
 */

const PREFIX = "causal-canvas:1:";
const STUDY = `${PREFIX}study:`;

export class Store {
  /** @type {Map<string, Entry>} */
  #unsaved = new Map();
  /** @type {StorageState} */
  #failure = "full";

  /** @returns {StorageState} */
  get state() {
    return this.#unsaved.size ? this.#failure : "saved";
  }

  /** Whether closing the page now would lose something that the user made. */
  get losesEdits() {
    return [...this.#unsaved.values()].some((entry) => !entry.untouched);
  }

  /** @param {string} id @returns {Entry | null} */
  get(id) {
    const entry = this.#unsaved.get(id) ?? read("localStorage", STUDY + id);
    const sound =
      entry?.id === id &&
      typeof entry.study === "string" &&
      Array.isArray(entry.pending) &&
      Number.isFinite(entry.changed);
    return sound ? entry : null;
  }

  /** The latest first. */
  all() {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const ids = keys.filter((key) => key.startsWith(STUDY)).map((key) => key.slice(STUDY.length));
    const entries = [...new Set([...ids, ...this.#unsaved.keys()])].flatMap((id) => this.get(id) ?? []);
    return entries.sort((one, other) => other.changed - one.changed);
  }

  /** @param {Entry} entry */
  put(entry) {
    this.#unsaved.set(entry.id, entry);
    this.#write(entry);
  }

  /** @param {string} id */
  remove(id) {
    this.#unsaved.delete(id);
    attempt(() => localStorage.removeItem(STUDY + id));
    for (const entry of this.#unsaved.values()) this.#write(entry);
  }

  /** @param {Entry} entry */
  #write(entry) {
    try {
      localStorage.setItem(STUDY + entry.id, JSON.stringify(entry));
      this.#unsaved.delete(entry.id);
    } catch (error) {
      this.#failure = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
    }
  }
}

/** A small value that is only a convenience: for this tab (`sessionStorage`) or for the browser.
 * @param {"localStorage" | "sessionStorage"} area @param {string} name */
export function memo(area, name) {
  return {
    get: () => read(area, PREFIX + name),
    set: (/** @type {unknown} */ value) => attempt(() => window[area].setItem(PREFIX + name, JSON.stringify(value))),
  };
}

/** @param {() => void} listener Called when another tab changes the studies.
 * @returns {() => void} Stops listening. */
export function onOtherTabs(listener) {
  const filtered = (/** @type {StorageEvent} */ event) => (event.key ?? STUDY).startsWith(STUDY) && listener();
  addEventListener("storage", filtered);
  return () => removeEventListener("storage", filtered);
}

/** @param {"localStorage" | "sessionStorage"} area @param {string} key */
function read(area, key) {
  return attempt(() => JSON.parse(window[area].getItem(key) ?? "null"));
}

/** Where storage is blocked, even naming it throws.
 * @template Value @param {() => Value} action @returns {Value | null} */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
