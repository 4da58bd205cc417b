/** The shapes that the canvas shares with Python (`scene.py`, `spotlight.py` and `edits/`). This module has no code. */

/**
 * @typedef {[number, number]} Point
 * @typedef {[tail: string, kind: string, head: string]} Link
 * @typedef {{ x: number, y: number, width: number, height: number, radius: number, scale?: number }} Box
 *   `x` and `y` are the centre, and `scale` is how much it has been magnified.
 * @typedef {"variable" | "indicator" | "square"} NodeKind
 * @typedef {"treatment" | "outcome" | "given" | "selected" | "conditioned" | "latent"} Role
 * @typedef {"select" | "arrow" | "arc" | "condition" | NodeKind} Tool
 * @typedef {Box & { name: string, kind: NodeKind, lines: string[], roles: Role[], population?: number, note?: string }} SceneNode
 * @typedef {{ link: Link, bend: Point[], path?: string, cut?: boolean, bent?: boolean, swapped?: boolean, note?: string }} SceneLink
 * @typedef {{ nodes: SceneNode[], links: SceneLink[], description: string }} Scene
 * @typedef {{ nodes: Map<string, SceneNode>, links: Map<string, SceneLink> }} Picture Links are filed by `linkKey`.
 * @typedef {{ node?: string, link?: string }} Item A node by its name, or a link by its key.
 */

/**
 * @typedef {object} Spotlight
 * @property {string[]} [nodes]
 * @property {Link[]} [links]
 * @property {string[] | null} [given]
 * @property {Link[]} [cut]
 * @property {Link[]} [ghosts]
 * @property {boolean} [only_ghosts]
 * @property {[string, string][]} [badges]
 * @property {string} [caption]
 */

/**
 * @typedef {{ kind: "add_variable" | "add_indicator" | "add_population", name: string, position: Point, links: Link[] }} AddNode
 * @typedef {AddNode
 *   | { kind: "rename", name: string, to: string }
 *   | { kind: "delete", nodes: string[], links: Link[] }
 *   | { kind: "move", positions: Record<string, Point> }
 *   | { kind: "connect" | "reverse", link: Link }
 *   | { kind: "bend", link: Link, bend: Point[] | null }
 *   | { kind: "set_role", name: string, role: Role, on: boolean }
 *   | { kind: "tidy" }} Edit
 */

/**
 * @typedef {object} Host What the page does for the canvas.
 * @property {(edit: Edit, options: { merge?: string }) => Promise<void>} edit Resolves once the scene has caught up.
 * @property {(patch: Record<string, object>) => void} setView
 * @property {() => void} undo
 * @property {() => void} redo
 * @property {(name: string) => void} pick
 */

export {};
