// Runs Python on Pyodide, as `webworker/main.py` or as `webworker/helper.py`. The first message says which.

/** @typedef {import("static/site/python.js").Settings} Settings */
/** @typedef {Awaited<ReturnType<typeof import("static/site/downloads.js").downloadPython>>} Downloads */

const PAGE_BYTES = 65_536;
const FOLDER = "/app";
const NOTHING = new Uint8Array();
/** The answer in hand goes first. */
const TIDY_AFTER_MS = 200;
const WORTH_COLLECTING_BYTES = 1e6;
const SIGINT = 2;
/** Time enough for the handler, which would otherwise be interrupted too. */
const SIGNAL_AGAIN_MS = 10;
/** What a job may add to the main worker's memory, which is never given back. */
const STAND_IN_BYTES = 1.6e7;
/** The limit is for searches. A job that is given rows may take this many times their size on top. */
const ROOM_FOR_ROWS = 6;
const LOOK_FOR_END_MS = 100;

/** @type {(message: unknown) => void} */
const post = (message) => self.postMessage(message);

/** @type {Promise<(message: any) => void> | undefined} */
let started;

self.onmessage = ({ data }) => {
  if (started) started.then((hear) => hear(data)).catch(crash);
  else started = start(data);
  started.catch(crash);
};
self.onunhandledrejection = (event) => crash(event.reason);

/** @param {unknown} error */
function crash(error) {
  post({ crashed: String(error) });
  self.close();
}

/** @param {{ role: "main" | "helper", settings: Settings, downloads: Downloads, base: string, again: boolean }} plan */
async function start({ role, settings, downloads, base, again }) {
  const at = (/** @type {string} */ path) => new URL(path, base).href;
  const loading = [loadPython(settings, downloads, at), import(at(settings.collector))];
  const [pyodide, { collectGarbage, handOver }] = await Promise.all(loading);
  pyodide._api.on_fatal = crash;
  pyodide.unpackArchive(await downloads.first.arrayBuffer(), "zip", { extractDir: FOLDER });
  const sys = pyodide.pyimport("sys");
  sys.path.append(FOLDER);
  const urls = Object.fromEntries(settings.later.flatMap(([path, names]) => names.map((name) => [name, at(path)])));
  const { LazyPackages, ImportedFiles } = pyodide.pyimport("causal_canvas.webworker.packages");
  const packages = LazyPackages(pyodide.toPy(urls), downloadNow);
  sys.meta_path.append(packages);
  const python = pyodide.pyimport(`causal_canvas.webworker.${role}`);
  const memory = new Memory(pyodide);
  // If it was a job that crashed the last main worker, it would crash this one too.
  const hurry = again ? undefined : hurrier(pyodide, memory);
  const hear =
    role === "main"
      ? asMain((page) => python.Main(page, packages, hurry, Boolean(settings.embedded)), handOver)
      : asHelper(pyodide, python, memory, settings);
  const imported = ImportedFiles(FOLDER);
  return (/** @type {any} */ message) => {
    hear(message);
    setTimeout(() => imported.discard() > WORTH_COLLECTING_BYTES && collectGarbage(), TIDY_AFTER_MS);
  };
}

/** @param {Settings} settings @param {Downloads} downloads @param {(path: string) => string} at */
async function loadPython(settings, { wasm, standard }, at) {
  // Pyodide has no option for files that are already here, so it is handed them where it would fetch them.
  /** @type {any} */
  const library = standard.arrayBuffer();
  self.fetch = async (url) =>
    Object.assign(new Response(), String(url) === at(settings.standard) && { arrayBuffer: () => library });
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const instance = WebAssembly.instantiate(wasm, imports);
    instance.catch(crash); // Pyodide would wait for ever.
    return { module: wasm, instance: await instance };
  };
  const [loader, glue] = await Promise.all([import(at(settings.loader)), import(at(settings.glue))]);
  const pyodide = await loader.loadPyodide({
    indexURL: new URL(".", at(settings.wasm)).href,
    stdLibURL: at(settings.standard),
    lockFileContents: settings.lock,
    createPyodideModule: glue.default,
  });
  (await library).transfer?.(0); // Frees it: Pyodide has made a copy.
  return pyodide;
}

/** Python takes a refusal to grow for a `MemoryError`, which ends the job with a message. */
class Memory {
  most = Infinity;

  /** @param {any} pyodide */
  constructor(pyodide) {
    const memory = this;
    const { grow } = WebAssembly.Memory.prototype;
    this.bytes = () => pyodide._module.HEAPU8.length;
    WebAssembly.Memory.prototype.grow = function (pages) {
      if (memory.bytes() + pages * PAGE_BYTES > memory.most) throw new RangeError("Too much memory");
      return grow.call(this, pages);
    };
  }
}

/** Python polls the first cell of its interrupt buffer, which needn't be shared memory if a clock fills it.
 * @param {any} pyodide @param {Memory} memory */
function hurrier(pyodide, memory) {
  let end = 0;
  function get() {
    if (performance.now() < end) return 0;
    end = performance.now() + SIGNAL_AGAIN_MS;
    return SIGINT;
  }
  const clock = Object.defineProperty({}, 0, { get, set() {} });
  return (/** @type {number} */ seconds) => {
    end = performance.now() + 1000 * seconds;
    memory.most = seconds ? memory.bytes() + STAND_IN_BYTES : Infinity;
    pyodide.setInterruptBuffer(seconds ? clock : undefined);
  };
}

/** @param {(page: object) => any} converse @param {typeof import("static/site/collector.js").handOver} handOver */
function asMain(converse, handOver) {
  const page = {
    say: (/** @type {string} */ text) => post({ text }),
    start: (/** @type {number} */ helper) => post({ helper }),
    order: (/** @type {number} */ helper, /** @type {any} */ order) => handOver(self, { helper, order: order.toJs() }),
    end: (/** @type {number} */ helper) => post({ helper, end: true }),
  };
  const main = converse(page);
  return (/** @type {any} */ { text, helper, report = NOTHING, megabytes = 0 }) =>
    text === undefined ? main.hear_helper(helper, report, megabytes) : main.hear_page(text);
}

/** @param {any} pyodide @param {any} python @param {Memory} memory @param {Settings} settings */
function asHelper(pyodide, python, memory, settings) {
  const report = (/** @type {any} */ sent) => post({ report: sent.toJs(), megabytes: memory.bytes() / 1e6 });
  const working = stopOnceEnded(pyodide);
  return (/** @type {any} */ { order = new Uint8Array() }) => {
    memory.most = settings.megabytes * 1e6 + ROOM_FOR_ROWS * order.length;
    working(() => python.obey(order, report, () => void order.buffer.transfer?.(0)));
  };
}

/** Chromium lets a busy worker run on for two seconds after it is ended, with its core and its memory, but refuses its
 * loads. Every search watches the clock, so that is where it tries to load a blob of its own, which needs no network.
 * @param {any} pyodide */
function stopOnceEnded(pyodide) {
  const [blob, now] = [URL.createObjectURL(new Blob(["."])), performance.now.bind(performance)];
  let [due, loaded] = [Infinity, false];
  performance.now = () => {
    if (now() > due) {
      due = now() + LOOK_FOR_END_MS;
      if (downloadNow(blob).length) loaded = true;
      else if (loaded) pyodide.setInterruptBuffer([SIGINT]);
    }
    return now();
  };
  return (/** @type {() => void} */ work) => {
    due = now() + LOOK_FOR_END_MS;
    work();
    due = Infinity;
  };
}

/** An import can't wait for a promise. @param {string} url */
function downloadNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return NOTHING;
  }
  return request.status === 200 ? new Uint8Array(request.response) : NOTHING;
}
