// What the castle has cost up to the timeline's step, beside what all of it costs.

import { fill, h } from "../dom.js";
import { panel } from "../shell/controls.js";
import { capital, grouped } from "../words.js";

/** @param {import("./session.js").Session} session */
export function costsPanel(session) {
  const list = h("dl", { class: "costs" });
  const scope = h("span", { class: "chip" });
  let shown = "";
  session.on(["castle", "step"], () => {
    const { steps, costs, step_costs } = session.state;
    const isPartial = session.step < steps.length;
    const amounts = Object.entries(costs).map(([name, total]) => ({
      name,
      total,
      soFar: isPartial ? step_costs[name].slice(0, session.step).reduce((sum, amount) => sum + amount, 0) : undefined,
    }));
    scope.textContent = isPartial ? "so far / in all" : "";
    if (shown === (shown = JSON.stringify(amounts))) return;
    const cells = amounts.map(({ name, total, soFar }) => {
      const whole = soFar !== undefined && h("span", { class: "faint" }, ` / ${grouped(total)}`);
      return h(
        "div",
        {},
        h("dt", {}, capital(name)),
        h("dd", { class: !total && "faint" }, grouped(soFar ?? total), whole),
      );
    });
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
  return panel("Costs", { kind: "fixed", extras: [scope, caveat] }, list);
}
