// Draws the Bokeh charts that views ask for, with the BokehJS that Panel has already loaded.
// `data-chart` holds an empty plot, and `data-values` the properties to set on its named models.

/** @typedef {{ layout: string, sheet: HTMLElement, views?: any, values?: string }} Chart */

/** @type {Map<HTMLElement, Chart>} */
const charts = new Map();

/**
 * Brings every chart up to date with its element and the theme, and frees those that have left the page.
 * @param {HTMLElement} root
 */
export function drawCharts(root) {
  for (const [element, chart] of charts) {
    if (chart.views && !(element.isConnected && layoutOf(element) === chart.layout)) discard(element, chart);
  }
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-chart]"))) {
    const chart = charts.get(element);
    if (chart) fill(chart, element.dataset.values);
    else if (element.dataset.values) embed(element).then(() => drawCharts(root));
  }
}

/** @returns {any} */
const bokeh = () => Reflect.get(window, "Bokeh");

/** @param {HTMLElement} element */
const layoutOf = (element) => `${getComputedStyle(element).colorScheme} ${element.dataset.chart}`;

/** @param {HTMLElement} element */
async function embed(element) {
  /** @type {Chart} */
  const chart = { layout: layoutOf(element), sheet: element.appendChild(document.createElement("div")) };
  charts.set(element, chart);
  chart.views = await bokeh().embed.embed_item(themed(element.dataset.chart ?? "", chart.sheet), chart.sheet);
}

/**
 * @param {Chart} chart
 * @param {string | undefined} values
 */
function fill(chart, values) {
  if (!chart.views || !values || values === chart.values) return;
  chart.values = values;
  for (const [name, properties] of Object.entries(JSON.parse(values))) {
    documentOf(chart).get_model_by_name(name).setv(properties);
  }
}

/**
 * @param {HTMLElement} element
 * @param {Chart} chart
 */
function discard(element, chart) {
  const { documents } = bokeh();
  documents.splice(documents.indexOf(documentOf(chart)), 1);
  chart.views.clear();
  chart.sheet.remove();
  charts.delete(element);
}

/** @param {Chart} chart */
const documentOf = (chart) => chart.views.roots[0].model.document;

/**
 * The plot with each `var(--token)` resolved, since a canvas knows no CSS.
 * @param {string} item
 * @param {HTMLElement} probe
 */
function themed(item, probe) {
  return JSON.parse(item, (_, value) => {
    if (typeof value !== "string" || !value.startsWith("var(--")) return value;
    if (value === "var(--font)") return getComputedStyle(probe).fontFamily;
    probe.style.color = value;
    return getComputedStyle(probe).color;
  });
}
