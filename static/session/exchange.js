/** Sends the open study's steps to the server in order, and settles them as their receipts arrive. */

/**
 * @typedef {import("static/session/protocol.js").Fields} Fields
 * @typedef {import("static/session/protocol.js").Receipt} Receipt
 * @typedef {import("static/session/work.js").Work} Work
 *
 * @typedef {object} Opening A study that is to be shown, once the server has read it.
 * @property {string | null} study Null for the one that is open.
 * @property {Fields} view
 * @property {Work} [work] If the page shows it already, as it can a blank study. It then takes the user's steps.
 * @property {(study: string) => Work} accept
 * @property {(opened: boolean) => void} onDone Called after the frame that follows.
 */

const MOST_IN_FLIGHT = 32;

export class Exchange {
  /** The study that the server has, or is given on connecting.
   * @type {Work | null} */
  work = null;
  /** @type {Opening[]} */
  #openings = [];
  /** @type {Fields} */
  view = {};
  online = false;
  #send;
  #onRefused;
  #number = 0;
  /** Whether the server has been given this study on this connection. */
  #handedOver = false;
  /** An order that replaces the server's study is in flight. It travels alone. */
  #replacing = false;
  /** What to do with the receipt of each order in flight.
   * @type {Map<number, (receipt: Receipt) => void>} */
  #inFlight = new Map();
  /** Orders without a number, each waiting for the steps that the user made before it.
   * @type {{ order: Fields, after: object | undefined }[]} */
  #followers = [];
  /** @type {(() => void)[]} Those who wait for the study to be drawn afresh. */
  #redraws = [];

  /** @param {(order: Fields) => void} send @param {() => void} onRefused If the server can't read the open study. */
  constructor(send, onRefused) {
    this.#send = send;
    this.#onRefused = onRefused;
  }

  /** What the user has done, and the server hasn't yet acknowledged. */
  get pending() {
    const queues = [this.work, ...this.#openings.map(({ work }) => work)].map((work) => work?.pending.length ?? 0);
    return queues.reduce((sum, length) => sum + length, this.#openings.length);
  }

  /** The study that the user sees. */
  get shown() {
    return this.#openings.findLast(({ work }) => work)?.work ?? this.work;
  }

  get isOpening() {
    return this.#openings.length > 0;
  }

  /** It overtakes any other that the user hasn't yet seen.
   * @param {Opening} opening */
  open(opening) {
    this.#openings = [...this.#openings.filter(({ work }) => work), opening];
  }

  /** The open study's text has changed by other means than a step. It goes to the server ahead of the next. */
  replaceStudy() {
    this.#handedOver = false;
  }

  /** Hands the study and the view over again, once all steps are settled. Resolves after the frame that follows.
   * @returns {Promise<void>} */
  redraw() {
    return new Promise((resolve) => this.#redraws.push(resolve));
  }

  /** A new connection knows nothing, so all is handed over again.
   * @param {boolean} online */
  reset(online) {
    this.online = online;
    this.#handedOver = this.#replacing = false;
    this.#inFlight.clear();
    this.#followers = [];
  }

  /** @param {Fields} patch */
  look(patch) {
    Object.assign(this.#openings.at(-1)?.view ?? {}, patch);
    this.view = { ...this.view, ...patch };
    if (this.online) this.#send({ kind: "look", view: patch });
  }

  /** @param {Fields} request */
  ask(request) {
    this.#followers.push({ order: { kind: "ask", request }, after: this.work?.pending.at(-1) });
  }

  /** @param {Receipt[]} receipts */
  settle(receipts) {
    const { work } = this;
    const before = work?.pending.length;
    for (const receipt of receipts) {
      const settle = this.#inFlight.get(receipt.number);
      this.#inFlight.delete(receipt.number);
      settle?.(receipt);
    }
    if (work?.pending.length !== before) work?.save();
  }

  /** Sends all that can go now. */
  advance() {
    const { work } = this;
    const [opening] = this.#openings;
    if (!this.online || this.#replacing) return;
    if (opening && !work?.pending.length) this.#open(opening);
    else if (work && (!this.#handedOver || (this.#redraws.length && !work.pending.length))) this.#handOver(work);
    else if (work) this.#sendSteps(work);
  }

  /** @param {Opening} opening */
  #open(opening) {
    if (this.#handedOver) this.#sendFollowers([]);
    this.#replace(opening.study ?? this.work?.study ?? "", opening.view, ({ study }) => {
      this.#openings = this.#openings.filter((other) => other !== opening);
      queueMicrotask(() => opening.onDone(study !== undefined));
      if (study === undefined) return;
      this.view = opening.view;
      this.work = opening.accept(study);
      this.#handedOver = true;
    });
  }

  /** @param {Work} work */
  #handOver(work) {
    const sent = work.study;
    const served = work.pending.length ? 0 : this.#redraws.length;
    this.#replace(work.study, this.view, ({ study }) => {
      for (const resolve of this.#redraws.splice(0, served)) resolve();
      this.#handedOver = study !== undefined && work.study === sent;
      if (study !== undefined) return;
      this.work = null;
      this.#onRefused();
    });
  }

  /** @param {Work} work */
  #sendSteps(work) {
    while (this.#inFlight.size < MOST_IN_FLIGHT) {
      const unsent = work.pending.slice(this.#inFlight.size);
      this.#sendFollowers(unsent);
      const [step] = unsent;
      if (!step) return;
      if ("travel" in step) {
        if (this.#inFlight.size) return;
        return this.#replace(work.destination(step.travel), this.view, ({ study }) => work.settle(study));
      }
      this.#order({ kind: "apply", edit: step.edit }, ({ study, final }) => work.settle(study, final));
    }
  }

  /** @param {object[]} unsent */
  #sendFollowers(unsent) {
    while (this.#followers.length && !unsent.includes(this.#followers[0].after ?? {})) {
      this.#send(this.#followers[0].order);
      this.#followers.shift();
    }
  }

  /** @param {string} study @param {Fields} view @param {(receipt: Receipt) => void} settle */
  #replace(study, view, settle) {
    this.#replacing = true;
    this.#order({ kind: "open", study, view }, (receipt) => {
      this.#replacing = false;
      settle(receipt);
    });
  }

  /** @param {Fields} order @param {(receipt: Receipt) => void} settle */
  #order(order, settle) {
    this.#inFlight.set(++this.#number, settle);
    this.#send({ ...order, number: this.#number });
  }
}
