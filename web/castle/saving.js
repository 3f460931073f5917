// Saving, and the questions that it may have to ask first.

import { post, Refusal } from "../api.js";
import { h } from "../dom.js";
import { segments } from "../shell/controls.js";
import { ask } from "../shell/dialog.js";
import { askingBeforeLoss, exportAs, reportWritten } from "../shell/exports.js";
import { complain } from "../shell/toast.js";
import { capital, nameOf, withoutExtension } from "../words.js";

/** @import { Finding, Host } from "../types.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const CONFLICTS = { "changed-on-disk": "The file has changed on disk", exists: "That file exists" };

/** @type {(host: Host, session: Session) => {save: () => Promise<void>, saveAs: () => Promise<void>, discard: () => Promise<void>}} */
export function saving({ file, reopen }, session) {
  /**
   * Without a name it saves in place.
   * @type {(name?: string, overwrite?: boolean) => Promise<void>}
   */
  const write = async (name, overwrite = false) => {
    try {
      /** @type {{path: string, findings: Finding[]} | undefined} */
      const saved = await askingBeforeLoss((allow_loss) =>
        post("castle/save", { file: file.path }, { name, overwrite, allow_loss }),
      );
      if (!saved) return;
      await (saved.path === file.path ? session.refresh() : reopen(saved.path));
      reportWritten(`Saved ${nameOf(saved.path)}`, saved.findings);
    } catch (error) {
      if (!(error instanceof Refusal) || !Object.hasOwn(CONFLICTS, error.problem.code)) throw error;
      const answer = await ask(
        CONFLICTS[error.problem.code],
        [h("p", {}, `${capital(error.message)}.`)],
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
      value: withoutExtension(file.on_disk ? file.path : nameOf(file.path)),
    });
    const editions = segments(
      "Edition",
      [
        ["aiv", "Classic (.aiv)"],
        ["aivjson", "Definitive Edition (.aivjson)"],
      ],
      format,
      (value) => (format = value),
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
    const fullName = `${name.value.trim().replace(/\.aiv(\.?json)?$/i, "") || "castle"}.${format}`;
    if (answer === "Save") await write(fullName);
    if (answer === "Download" && (await exportAs(file.path, format, fullName)) && !file.on_disk) {
      await post("castle/save", { file: file.path }, { allow_loss: true });
      await session.refresh();
    }
  };

  const discard = async () => {
    const text = `Every edit since ${nameOf(file.path)} was last saved is dropped, and cannot be brought back.`;
    if ((await ask("Discard your changes?", [h("p", {}, text)], ["Keep them", "Discard"])) !== "Discard") return;
    await post("castle/discard", { file: file.path });
    await reopen(file.path);
  };

  /** @param {() => Promise<void>} action */
  const afterEdits = (action) => () => session.settled().then(action).catch(complain);
  return {
    save: afterEdits(() => (file.on_disk ? write() : askWhere())),
    saveAs: afterEdits(askWhere),
    discard: afterEdits(discard),
  };
}
