// Mending a castle, as unsaved work.

import { post } from "../api.js";
import { h, prose } from "../dom.js";
import { ask } from "../shell/dialog.js";
import { toast } from "../shell/toast.js";
import { count } from "../words.js";

/** @param {{file: string, revision?: number}} castle */
export async function repairFile(castle) {
  /** @type {{changes: {message: string}[]}} */
  const { changes } = await post("castle/repair", castle);
  if (!changes.length) return toast("note", "There is nothing that a repair can mend here");
  const lines = changes.map(({ message }) => prose(message));
  const reminder = h("p", { class: "faint" }, "Nothing is written until you save.");
  ask(`The repair made ${count(changes.length, "change")}`, [...lines, reminder], ["Close"]);
}
