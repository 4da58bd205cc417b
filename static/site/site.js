// The static site's entry point: the same editor, with its Python in this browser.
import { mountEditor } from "static/editor.js";
import { collectGarbage } from "static/site/collector.js";
import { LastDrawing } from "static/site/last-drawing.js";
import { PythonNotice } from "static/site/notice.js";
import { pythonDial } from "static/site/python.js";
import { withRecording } from "static/site/recording.js";

/** Long enough for the first answers, which the chores would hold up. */
const CHORES_AFTER_MS = 1500;

/** @param {{ model: any, el: HTMLElement }} component */
export function render({ model, el }) {
  const notice = new PythonNotice(() => editor.saveAll());
  const python = pythonDial(model.python, (state, cause) => {
    notice.show(state, cause);
    if (state === "ready") for (const chore of [keepForOffline, collectGarbage]) setTimeout(chore, CHORES_AFTER_MS);
  });
  const dial = withRecording(JSON.parse(model.recording), new LastDrawing(model.python.first), python);
  const editor = mountEditor({ font_urls: model.font_urls, dial }, el);
  editor.root.append(notice.element);
}

/** Browsers allow it only over HTTPS, and not in every private window. The site then works online alone. */
function keepForOffline() {
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}
