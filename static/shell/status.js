// Says whether the work is saved and the server is there, and withdraws answers that edits have overtaken.
import { setAttributes } from "static/canvas/dom.js";
import { closest } from "static/shell/events.js";

const OVERTAKEN_MILLISECONDS = 250;
const RISK =
  "This browser hasn’t promised to keep your studies. Safari clears them after seven days without a visit. " +
  "The file is yours to keep.";

/** @typedef {import("static/session/session.js").Status} Status */

/**
 * @param {HTMLElement} root
 * @param {HTMLElement} element
 * @param {() => void} saveFile
 */
export function mountStatus(root, element, saveFile) {
  const text = element.appendChild(document.createElement("span"));
  const save = element.appendChild(document.createElement("button"));
  Object.assign(save, { className: "button link", textContent: "Download the file", hidden: true, onclick: saveFile });
  /** @type {Partial<Status>} */
  let status = {};
  let timer = 0;

  // Text states the whole study, so typing in one that lacks an edit would undo that edit.
  root.addEventListener("beforeinput", (event) => {
    if (closest(event, "[data-text-behind] #study-text")) event.preventDefault();
  });

  function refresh() {
    const verdict = /** @type {HTMLElement | null} */ (root.querySelector("[data-verdict]"));
    const overtaken = root.hasAttribute("data-overtaken");
    const outdated = status.behind || overtaken;
    root.toggleAttribute("data-text-behind", overtaken && Boolean(status.textBehind || status.unseen));
    if (verdict) verdict.dataset.verdict = outdated ? "working" : verdict.dataset.answer;
    root.querySelector("#undo")?.toggleAttribute("disabled", !status.canUndo);
    root.querySelector("#redo")?.toggleAttribute("disabled", !status.canRedo);
  }

  /** @param {boolean} overtaken */
  function markOvertaken(overtaken) {
    root.toggleAttribute("data-overtaken", overtaken);
    refresh();
  }

  return {
    refresh,
    /** @param {Status} next */
    show(next) {
      status = next;
      Object.assign(root.dataset, { connection: next.connection, storage: next.storage, pending: next.pending });
      // The warning that the first edit brings waits for that edit's highlights, for the reason given below.
      const due = !next.pending || root.hasAttribute("data-at-risk");
      const atRisk = due && next.atRisk && next.storage === "saved" && next.connection === "online";
      const said = sentence({ ...next, atRisk });
      if (text.textContent !== said) text.textContent = said;
      root.toggleAttribute("data-at-risk", atRisk);
      root.toggleAttribute("data-unseen", next.unseen);
      setAttributes(element, { "data-tip": atRisk && RISK });
      save.toggleAttribute("hidden", next.storage === "saved" && next.connection !== "offline" && !atRisk);
      if (next.pending) timer ||= setTimeout(() => markOvertaken(true), OVERTAKEN_MILLISECONDS);
      else {
        clearTimeout(timer);
        timer = 0;
        markOvertaken(false);
      }
      // Any change while an edit is on its way, even to an attribute that a style only mentions, takes the screen's
      // next frame. The highlights then wait for the one after, which doubles their time.
      if (next.behind || root.hasAttribute("data-overtaken")) refresh();
    },
  };
}

/** @param {Status} status */
function sentence({ connection, storage, atRisk }) {
  const unsaved = storage === "saved" ? "" : `Not saved: this browser’s storage is ${storage}.`;
  if (connection === "offline") return `Offline, reconnecting. ${unsaved || "Your edits are kept."}`;
  if (unsaved || connection === "connecting") return unsaved || "Connecting…";
  return atRisk ? "Saved in this browser, which may clear it." : "Saved in this browser";
}
