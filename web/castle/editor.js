// The castle editor: joins its parts, and gives them their keys.

import { get } from "../api.js";
import { arrow, chord, h } from "../dom.js";
import { button, iconButton } from "../shell/controls.js";
import { showHint, showStatus } from "../shell/status.js";
import { around, contains, square } from "../stage/boxes.js";
import { capital } from "../words.js";
import { costsPanel } from "./costs.js";
import { palettePanel } from "./palette.js";
import { CastlePicture } from "./picture.js";
import { selectionOf, sizeOf } from "./plan.js";
import { saving } from "./saving.js";
import { Session } from "./session.js";
import { stepsPanel } from "./steps.js";
import { timeline } from "./timeline.js";
import { setMirror, stackChooser, toolOptions, toolRail, TOOLS } from "./toolbar.js";
import { tileAt, Tools } from "./tools.js";

/** @import { Finding, Host, View } from "../types.js" */
/** @import { Tool } from "./tools.js" */
/** @import { Tile } from "./types.js" */

/** @type {(host: Host) => Promise<View>} */
export async function openCastle(host) {
  const { stage, file } = host;
  const [catalogue, state] = await Promise.all([get("castle/catalogue"), get("castle", { file: file.path })]);
  const session = new Session(file.path, catalogue, state, host.closed);
  const tools = new Tools(stage, session);
  const picture = new CastlePicture(stage, session, tools);
  const player = timeline(session, host.closed);
  const { save, saveAs, discard } = saving(host, session);
  const undo = iconButton("undo", "Undo", () => session.undo(), "Ctrl+Z");
  const redo = iconButton("redo", "Redo", () => session.redo(), "Ctrl+Y");
  const discardButton = iconButton("trash", "Discard changes", discard);

  session.on(["castle"], () => {
    const { can_undo, can_redo, unsaved, findings } = session.state;
    [undo.disabled, redo.disabled, discardButton.disabled] = [!can_undo, !can_redo, !unsaved];
    host.setUnsaved(unsaved);
    host.showFindings(findings);
    stage.describe();
  });
  session.on(["castle", "step", "selection"], () => stage.redraw());
  tools.onChange(() => (stage.canvas.style.cursor = TOOLS[tools.tool].cursor));

  /** @type {Record<string, () => unknown>} */
  const keys = {
    ...Object.fromEntries(
      Object.entries(TOOLS).map(([tool, { key }]) => [key, () => tools.set({ tool: /** @type {Tool} */ (tool) })]),
    ),
    i: () => (tools.cursor ? tools.takeFrom(tools.cursor) : tools.set({ tool: "pick" })),
    m: () => setMirror(tools),
    p: player.togglePlay,
    ",": () => player.goTo(session.step - 1),
    ".": () => player.goTo(session.step + 1),
    escape: () => tools.escape(),
    delete: () => tools.deleteSelection(),
    backspace: () => tools.deleteSelection(),
    "ctrl+a": () => {
      tools.set({ tool: "select" });
      session.select(session.plan.within(square(0, 0, catalogue.side)));
    },
    "ctrl+c": () => tools.copy(),
    "ctrl+v": () => tools.paste(),
    "ctrl+z": () => session.undo(),
    "ctrl+y": () => session.redo(),
    "ctrl+shift+z": () => session.redo(),
    "ctrl+s": save,
    "ctrl+shift+s": saveAs,
  };

  return {
    isLive: true,
    foldsAbout: true,
    scene: {
      bounds: square(0, 0, catalogue.side),
      closest: 64,
      draw: (pen) => {
        picture.draw(pen);
        const refusal = tools.preview?.refusal;
        showHint(refusal ? capital(refusal.message) : TOOLS[tools.tool].hint, Boolean(refusal));
      },
      describe: (point) => describe(session, tileAt(point)),
      hover: (point) => tools.hover(point && tileAt(point)),
      press: (point, event) => tools.press(point, event),
      click: (point) => tools.pickFromStack(tileAt(point)),
    },
    options: [toolOptions(session, tools)],
    overlay: [toolRail(tools), stackChooser(session, tools)],
    below: player.parts,
    actions: [
      undo,
      redo,
      discardButton,
      h("span", { class: "divider" }),
      button("Save", save, "primary"),
      button("Save as…", saveAs),
    ],
    left: [palettePanel(catalogue, tools, stage.canvas)],
    right: [stepsPanel(session, tools, stage), costsPanel(session)],
    locate: (finding) => locate(host, session, tools, finding),
    pictureQuery: () => ({ step: session.step < session.state.steps.length ? session.step : undefined }),
    key: (event) => {
      if (!Object.hasOwn(keys, chord(event)))
        return event.target === stage.canvas && steer(host, session, tools, event);
      keys[chord(event)]();
      return true;
    },
    start: () => {
      tools.set({});
      session.announce("castle", "step", "selection");
    },
  };
}

/**
 * The arrow keys and Enter, which do what the pointer does. Says whether it took the key.
 * @type {(host: Host, session: Session, tools: Tools, event: KeyboardEvent) => boolean}
 */
function steer({ stage }, session, tools, event) {
  const by = arrow(event)?.map((part) => part * (event.shiftKey ? 5 : 1));
  if (tools.tool === "hand" || event.altKey) return false;
  if (event.key === "Enter") tools.enter(event);
  else if (!by) return false;
  else if (sizeOf(session.selection) && !tools.isMidGesture) tools.nudge(by);
  else {
    const from = tools.cursor ?? tileAt(stage.centre);
    const tile = /** @type {Tile} */ (
      from.map((at, axis) => Math.max(0, Math.min(session.plan.side - 1, at + by[axis])))
    );
    tools.hover(tile);
    stage.keepInView(square(...tile));
    showStatus(...describe(session, tile));
  }
  return true;
}

/** @type {(session: Session, tile: Tile) => [string, string]} */
function describe({ plan }, tile) {
  if (!plan.holds(tile)) return ["", ""];
  const piece = plan.pieceAt(tile);
  const name =
    piece && (contains(piece.box, { x: tile[0], y: tile[1] }) ? piece.item.name : `yard of the ${piece.item.name}`);
  const markers = plan.markersAt(tile).map((index) => `${capital(plan.kindOf(plan.markers[index]).name)} marker`);
  return [
    `x ${tile[0]}  y ${tile[1]}`,
    [...(name ? [`${capital(name)}, step ${piece.step}`] : []), ...markers].join(" · ") || "Free",
  ];
}

/** @type {(host: Host, session: Session, tools: Tools, finding: Finding) => (() => void) | undefined} */
function locate({ stage }, session, tools, { x, y, step }) {
  const hasTile = typeof x === "number" && typeof y === "number";
  if (!hasTile && !session.state.steps[step - 1]) return undefined;
  return () => {
    const { plan } = session;
    const pieces = plan.pieces.filter((piece) => piece.step === step && (!hasTile || contains(piece.box, { x, y })));
    const selection =
      pieces.length || !hasTile ? selectionOf(pieces) : (plan.stackAt([x, y])[0]?.selection ?? selectionOf([]));
    const boxes = [...plan.boxesOf(selection), ...(hasTile ? [square(x, y)] : [])];
    if (!pieces.length && !hasTile) session.goTo(step);
    if (tools.tool !== "hand") tools.set({ tool: "select" });
    session.select(selection);
    if (boxes.length) stage.reveal(around(boxes), 36);
  };
}
