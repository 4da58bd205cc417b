// The view for a frame in another page. It stores nothing, and has a Python only while the reader is using it.
import { Canvas } from "static/canvas/canvas.js";
import { readEmbedFragment } from "static/embed/code.js";
import { frameDiagram, overflows } from "static/embed/framing.js";
import { harmless } from "static/embed/harmless.js";
import { VariableList } from "static/embed/variables.js";
import { offerWhole } from "static/embed/verdict.js";
import { connect } from "static/session/connection.js";
import { LinkError, toFragment } from "static/session/links.js";
import { addFonts } from "static/shell/fonts.js";
import { collectGarbage } from "static/site/collector.js";
import { PythonNotice } from "static/site/notice.js";
import { pythonDial } from "static/site/python.js";

/** @import { Fields, Update } from "static/session/protocol.js" */

const SKELETON = `
<main><div data-part="canvas"></div></main>
<p class="embed-hint">Click a variable to condition on it.</p>
<div class="embed-line">
  <span data-part="legend"></span>
  <a class="button" target="_blank" rel="noopener">Open in the editor</a>
</div>
<aside data-part="verdict" aria-label="Verdict" aria-live="polite" tabindex="0"></aside>`;
const UNFINISHED = ":empty, :has([data-verdict=working], [data-adjustment=working])";

/** @param {HTMLElement} parent @param {any} options `socket_url` for a server, or else `python`. */
export async function mountEmbed(parent, options) {
  const root = Object.assign(document.createElement("div"), { className: "editor embed", innerHTML: SKELETON });
  const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (root.querySelector(`[data-part=${name}]`));
  const opener = /** @type {HTMLAnchorElement} */ (root.querySelector("a"));
  const notice = new PythonNotice();
  parent.append(root);
  root.append(notice.element);
  addFonts(options.font_urls);
  addEventListener("hashchange", () => location.reload());
  // The wheel scrolls the page around the frame. Pinching still zooms.
  root.addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), true);

  /** @type {{ edit: Fields, done: () => void }[]} */
  const pending = [];
  /** @type {ReturnType<typeof connect> | undefined} */
  let line;
  /** @type {ReturnType<typeof pythonDial> | undefined} */
  let dial;
  let [study, online] = ["", false];
  const nothing = () => {};
  const canvas = new Canvas(part("canvas"), { edit, setView: nothing, undo: nothing, redo: nothing, pick: nothing });
  canvas.setMode("locked", true);
  const variables = new VariableList(canvas);
  part("canvas").after(variables.element);

  // Once the reader has taken over, the view is theirs. Until then it follows the frame, which a slide may yet hide.
  let touched = false;
  const arrange = () => touched || frameDiagram(canvas, root, part("verdict"));
  for (const type of ["pointerup", "keydown"]) root.addEventListener(type, () => (touched = true), true);
  new ResizeObserver(arrange).observe(root);
  document.fonts.addEventListener("loadingdone", arrange);

  /** @param {Fields} edit @returns {Promise<void>} */
  function edit(edit) {
    wake();
    root.querySelector(".embed-hint")?.remove();
    root.toggleAttribute("data-overtaken", true);
    requestAnimationFrame(() => variables.update()); // By then the canvas shows the edit.
    if (online) line?.send({ kind: "apply", number: 1, edit });
    return new Promise((done) => pending.push({ edit, done }));
  }

  function wake() {
    if (line) return;
    if (options.python) dial ??= pythonDial({ ...options.python, embedded: true }, (...state) => notice.show(...state));
    line = connect({ ...options, dial }, { onUpdate: hear, onLost: () => (online = false) });
  }

  /** A Python takes over 100 MB, so a reader mustn't leave one behind in each embed of a page.
   * @param {boolean} visible */
  function follow(visible) {
    if (visible && (pending.length || part("verdict").matches(UNFINISHED))) wake();
    if (visible || !line) return;
    line.close();
    [line, online] = [undefined, false];
    collectGarbage();
  }

  /** @param {Update} update */
  function hear({ start, receipts = [], frame = {} }) {
    if (start) {
      online = true;
      line?.send({ kind: "open", number: 0, study, view: { Embedded: { on: true } } });
      for (const { edit } of pending) line?.send({ kind: "apply", number: 1, edit });
    }
    show(frame);
    for (const receipt of receipts) {
      if (receipt.study) keep(receipt.study);
      if (receipt.number) pending.shift()?.done();
      else if (receipt.refusal) fail(receipt.refusal.text);
    }
    root.toggleAttribute("data-overtaken", pending.length > 0);
    requestAnimationFrame(() => variables.update()); // An edit may have been declined.
  }

  /** @param {Fields} frame */
  function show({ scene, verdict, legend }) {
    const first = !canvas.board.picture.nodes.size;
    if (verdict !== undefined) {
      part("verdict").replaceChildren(harmless(verdict));
      offerWhole(part("verdict"), root);
      if (root.dataset.room === "ample" && overflows(part("verdict"))) root.dataset.room = "tight";
    }
    if (legend !== undefined) part("legend").replaceChildren(harmless(legend));
    if (scene) canvas.show(scene);
    if (scene && first) canvas.reset();
    if (canvas.board.tool !== "condition") canvas.board.useTool("condition");
    variables.update();
    arrange();
  }

  /** @param {string} text */
  async function keep(text) {
    study = text;
    const fragment = await toFragment(text);
    if (study === text) opener.href = new URL(`.${fragment}`, location.href).href;
  }

  /** @param {string} text */
  function fail(text) {
    const message = Object.assign(document.createElement("p"), { className: "card bad", textContent: text });
    part("verdict").replaceChildren(message);
  }

  try {
    const embedded = await readEmbedFragment(location.hash);
    keep(embedded.study);
    if (embedded.frame) show(embedded.frame);
    if (options.python) new IntersectionObserver((seen) => follow(Boolean(seen.at(-1)?.isIntersecting))).observe(root);
    else if (!embedded.frame) wake();
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    fail(error.message);
    for (const offer of root.querySelectorAll(".embed-hint, .embed-line")) offer.remove();
  }
}
