// The editor's entry point: joins the session, the canvas and the regions that the server draws.
import { mountCanvas } from "static/canvas/canvas.js";
import { drawCharts } from "static/charts.js";
import { listenForRows } from "static/files/dropping.js";
import { openSession } from "static/session/session.js";
import { listenForActions } from "static/shell/actions.js";
import { mountClipboard } from "static/shell/clipboard.js";
import { mountDialog } from "static/shell/dialog.js";
import { downloadStudy, perform } from "static/shell/effects.js";
import { mountFilters } from "static/shell/filters.js";
import { addFonts } from "static/shell/fonts.js";
import { listenForImports } from "static/shell/imports.js";
import { buildLayout } from "static/shell/layout.js";
import { morph, releaseFields } from "static/shell/morph.js";
import { fitSlides } from "static/shell/slides.js";
import { followSpotlights } from "static/shell/spotlights.js";
import { mountStatus } from "static/shell/status.js";
import { mountTabs } from "static/shell/tabs.js";
import { mountTheme } from "static/shell/theme.js";
import { mountToasts } from "static/shell/toasts.js";
import { mountTooltip } from "static/shell/tooltip.js";

/** @param {{ model: any, el: HTMLElement }} component */
export function render({ model, el }) {
  mountEditor(model, el);
}

/** @param {any} model The component's params. With `dial`, it reaches Python by that. @param {HTMLElement} el */
export function mountEditor(model, el) {
  const { root, part } = buildLayout();
  el.classList.add("editor-room");
  el.append(root);
  addFonts(model.font_urls);
  mountTooltip(root, part("tooltip"));
  mountTabs(part("tabs"));
  const fitSlide = fitSlides(root);
  const filterAgain = mountFilters(root);
  const toast = mountToasts(part("toasts"));
  const toggleTheme = mountTheme(root, () => drawCharts(root));
  const clipboard = mountClipboard(toast);
  const saveFile = () => downloadStudy(session.current());
  const status = mountStatus(root, part("status"), saveFile);

  const canvas = mountCanvas(part("canvas"), {
    edit: (edit, options) => session.edit(edit, options),
    setView: (patch) => session.setView(patch),
    undo: () => session.undo(),
    redo: () => session.redo(),
    pick: (name) => actions.pick(name),
  });
  const spotlights = followSpotlights(root, canvas.spotlight, canvas.closeIn);

  const session = openSession(model, {
    onFrame({ scene, page, ...regions }) {
      const modeChanged = page && page.mode !== root.dataset.mode;
      if (page) {
        root.dataset.mode = page.mode;
        part("announcement").textContent = page.announcement;
        canvas.setLocked(page.locked);
        if (model.socket_url || model.dial)
          document.title = page.title ? `${page.title} · Causal Canvas` : "Causal Canvas";
      }
      if (scene) canvas.show(scene);
      for (const [name, html] of Object.entries(regions)) morph(part(name), html);
      if (modeChanged) canvas.reset();
      if ("dialog" in regions) dialog.refresh();
      canvas.setPicking(root.querySelector("[data-pick]") !== null);
      canvas.setBearing(root.querySelector("[data-bearing]")?.getAttribute("data-bearing") ?? null);
      filterAgain();
      spotlights.refresh();
      status.refresh();
      fitSlide();
      drawCharts(root);
    },
    onOpened() {
      releaseFields(root);
      canvas.reset();
      for (const panel of [root, ...root.querySelectorAll("aside")]) panel.scrollTop = 0;
    },
    onBlank() {
      root.dataset.mode = "edit";
      for (const title of root.querySelectorAll("input.title")) /** @type {HTMLInputElement} */ (title).value = "";
      dialog.close();
      canvas.setLocked(false);
      canvas.setPicking(false);
      canvas.show({ nodes: [], links: [], description: "" });
      canvas.reset();
    },
    onStatus: status.show,
    onEffect: (effect) => imports.perform(effect) || rows.perform(effect) || perform(effect, toast, clipboard.copy),
    onNotice(notice) {
      toast(notice);
      if (notice.spotlight) spotlights.flash(notice.spotlight);
    },
  });

  const dialog = mountDialog(/** @type {HTMLDialogElement} */ (part("dialog")), session);
  const rows = listenForRows(root, session, toast);
  const imports = listenForImports(root, session, toast, rows.takes);
  /** @type {Parameters<typeof listenForActions>[3]} */
  const commands = {
    new: () => session.newStudy(),
    open: imports.chooseFile,
    undo: () => session.undo(),
    redo: () => session.redo(),
    theme: toggleTheme,
    save: saveFile,
    close: dialog.close,
    choose_rows: rows.choose,
    forget_rows: rows.forget,
    copy_link: async (button) => clipboard.copy(await dialog.linkAt(button), button.dataset.copied ?? "Link copied."),
  };
  const actions = listenForActions(root, session, toast, commands, clipboard.reserve);
  return { root, saveAll: session.saveAll };
}
