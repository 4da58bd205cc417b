// Says that Python is starting, or that it can't.
import { html } from "static/canvas/dom.js";

const FAILED = "Python can’t start in this browser, so nothing can be worked out.";
const ADVICE =
  location.protocol === "file:"
    ? "This page was opened as a file. Put its whole folder on a web server, and open it from there."
    : "Check your connection and reload, or try another browser.";

export class PythonNotice {
  element = html("div", { class: "python-notice", role: "status" });
  #saveAll;

  /** @param {() => void} [saveAll] */
  constructor(saveAll) {
    this.#saveAll = saveAll;
  }

  /** @param {import("static/site/python.js").PythonState} state */
  show(state, cause = "") {
    const { element } = this;
    element.dataset.python = state;
    element.replaceChildren();
    if (state === "starting") element.append(written("p", "working", "Starting Python…"));
    if (state !== "failed") return;
    element.append(written("h2", "", FAILED), written("p", "", ADVICE));
    if (this.#saveAll) {
      const save = written("button", "button primary", "Download my studies");
      save.onclick = this.#saveAll;
      element.append(written("p", "", "Your studies are safe, and any Causal Canvas opens the file."), save);
    }
    element.append(written("p", "muted", cause));
  }
}

/** @param {"p" | "h2" | "button"} tag @param {string} className @param {string} textContent */
function written(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}
