/** The page's side of the work: what is open, what is saved, and what the server has yet to hear. */

import { Files } from "static/files/files.js";
import { archive, restoreArchive } from "static/session/archive.js";
import { connect } from "static/session/connection.js";
import { Desk } from "static/session/desk.js";
import { Exchange } from "static/session/exchange.js";
import { mountLibrary } from "static/session/library.js";
import { fromFragment, holdsStudy, LinkError, toFragment } from "static/session/links.js";
import { Persistence } from "static/session/persistence.js";
import { addToSet } from "static/session/problem-sets.js";

/**
 * @typedef {import("static/session/protocol.js").Fields} Fields
 * @typedef {import("static/session/protocol.js").Notice} Notice
 * @typedef {import("static/session/protocol.js").Update} Update
 *
 * @typedef {object} Status
 * @property {"connecting" | "online" | "offline"} connection
 * @property {import("static/session/store.js").StorageState} storage
 * @property {boolean} atRisk The study holds the user's work, and the browser hasn't promised to keep it.
 * @property {number} pending
 * @property {boolean} unseen The regions around the canvas still show the study before.
 * @property {boolean} behind The canvas shows an edit that the other regions will show within milliseconds.
 * @property {boolean} textBehind The Text view lacks a step that was taken outside it.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 *
 * @typedef {object} Listeners
 * @property {(changed: Fields) => void} onFrame
 * @property {() => void} onOpened Another study is now showing. Called after its first frame.
 * @property {() => void} onBlank A new study is to be shown, ahead of its first frame.
 * @property {(effect: any) => void} onEffect
 * @property {(status: Status) => void} onStatus
 * @property {(notice: Notice) => void} onNotice
 *
 * @typedef {ReturnType<typeof openSession>} Session
 */

const LONG_LINK = 20_000;
const LONG_LINK_ADVICE = "This link is so long that mail and chat programs may cut it. The study file is safer.";
const THIS_MACHINE = ["127.0.0.1", "localhost", "[::1]"];

/** @param {any} model @param {Listeners} listeners */
export function openSession(model, { onFrame, onOpened, onBlank, onEffect, onStatus, onNotice }) {
  const served = Boolean(model.socket_url || model.dial);
  const reachable = served && !THIS_MACHINE.includes(location.hostname);
  const address = model.site_url || (!reachable && model.share_url) || location.origin + location.pathname;
  /** @type {Status["connection"]} */
  let connection = "connecting";
  let reported = "";
  let behind = false;
  /** @type {Fields} Parts of the drawing that came while the page was showing a newer study. */
  let withheld = {};
  /** @type {unknown} */
  let announced = null;
  /** Withdraws a notice's Undo, which would take back a later step than the one that it speaks of. */
  let untilChanged = new AbortController();
  /** Withdraws a notice of what an edit did. */
  let untilUndone = new AbortController();
  const persistence = new Persistence(advance);
  const line = connect(model, { onUpdate: hear, onLost });
  const exchange = new Exchange(line.send, () => desk.startAfresh());
  const desk = new Desk(exchange, { served, onNotice, onChange: advance });
  const files = new Files(line.send, onNotice, (study) => Boolean(desk.store.get(study)));

  function advance() {
    exchange.advance();
    files.follow(exchange.online && !exchange.isOpening ? exchange.work : null);
    desk.release();
    const { shown: work, pending } = exchange;
    if (work && work !== exchange.work && work !== announced) {
      announced = work;
      onBlank();
    }
    if (work?.edited) persistence.ask();
    const status = {
      connection,
      storage: desk.store.state,
      atRisk: persistence.granted === false && Boolean(work && !work.entry.untouched),
      pending,
      unseen: work !== exchange.work,
      behind,
      textBehind: !!work?.pending.some((step) => !("edit" in step && step.edit.kind === "set_text")),
      canUndo: !!work?.canUndo,
      canRedo: !!work?.canRedo,
    };
    if (JSON.stringify(status) === reported) return;
    reported = JSON.stringify(status);
    onStatus(status);
  }

  function onLost() {
    connection = "offline";
    exchange.reset(false);
    advance();
  }

  /** @param {Update} update */
  function hear({
    start,
    receipts = [],
    frame,
    effects = [],
    edits = [],
    notices = [],
    taken = [],
    view,
    forget_view,
    ahead,
  }) {
    if (ahead || receipts.length) behind = Boolean(ahead);
    if (start) {
      connection = "online";
      exchange.reset(true);
      if (desk.start) desk.followOtherTabs();
      else begin(start);
    }
    const before = exchange.work?.study;
    exchange.settle(receipts);
    if (exchange.work?.study !== before) {
      untilChanged.abort();
      untilChanged = new AbortController();
    }
    if (view) desk.followView(view);
    for (const piece of taken) files.hear(piece);
    if (forget_view) exchange.view = {};
    try {
      draw(frame);
      for (const { refusal } of receipts) if (refusal) onNotice(refusal);
      // After several edits, one notice may speak of some that the undo leaves standing.
      const [next, ...later] = exchange.work?.pending ?? [];
      const undoing = receipts.length === 1 && next && "travel" in next && next.travel === "undo" && !later.length;
      for (const notice of notices) {
        if (notice.undoable && !notice.error && undoing) continue;
        onNotice(
          notice.undoable && desk.work?.canUndo
            ? { ...notice, until: untilUndone.signal, action: { label: "Undo", run: undo, until: untilChanged.signal } }
            : notice,
        );
      }
      effects.forEach(perform);
      for (const edit of edits) desk.take({ edit });
    } finally {
      advance();
    }
  }

  /** @param {Fields | undefined} frame */
  function draw(frame) {
    const parts = Object.assign(withheld, frame);
    if (exchange.shown !== exchange.work) return;
    withheld = {};
    if (Object.keys(parts).length) onFrame(parts);
    if (exchange.work !== announced) onOpened();
    announced = exchange.work;
  }

  /** @param {import("static/session/protocol.js").Start} start */
  async function begin(start) {
    desk.start = start;
    if (start.problem) onNotice({ text: start.problem, error: true });
    if (!(served && (await followLink())) && !exchange.isOpening) desk.resume();
  }

  /** The fragment is then dropped, so that a reload keeps the reader's edits. */
  async function followLink() {
    const fragment = location.hash;
    if (!holdsStudy(fragment)) return false;
    const drop = () =>
      location.hash === fragment && history.replaceState(null, "", location.pathname + location.search);
    try {
      desk.openText(await fromFragment(fragment), drop);
      return true;
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      drop();
      onNotice({ text: error.message, error: true });
      return false;
    }
  }

  /** @param {Fields} effect */
  function perform(effect) {
    if (effect.kind === "add_to_set") return addToSet(desk, /** @type {any} */ (effect), exchange.isOpening);
    if (effect.kind !== "open_study") return onEffect(effect);
    desk.openText(
      JSON.stringify(effect.study),
      (opened) => opened && effect.notice && onNotice({ text: effect.notice }),
    );
  }

  function undo() {
    if (!desk.work?.canUndo) return;
    untilUndone.abort();
    untilUndone = new AbortController();
    desk.take({ travel: "undo" });
  }

  /** The open study's file, with all edits. */
  function current() {
    return JSON.parse(desk.work ? desk.whole(desk.work.entry) : '{"nodes": []}');
  }

  if (served) addEventListener("hashchange", () => desk.start && followLink());
  queueMicrotask(advance);

  return {
    /** Consecutive edits with one `merge` key are one undo step. Resolves after the frame that shows the edit.
     * @param {Fields} edit @param {{ merge?: string }} [options] */
    edit: (edit, { merge } = {}) => desk.take({ edit, merge }),
    undo,
    redo: () => void (desk.work?.canRedo && desk.take({ travel: "redo" })),
    /** @param {Fields} request */
    request(request) {
      if (request.kind === "open_text" && restoreArchive(request, desk, onNotice)) return;
      if (!exchange.online)
        onNotice({ text: "That needs the server. Try again once you are back online.", error: true });
      else if (desk.allows(request)) exchange.ask(request);
      advance();
    },
    /** A `draft` is saved with the study.
     * @param {Fields} patch @param {{ draft?: boolean }} [options] */
    setView(patch, { draft } = {}) {
      if (!desk.allows(patch)) return;
      exchange.look(patch);
      if (draft) desk.keepDrafts(patch);
    },
    /** Resolves once the page shows all that has been sent so far. */
    caughtUp() {
      const drawn = exchange.redraw();
      advance();
      return drawn;
    },
    files,
    /** The machine that Python runs on, unless it is this one. */
    otherMachine: () =>
      model.dial || THIS_MACHINE.includes(location.hostname) ? "" : location.host || "another machine",
    isOffline: () => connection === "offline",
    /** @param {Fields} study */
    openStudy: (study) => desk.openText(JSON.stringify(study)),
    saveAll: () => onEffect(archive(desk)),
    newStudy: () => desk.openBlank(),
    current,
    /** @param {Fields} study */
    async link(study = current()) {
      const link = address + (await toFragment(JSON.stringify(study)));
      if (link.length > LONG_LINK) onNotice({ text: LONG_LINK_ADVICE });
      return link;
    },
    /** Whether links lead to this machine, where nobody else can follow them. */
    linksAreLocal: () => THIS_MACHINE.includes(new URL(address).hostname),
    /** @param {HTMLElement} element */
    mountLibrary: (element) => mountLibrary(element, desk, { onEffect, onNotice }),
  };
}
