// Written by `python -m causal_canvas.generate`. Change the Python, and run that again.

export type AddIndicator = {
  kind: "add_indicator";
  name: string;
  position: [number, number] | null;
  links: Array<Link>;
};
export type AddPopulation = {
  kind: "add_population";
  name: string;
  position: [number, number] | null;
  links: Array<Link>;
};
export type AddToSet = {
  kind: "add_to_set";
  exercise: Record<string, any>;
  blank: Record<string, any>;
};
export type AddVariable = {
  kind: "add_variable";
  name: string;
  position: [number, number] | null;
  links: Array<Link>;
};
export type Apply = {
  kind: "apply";
  number: number;
  edit: any;
};
export type Ask = {
  kind: "ask";
  request: any;
};
export type Attach = {
  kind: "attach";
  number: number;
  card: string;
  name: string;
  size: number;
  offset: number;
  content: string;
  describe: boolean;
};
export type Bend = {
  kind: "bend";
  link: Link;
  bend: Array<[number, number]> | null;
};
export type CanvasEdit = AddVariable | AddIndicator | AddPopulation | Rename | Delete | Move | Connect | Reverse | Bend | Tidy | MakeGroup | Ungroup | Fold | ForEach | SetRole | SetLabel;
export type ChooseStudy = {
  kind: "choose_study";
  summary: string;
  choices: Array<DiagramChoice>;
};
export type Connect = {
  kind: "connect";
  link: Link;
};
export type Copy = {
  kind: "copy";
  text: string;
  notice: string;
};
export type Delete = {
  kind: "delete";
  nodes: Array<string>;
  links: Array<Link>;
};
export type Detach = {
  kind: "detach";
  card: string | null;
};
export type DiagramChoice = {
  label: string;
  description: string;
  picture: string;
  opening: OpenStudy | null;
};
export type Download = {
  kind: "download";
  filename: string;
  media_type: string;
  text: string;
  notice: string;
};
export type Effect = HoldsRows | AddToSet | Download | Copy | OpenStudy | ChooseStudy | OpenArchive;
export type Fold = {
  kind: "fold";
  name: string;
  on: boolean;
};
export type ForEach = {
  kind: "for_each";
  edit: Record<string, any>;
  names: Array<string>;
};
export type Gap = {
  caption: Array<string>;
  culprit?: boolean;
  meaning: string;
  tag: string;
};
export type HoldsRows = {
  kind: "holds_rows";
  filename: string;
};
export type Link = [tail: string, kind: "--" | "->" | "<->", head: string];
export type Look = {
  kind: "look";
  view: any;
};
export type MakeGroup = {
  kind: "make_group";
  name: string;
  members: Array<string>;
};
export type Move = {
  kind: "move";
  positions: Record<string, [number, number]>;
};
export type Notice = {
  text: string;
  error?: boolean;
  spotlight?: Spotlight;
  undoable?: boolean;
};
export type Open = {
  kind: "open";
  number: number;
  study: string;
  view: any;
};
export type OpenArchive = {
  kind: "open_archive";
  text: string;
  filename: string;
};
export type OpenGroup = {
  framed: boolean;
  members: Array<string>;
  name: string;
};
export type OpenStudy = {
  kind: "open_study";
  study: Record<string, any>;
  notice: string;
};
export type Order = Open | Apply | Look | Ask | Attach | Detach | Ping;
export type Ping = {
  kind: "ping";
};
export type Receipt = {
  number: number;
  study?: string;
  refusal?: Notice;
  side_effects?: string;
  final?: boolean;
};
export type Rename = {
  kind: "rename";
  name: string;
  to: string;
};
export type Reverse = {
  kind: "reverse";
  links: Array<Link>;
};
export type Role = "conditioned" | "given" | "held" | "latent" | "mediator" | "outcome" | "selected" | "treatment";
export type Scene = {
  description: string;
  groups?: Array<OpenGroup>;
  links: Array<SceneLink>;
  nodes: Array<SceneNode>;
};
export type SceneLink = {
  bend: Array<[number, number]>;
  bent?: boolean;
  cut?: boolean;
  link: Link;
  meaning?: string;
  note?: string;
  path?: string;
  share?: [number, number];
  side?: string;
  swapped?: boolean;
};
export type SceneNode = {
  gap?: Gap;
  height: number;
  kind: "group" | "indicator" | "square" | "variable";
  label?: string;
  lines: Array<string>;
  members?: Array<string>;
  name: string;
  note?: string;
  population?: number;
  radius: number;
  roles: Array<"conditioned" | "given" | "held" | "latent" | "mediator" | "outcome" | "selected" | "treatment">;
  some?: Array<["conditioned" | "given" | "held" | "latent" | "mediator" | "outcome" | "selected" | "treatment", number]>;
  symbol?: string;
  time?: number;
  width: number;
  witness?: boolean;
  x: number;
  y: number;
};
export type SetLabel = {
  kind: "set_label";
  name: string;
  label: string;
};
export type SetRole = {
  kind: "set_role";
  name: string;
  role: "conditioned" | "given" | "held" | "latent" | "mediator" | "outcome" | "selected" | "treatment";
  on: boolean;
};
export type Spotlight = {
  nodes?: Array<string>;
  links?: Array<Link>;
  given?: Array<string>;
  cut?: Array<Link>;
  ghosts?: Array<Link>;
  only_ghosts?: boolean;
  badges?: Array<[string, string]>;
  caption?: string;
};
export type Start = {
  study: string;
  source?: string;
  problem?: string;
};
export type Taken = {
  number: number;
  card: string;
  problem?: string;
  columns?: Array<string>;
  continuous?: Array<string>;
};
export type Tidy = {
  kind: "tidy";
};
export type Ungroup = {
  kind: "ungroup";
  names: Array<string>;
};
export type Update = {
  start?: Start;
  receipts?: Array<Receipt>;
  frame?: Record<string, any>;
  effects?: Array<HoldsRows | AddToSet | Download | Copy | OpenStudy | ChooseStudy | OpenArchive>;
  notices?: Array<Notice>;
  view?: Record<string, any>;
  edits?: Array<Record<string, any>>;
  taken?: Array<Taken>;
  forget_view?: boolean;
  ahead?: boolean;
};
