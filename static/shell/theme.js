// Light or dark: as the system has it, until the user chooses.

const KEY = "causal-canvas.theme";

/**
 * @param {HTMLElement} root
 * @param {() => void} onChange
 * @returns {() => void} Switches to the other theme.
 */
export function mountTheme(root, onChange) {
  root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  withStorage((storage) => {
    root.dataset.theme = storage.getItem(KEY) ?? root.dataset.theme;
  });
  return () => {
    const theme = root.dataset.theme === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    withStorage((storage) => storage.setItem(KEY, theme));
    onChange();
  };
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // The status line reports blocked storage. The theme then lasts for this visit.
  }
}
