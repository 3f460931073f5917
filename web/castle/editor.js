// The castle editor: joins its parts, and gives them their keys.

import { get, newestOnly } from "../api.js";
import { arrow, chord, h } from "../dom.js";
import { button, iconButton } from "../shell/controls.js";
import { showHint, showStatus } from "../shell/status.js";
import { complain, toast } from "../shell/toast.js";
import { around, contains, square } from "../stage/boxes.js";
import { capital } from "../words.js";
import { costsPanel } from "./costs.js";
import { palettePanel } from "./palette.js";
import { CastlePicture } from "./picture.js";
import { selectionOf } from "./plan.js";
import { repairFile } from "./repair.js";
import { saving } from "./saving.js";
import { Session } from "./session.js";
import { Site } from "./site.js";
import { stepsPanel } from "./steps.js";
import { timeline } from "./timeline.js";
import { resizeBrush, setMirror, stackChooser, toolOptions, toolRail, TOOLS, TURNS } from "./toolbar.js";
import { tileAt, Tools } from "./tools.js";

/** @import { Finding, Host, View } from "../types.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Tool } from "./tools.js" */
/** @import { Tile } from "./types.js" */

/** The findings wait this long after an edit, so as not to hold up its picture or the next edit. */
const CHECK_DELAY_MS = 60;

/** @type {(host: Host) => Promise<View>} */
export async function openCastle(host) {
  const { stage, file } = host;
  const [catalogue, state] = await Promise.all([get("castle/catalogue"), get("castle", { file: file.path })]);
  const session = new Session(file.path, catalogue, state, host.closed);
  const tools = new Tools(stage, session);
  const site = new Site(host, session);
  const picture = new CastlePicture(stage, session, tools, site);
  const player = timeline(session, host.closed);
  const { save, saveAs, discard, withShown } = saving(host, session);
  const undo = iconButton("undo", "Undo", () => session.undo(), "Ctrl+Z");
  const redo = iconButton("redo", "Redo", () => session.redo(), "Ctrl+Y");
  const discardButton = iconButton("trash", "Discard changes", discard);

  /** The plan whose step numbers the findings on show have. */
  let checked = session.plan;
  const check = newestOnly(async (/** @type {Plan} */ plan) => {
    await new Promise((resolve) => setTimeout(resolve, CHECK_DELAY_MS));
    // A save that is under way can take the castle to another name.
    await session.settled;
    const isCurrent = () => plan === session.plan && !host.closed.aborted;
    const findings = isCurrent() && (await get("check", { file: file.path }));
    if (!isCurrent()) return;
    checked = plan;
    host.showFindings(findings);
  });
  let problem = "";
  session.on(["castle"], () => {
    const { can_undo, can_redo, unsaved, draft_problem } = session.state;
    [undo.disabled, redo.disabled, discardButton.disabled] = [!can_undo, !can_redo, !unsaved];
    host.changed(unsaved);
    if (session.plan === checked) host.showFindings(session.state.findings);
    else check(session.plan).catch(complain);
    if (unsaved && draft_problem && problem !== (problem = draft_problem))
      toast("warning", "Your edits will be lost if worldkiln stops before you save", draft_problem);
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
    ...Object.fromEntries(TURNS.map(([turn, , keys]) => [keys.toLowerCase(), () => tools.turn(turn)])),
    "[": () => resizeBrush(tools, -1),
    "]": () => resizeBrush(tools, 1),
    "ctrl+c": () => tools.copy(),
    "ctrl+x": () => (tools.copy(), tools.deleteSelection()),
    "ctrl+v": () => tools.pasteClipboard(),
  };

  return {
    isLive: true,
    foldsAbout: true,
    withShown,
    repair: () => session.inTurn((revision) => repairFile({ file: file.path, revision }).then(() => session.refresh())),
    commands: {
      "ctrl+z": () => session.undo(),
      "ctrl+y": () => session.redo(),
      "ctrl+shift+z": () => session.redo(),
      "ctrl+s": save,
      "ctrl+shift+s": saveAs,
    },
    scene: {
      bounds: square(0, 0, catalogue.side),
      closest: 64,
      draw: (pen) => {
        picture.draw(pen);
        const refusal = tools.preview?.refusal;
        showHint(refusal ? capital(refusal.message) : TOOLS[tools.tool].hint, Boolean(refusal));
      },
      describe: (point) => describe(session, site, tileAt(point)),
      hover: (point) => tools.hover(point && tileAt(point)),
      press: (point, event) => tools.press(point, event),
      click: (point) => tools.pickFromStack(tileAt(point)),
    },
    options: [toolOptions(session, tools)],
    overlay: [toolRail(tools), h("div", { class: "corner" }, site.element, stackChooser(session, tools))],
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
    locate: (finding) => locate(host, session, tools, checked, finding),
    pictureQuery: () => ({ step: session.step < session.state.steps.length ? session.step : undefined }),
    key: (event) => {
      if (!Object.hasOwn(keys, chord(event)))
        return event.target === stage.canvas && steer(host, session, tools, site, event);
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
 * @type {(host: Host, session: Session, tools: Tools, site: Site, event: KeyboardEvent) => boolean}
 */
function steer({ stage }, session, tools, site, event) {
  const by = arrow(event)?.map((part) => part * (event.shiftKey ? 5 : 1));
  if (tools.tool === "hand" || event.altKey) return false;
  if (event.key === "Enter") tools.enter(event);
  else if (!by) return false;
  else if (session.selection.size && !tools.isMidGesture) tools.nudge(by);
  else {
    const from = tools.cursor ?? tileAt(stage.centre);
    const tile = /** @type {Tile} */ (
      from.map((at, axis) => Math.max(0, Math.min(session.plan.side - 1, at + by[axis])))
    );
    tools.hover(tile);
    stage.keepInView(square(...tile));
    showStatus(...describe(session, site, tile));
  }
  return true;
}

/** @type {(session: Session, site: Site, tile: Tile) => [string, string]} */
function describe({ plan }, site, tile) {
  if (!plan.holds(tile)) return ["", ""];
  const piece = plan.pieceAt(tile);
  const name =
    piece && (contains(piece.box, { x: tile[0], y: tile[1] }) ? piece.item.name : `yard of the ${piece.item.name}`);
  const markers = plan.markersAt(tile).map((marker) => `${capital(plan.kindOf(marker).name)} marker`);
  const parts = [
    name && `${capital(name)}, step ${plan.numberOf(piece.stepId)}`,
    ...markers,
    capital(site.describe(tile) ?? ""),
  ];
  return [`x ${tile[0]}  y ${tile[1]}`, parts.filter(Boolean).join(" · ") || "Free"];
}

/**
 * `checked` is the plan that the finding was made on. Edits may have come since.
 * @type {(host: Host, session: Session, tools: Tools, checked: Plan, finding: Finding) => (() => void) | undefined}
 */
function locate({ stage }, session, tools, checked, { x, y, step: number, marker }) {
  const [hasTile, step] = [typeof x === "number" && typeof y === "number", checked.steps[number - 1]];
  if (!hasTile && !step) return undefined;
  return () => {
    const pieces = checked.piecesIn(step).filter(({ box }) => !hasTile || contains(box, { x, y }));
    const markers = hasTile ? checked.markersAt([x, y]).filter(({ kind }) => kind === marker) : [];
    const onTile = hasTile ? checked.stackAt([x, y]).slice(-1) : [];
    const selection = selectionOf(markers.length ? markers.slice(-1) : pieces.length ? pieces : onTile);
    const boxes = [...session.plan.boxesOf(selection), ...(hasTile ? [square(x, y)] : [])];
    if (!pieces.length && !hasTile) session.goTo(session.plan.numberOf(step.id));
    if (tools.tool !== "hand") tools.set({ tool: "select" });
    tools.stackTile = hasTile ? [x, y] : undefined;
    session.select(selection);
    if (boxes.length) stage.reveal(around(boxes), 36);
  };
}
