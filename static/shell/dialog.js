// The one modal dialog. It is open while the server gives it content.

/**
 * @param {HTMLDialogElement} dialog
 * @param {import("static/shell/actions.js").Session} session
 */
export function mountDialog(dialog, session) {
  const close = () => session.setView({ OpenDialog: {} });
  dialog.addEventListener("close", () => dialog.querySelector("#dialog-title") && close());
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());

  return {
    async refresh() {
      if (!dialog.querySelector("#dialog-title")) return dialog.close();
      if (!dialog.open) dialog.showModal();
      dialog.querySelector("[data-if-local]")?.toggleAttribute("hidden", !session.linksAreLocal());
      const library = dialog.querySelector("[data-library]:empty");
      if (library) session.mountLibrary(/** @type {HTMLElement} */ (library));
      for (const input of dialog.querySelectorAll("input[data-link]")) {
        const study = input.getAttribute("data-link");
        /** @type {HTMLInputElement} */ (input).value = await session.link(study ? JSON.parse(study) : undefined);
      }
    },
  };
}
