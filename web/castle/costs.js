// What the castle costs, as the server counts it.

import { fill, h } from "../dom.js";
import { panel } from "../shell/controls.js";
import { capital, grouped } from "../words.js";

/** @param {import("./session.js").Session} session */
export function costsPanel(session) {
  const list = h("dl", { class: "costs" });
  session.on(["castle"], () => {
    const cells = Object.entries(session.state.costs).map(([name, amount]) =>
      h("div", {}, h("dt", {}, capital(name)), h("dd", { class: !amount && "faint" }, grouped(amount))),
    );
    fill(list, ...cells);
  });
  const caveat = h(
    "span",
    {
      class: "chip",
      title: "Unless --costs replaces them, these prices come from one public source, and balance mods change them",
    },
    "as reported",
  );
  return panel("Costs", { kind: "fixed", extras: [caveat] }, list);
}
