// Draws the Bokeh charts that views put in `data-chart`, with the BokehJS that Panel has already loaded.

/** @typedef {{ key: string, clear: () => void }} Drawn */

/** @type {Map<HTMLElement, Drawn>} */
const drawn = new Map();
/** @type {WeakSet<HTMLElement>} */
const drawing = new WeakSet();

/**
 * Brings every chart up to date with its element and the theme. An element with an empty `data-chart` is waiting
 * for new values, and keeps its old drawing, which the stylesheet fades.
 * @param {HTMLElement} root
 */
export function drawCharts(root) {
  for (const [element, chart] of drawn) {
    if (element.isConnected && "chart" in element.dataset) continue;
    chart.clear();
    drawn.delete(element);
  }
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-chart]"))) {
    const item = element.dataset.chart;
    const key = `${getComputedStyle(element).colorScheme} ${item}`;
    if (item && drawn.get(element)?.key !== key && !drawing.has(element)) draw(root, element, item, key);
  }
}

/**
 * The new drawing goes over the old one before that is removed, so a live chart doesn't flicker.
 * @param {HTMLElement} root
 * @param {HTMLElement} element
 * @param {string} item
 * @param {string} key
 */
async function draw(root, element, item, key) {
  const { Bokeh } = /** @type {any} */ (window);
  const sheet = element.appendChild(document.createElement("div"));
  drawing.add(element);
  const views = await Bokeh.embed.embed_item(themed(item, sheet), sheet);
  const [view] = views.roots;
  const chartDocument = view.model.document;
  drawing.delete(element);
  drawn.get(element)?.clear();
  drawn.set(element, {
    key,
    clear() {
      views.clear();
      chartDocument.clear();
      Bokeh.documents.splice(Bokeh.documents.indexOf(chartDocument), 1);
      sheet.remove();
    },
  });
  drawCharts(root);
}

/**
 * The chart's JSON with each `var(--token)` resolved, since a canvas knows no CSS. Data columns, which may hold
 * users' names, are lists, and are left alone.
 * @param {string} item
 * @param {HTMLElement} probe
 */
function themed(item, probe) {
  return JSON.parse(item, function (key, value) {
    if (typeof value !== "string" || !value.startsWith("var(--") || Array.isArray(this) || key === "text") return value;
    if (value === "var(--font)") return getComputedStyle(probe).fontFamily;
    probe.style.color = value;
    return getComputedStyle(probe).color;
  });
}
