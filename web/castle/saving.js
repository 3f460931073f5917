// Saving, and the questions that it may have to ask first.

import { post, Refusal } from "../api.js";
import { h, prose } from "../dom.js";
import { segments } from "../shell/controls.js";
import { ask, unlessAsking } from "../shell/dialog.js";
import { askingBeforeLoss, exportAs, reportWritten } from "../shell/exports.js";
import { nameOf, withoutExtension } from "../words.js";

/** @import { Finding, Host } from "../types.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const CONFLICTS = { "changed-on-disk": "The file has changed on disk", exists: "That file exists" };
const EXTENSION = /\.aiv(\.?json)?$/i;

/**
 * The format that a typed name asks for, if it has a castle's extension.
 * @param {string} name
 */
const formatIn = (name) => EXTENSION.exec(name.trim())?.[0].replaceAll(".", "").toLowerCase();

/**
 * @param {Host} host
 * @param {Session} session
 */
export function saving({ file, reopen }, session) {
  const seen = () => ({ file: file.path, revision: session.state.revision });

  /**
   * Without a name it saves in place.
   * @type {(name?: string, overwrite?: boolean) => Promise<void>}
   */
  const write = async (name, overwrite = false) => {
    try {
      /** @type {{path: string, findings: Finding[]} | undefined} */
      const saved = await askingBeforeLoss((allow_loss) =>
        post("castle/save", seen(), { name, overwrite, allow_loss }),
      );
      if (!saved) return;
      if (saved.path !== file.path) session.rememberStepFor(saved.path);
      await (saved.path === file.path ? session.refresh() : reopen(saved.path));
      reportWritten(`Saved ${nameOf(saved.path)}`, saved.findings);
    } catch (error) {
      if (!(error instanceof Refusal) || !Object.hasOwn(CONFLICTS, error.problem.code)) throw error;
      const answer = await ask(
        CONFLICTS[error.problem.code],
        [prose(`${error.message}.`)],
        ["Save as…", "Overwrite", "Cancel"],
      );
      if (answer === "Overwrite") await write(name, true);
      if (answer === "Save as…") await askWhere();
    }
  };

  const askWhere = async () => {
    let format = file.format;
    const name = h("input", {
      type: "text",
      required: true,
      spellcheck: "false",
      value: withoutExtension(file.on_disk && !file.path.startsWith("dropped: ") ? file.path : nameOf(file.path)),
      oninput: () => editions.show((format = formatIn(name.value) ?? format)),
    });
    const editions = segments(
      "Edition",
      [
        ["aiv", "Classic (.aiv)"],
        ["aivjson", "Definitive Edition (.aivjson)"],
      ],
      format,
      (value) => (name.value = name.value.trim().replace(EXTENSION, `.${(format = value)}`)),
    );
    const content = [
      h(
        "label",
        { class: "stacked" },
        h("span", { class: "faint" }, file.has_folder ? "Name, in the opened folder" : "Name"),
        name,
      ),
      h("div", {}, editions),
      !file.has_folder && h("p", { class: "faint" }, "No folder is open, so the castle goes to your downloads."),
    ];
    const answer = await ask("Save as", content, [...(file.has_folder ? ["Save"] : []), "Download", "Cancel"]);
    const typed = name.value.trim().replaceAll("\\", "/") || "castle";
    const fullName = formatIn(typed) ? typed : `${typed}.${format}`;
    if (answer === "Save") await write(fullName);
    const exported = answer === "Download" && (await exportAs(seen(), format, nameOf(fullName)));
    // A castle with no place on disk counts as saved once the whole of it is downloaded, as what it is.
    if (!exported || exported.isLossy || file.on_disk || format !== file.format) return;
    await post("castle/save", seen(), {});
    await session.refresh();
  };

  const discard = async () => {
    const text = `Every edit since ${nameOf(file.path)} was last saved is dropped, and cannot be brought back.`;
    if ((await ask("Discard your changes?", [h("p", {}, text)], ["Keep them", "Discard"])) !== "Discard") return;
    await post("castle/discard", seen());
    await reopen(file.path);
  };

  /**
   * Runs once the castle is what the user sees, with what they have typed into a field.
   * @param {(revision: number) => Promise<unknown>} work
   */
  const withShown = (work) => {
    const field = document.activeElement;
    if (field instanceof HTMLInputElement) {
      field.blur();
      field.focus();
      if (!field.reportValidity()) return Promise.resolve();
    }
    return session.inTurn(work);
  };

  /** @param {() => Promise<void>} question */
  const once = (question) => unlessAsking(() => withShown(question));
  return {
    withShown,
    save: file.on_disk ? () => withShown(() => write()) : once(askWhere),
    saveAs: once(askWhere),
    discard: once(discard),
  };
}
