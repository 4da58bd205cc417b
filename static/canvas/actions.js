/** Every command, once. The keys, the toolbars and the help are all made from this table. */

import { roleEdit } from "static/canvas/folding.js";
import { linkKey } from "static/canvas/picture.js";

/** @import { Canvas } from "static/canvas/canvas.js" */
/** @import { IconName } from "static/canvas/icons.js" */
/** @import { DrawnKind, Edit, Link, Role, Tool } from "static/canvas/types.js" */

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} [meaning] Says more, in tooltips and the help.
 * @property {"tools" | "selection" | "view" | "history"} group
 * @property {string[]} keys As `keys.js` writes them. The first is the one that is shown.
 * @property {IconName} [icon]
 * @property {boolean} [keysOnly] It has no button.
 * @property {(canvas: Canvas) => boolean} [available]
 * @property {(canvas: Canvas) => boolean} [pressed]
 * @property {(canvas: Canvas) => void} run
 */

const FEW_NODES = 12;
const ZOOM_STEP = 1.25;

/** @type {(canvas: Canvas) => boolean} */
const unlocked = ({ board }) => !board.locked;

/** @type {(canvas: Canvas) => boolean} */
const isLarge = ({ board }) =>
  board.picture.nodes.size > FEW_NODES || [...board.picture.nodes.values()].some(({ members }) => members);

/** @type {(name: Tool, key: string, label: string, meaning: string) => Action} */
const tool = (name, key, label, meaning) => ({
  label,
  meaning,
  group: "tools",
  keys: [key],
  icon: name,
  available: name === "select" || name === "condition" ? undefined : unlocked,
  pressed: ({ board }) => board.tool === name,
  run: ({ board }) => board.useTool(name),
});

/** @type {(name: Role, key: string, label: string, meaning: string, kinds?: DrawnKind[]) => Action} */
function role(name, key, label, meaning, kinds = /** @type {DrawnKind[]} */ (["variable", "group"])) {
  const fitting = (/** @type {Canvas} */ { board }) => board.selectedNodes.filter((node) => kinds.includes(node.kind));
  const pressed = (/** @type {Canvas} */ canvas) => fitting(canvas).every((node) => node.roles.includes(name));
  return {
    label,
    meaning,
    group: "selection",
    keys: [key],
    available: (canvas) => fitting(canvas).length > 0 && (name === "conditioned" || unlocked(canvas)),
    pressed,
    run(canvas) {
      const on = !pressed(canvas);
      canvas.board.send(fitting(canvas).map((node) => roleEdit(node, name, on)));
    },
  };
}

/** @type {(canvas: Canvas) => Link[]} */
const reversible = ({ board }) =>
  board.selectedLinks
    .map(({ link }) => link)
    .filter(([tail, kind]) => kind === "->" && board.picture.nodes.get(tail)?.kind !== "square");

/** @type {(canvas: Canvas) => Edit[]} */
const unbent = ({ board }) =>
  board.selectedLinks.flatMap(({ link, bend, bent }) => {
    if (link[1] === "->") return bend.length ? [{ kind: "bend", link, bend: [] }] : [];
    return bent ? [/** @type {Edit} */ ({ kind: "bend", link, bend: null })] : [];
  });

/** @type {(canvas: Canvas) => string[]} */
const groupable = ({ board }) =>
  board.selectedNodes.filter(({ kind }) => kind === "variable" || kind === "group").map(({ name }) => name);

/** @type {(canvas: Canvas) => string[]} */
const folded = ({ board }) => board.selectedNodes.filter(({ members }) => members).map(({ name }) => name);

/**
 * Folds or unfolds groups, and keeps them selected.
 * @type {(canvas: Canvas, groups: string[], on: boolean) => Promise<void>}
 */
async function fold({ board, drawing }, groups, on) {
  const shown = on ? groups : groups.flatMap((name) => board.picture.nodes.get(name)?.members ?? []);
  await board.send(groups.map((name) => ({ kind: "fold", name, on })));
  board.select(shown.map((node) => ({ node })));
  drawing.focus({ node: shown[0] });
}

/** @type {(canvas: Canvas) => void} */
const openVariables = ({ host }) => host.setView({ OpenDialog: { dialog: "variables" } });

/** @type {Action[]} */
export const ACTIONS = [
  tool("select", "v", "Pointer", "Select, move and connect"),
  tool("variable", "n", "Variable", "Add a variable"),
  tool("arrow", "a", "Arrow", "Draw an arrow from a cause to its effect"),
  tool("arc", "b", "Arc", "Draw a bidirected arc, for a hidden common cause"),
  tool("indicator", "s", "Selection", "Add a sampling indicator, for who gets into the sample"),
  tool("square", "d", "Difference", "Add a population that differs from the target"),
  tool("condition", "k", "Condition", "Condition on variables by clicking them"),

  role("treatment", "t", "Treatment", "Make it a treatment"),
  role("outcome", "o", "Outcome", "Make it an outcome"),
  role("given", "w", "Within levels", "Ask the question within levels of it"),
  role("selected", "i", "Selected only", "Ask only about those whom the indicator selects", ["indicator"]),
  role("conditioned", "c", "Conditioned", "Condition on it, to see which paths open or close", [
    "variable",
    "group",
    "indicator",
  ]),
  role("latent", "l", "Latent", "Make it latent, so that it can’t be measured"),
  {
    label: "Reverse",
    meaning: "Reverse the arrow",
    group: "selection",
    keys: ["r"],
    available: (canvas) => unlocked(canvas) && reversible(canvas).length > 0,
    run(canvas) {
      const links = reversible(canvas);
      const turned = links.map(([tail, kind, head]) => ({ link: linkKey([head, kind, tail]) }));
      canvas.board.send([{ kind: "reverse", links }]);
      canvas.board.select(turned);
    },
  },
  {
    label: "Unbend",
    meaning: "Straighten the arrow, or give the arc its usual curve",
    group: "selection",
    keys: ["u"],
    available: (canvas) => unlocked(canvas) && unbent(canvas).length > 0,
    run: (canvas) => canvas.board.send(unbent(canvas)),
  },
  {
    label: "Group",
    meaning: "Fold the variables into one node",
    group: "selection",
    keys: ["Mod+g"],
    available: (canvas) => unlocked(canvas) && groupable(canvas).length > 1,
    run: (canvas) => canvas.naming.group(groupable(canvas)),
  },
  {
    label: "Unfold",
    meaning: "Show the group’s members",
    group: "selection",
    keys: ["x"],
    available: (canvas) => folded(canvas).length > 0,
    run: (canvas) => fold(canvas, folded(canvas), false),
  },
  {
    label: "Fold",
    meaning: "Fold its group into one node",
    group: "selection",
    keys: ["x"],
    available: (canvas) => !folded(canvas).length && canvas.board.selectedOpenGroups.length > 0,
    run: (canvas) =>
      fold(
        canvas,
        canvas.board.selectedOpenGroups.map(({ name }) => name),
        true,
      ),
  },
  {
    label: "Ungroup",
    meaning: "Dissolve the group, or take the variable out of it",
    group: "selection",
    keys: ["Mod+Shift+g"],
    available: (canvas) => unlocked(canvas) && folded(canvas).length + canvas.board.selectedOpenGroups.length > 0,
    run: ({ board }) => board.send([{ kind: "ungroup", names: [...board.selection.nodes] }]),
  },
  {
    label: "Time, symbol and label",
    group: "selection",
    keys: ["e"],
    icon: "table",
    available: (canvas) => unlocked(canvas) && canvas.board.selectedNodes.some(({ kind }) => kind !== "square"),
    run: openVariables,
  },
  {
    label: "Rename",
    group: "selection",
    keys: ["F2"],
    icon: "rename",
    available: (canvas) => unlocked(canvas) && canvas.board.selectedNodes.length === 1,
    run: ({ board, naming }) => naming.rename(board.selectedNodes[0]),
  },
  {
    label: "Delete",
    group: "selection",
    keys: ["Delete", "Backspace"],
    icon: "delete",
    available: (canvas) => unlocked(canvas) && canvas.board.selected.length > 0,
    run: ({ board }) =>
      board.send([
        { kind: "delete", nodes: [...board.selection.nodes], links: board.selectedLinks.map(({ link }) => link) },
      ]),
  },
  {
    label: "Select all",
    group: "selection",
    keys: ["Mod+a"],
    keysOnly: true,
    run({ board, drawing }) {
      drawing.focus(null);
      board.select([...board.picture.nodes.keys()].map((node) => ({ node })));
    },
  },

  { label: "Undo", group: "history", keys: ["Mod+z"], run: ({ host }) => host.undo() },
  { label: "Redo", group: "history", keys: ["Mod+Shift+z", "Mod+y"], run: ({ host }) => host.redo() },

  {
    label: "Find a variable",
    group: "view",
    keys: ["/"],
    icon: "find",
    available: isLarge,
    run: ({ finder }) => finder.open(),
  },
  {
    label: "Times, symbols and labels",
    group: "view",
    keys: ["e"],
    icon: "table",
    available: (canvas) => unlocked(canvas) && isLarge(canvas),
    run: openVariables,
  },
  { label: "Zoom out", group: "view", keys: ["-"], icon: "minus", run: ({ camera }) => camera.zoomBy(1 / ZOOM_STEP) },
  { label: "Actual size", group: "view", keys: ["0"], run: ({ camera }) => camera.zoomBy(1 / camera.zoom) },
  { label: "Zoom in", group: "view", keys: ["+", "="], icon: "plus", run: ({ camera }) => camera.zoomBy(ZOOM_STEP) },
  { label: "Fit to view", group: "view", keys: ["f"], icon: "fit", run: (canvas) => canvas.fit() },
  {
    label: "Tidy the layout",
    group: "view",
    keys: ["g"],
    icon: "tidy",
    available: unlocked,
    run: (canvas) => canvas.board.send([{ kind: "tidy" }]).then(() => canvas.fit()),
  },
  { label: "Keys and gestures", group: "view", keys: ["?"], icon: "help", run: ({ help }) => help.showModal() },
];

/** @type {(action: Action, canvas: Canvas) => boolean} */
export const isAvailable = (action, canvas) => action.available?.(canvas) ?? true;

/** @param {string} key */
export function keyName(key) {
  const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
  return key.replace("Mod", modifier).replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
}
