/** The open study's files of rows. Python holds them only while it is connected, so each connection gets them anew. */

import { clearOrphans, filesOf, shelve, unshelve } from "static/files/shelf.js";
import { PIECE_BYTES } from "static/generated/rules.js";
import { inBase64 } from "static/session/protocol.js";

/**
 * @typedef {import("static/files/shelf.js").Shelved} Shelved
 * @typedef {import("static/generated/types.js").Taken} Taken
 * @typedef {import("static/session/work.js").Work} Work
 */

const NOT_KEPT = "This browser won’t keep the file, so choose it again after a reload.";

export class Files {
  #send;
  #onNotice;
  /** @type {Work | null} */
  #work = null;
  #study = "";
  /** By card. @type {Map<string, Shelved>} */
  #files = new Map();
  /** Whether Python has this study, and so should have its files. */
  #live = false;
  /** The transfer under way for each card. A newer one, or a lost line, ends it.
   * @type {Map<string, { onTaken(taken: Taken | null): void }>} */
  #transfers = new Map();
  #numbers = 0;

  /** @param {(order: object) => void} send @param {(notice: import("static/session/protocol.js").Notice) => void} onNotice
   * @param {(study: string) => boolean} exists */
  constructor(send, onNotice, exists) {
    this.#send = send;
    this.#onNotice = onNotice;
    clearOrphans(exists);
  }

  /** @param {Work | null} work The study that Python has, or null while it has none or is being given another. */
  follow(work) {
    if (this.#live && work !== this.#work) {
      this.#live = false;
      for (const card of [...this.#transfers.keys()]) this.#cancel(card);
      if (this.#files.size) this.#send({ kind: "detach", card: null });
    }
    if (!work) return;
    const study = work.entry.id;
    if (study !== this.#study) {
      const forked = work === this.#work;
      this.#study = study;
      if (forked) for (const file of this.#files.values()) shelve(Object.assign(file, { study }));
      else this.#restore(work);
    }
    this.#work = work;
    if (!this.#live) {
      this.#live = true;
      for (const file of this.#files.values()) this.#transfer(file, false);
    }
  }

  /** Resolves to the file's columns, once Python has it.
   * @param {string} card @param {File} chosen */
  async add(card, chosen) {
    const files = this.#files;
    // A copy, since the browser can't read a file again once it has changed on the disk.
    const content = new Blob([await chosen.arrayBuffer()]);
    if (files !== this.#files) return null;
    const file = { study: this.#study, card, name: chosen.name, content };
    this.#files.set(card, file);
    shelve(file).then((kept) => kept || this.#onNotice({ text: NOT_KEPT }));
    return this.#live ? this.#transfer(file, true) : null;
  }

  /** @param {string} card */
  remove(card) {
    this.#cancel(card);
    this.#files.delete(card);
    unshelve(this.#study, card);
    this.#send({ kind: "detach", card });
  }

  /** @param {Taken} taken */
  hear(taken) {
    this.#transfers.get(taken.card)?.onTaken(taken);
  }

  /** The rows of a deleted card are kept only for as long as undo could bring it back.
   * @param {Work} work */
  async #restore(work) {
    const files = new Map();
    this.#files = files;
    for (const file of await filesOf(work.entry.id)) {
      if (this.#files !== files || files.has(file.card)) continue;
      if (!work.mentions(file.name)) {
        unshelve(file.study, file.card);
        continue;
      }
      files.set(file.card, file);
      if (this.#live) this.#transfer(file, false);
    }
  }

  /** @param {string} card */
  #cancel(card) {
    const transfer = this.#transfers.get(card);
    this.#transfers.delete(card);
    transfer?.onTaken(null);
  }

  /** One piece at a time, so that edits and their answers pass between them.
   * @param {Shelved} file @param {boolean} describe @returns {Promise<Taken | null>} */
  async #transfer({ card, name, content }, describe) {
    this.#cancel(card);
    const transfer = { onTaken: (/** @type {Taken | null} */ _) => {} };
    this.#transfers.set(card, transfer);
    for (let offset = 0; ; offset += PIECE_BYTES) {
      const piece = await inBase64(content.slice(offset, offset + PIECE_BYTES));
      if (this.#transfers.get(card) !== transfer) return null;
      const number = ++this.#numbers;
      /** @type {Taken | null} */
      const taken = await new Promise((resolve) => {
        transfer.onTaken = (reply) => (!reply || reply.number === number) && resolve(reply);
        this.#send({ kind: "attach", number, card, name, size: content.size, offset, content: piece, describe });
      });
      if (taken?.problem) this.#onNotice({ text: taken.problem, error: true });
      if (!taken || taken.problem) return null;
      if (offset + PIECE_BYTES >= content.size) return taken;
    }
  }
}
