// Any format without a view of its own: the picture that `worldkiln render` draws.

import { getIllustrated } from "../api.js";
import { bakeButton } from "../shell/jobs.js";
import { showHint } from "../shell/status.js";

/** @import { Host, View } from "../types.js" */

/** @type {(host: Host) => Promise<View>} */
export async function openPicture({ file, stage, closed, showNotes }) {
  const { description, image } = await getIllustrated("render", { file: file.path });
  const bounds = { x: 0, y: 0, width: image?.width ?? 1, height: image?.height ?? 1 };
  closed.addEventListener("abort", () => image?.close());
  return {
    scene: {
      bounds,
      closest: 16,
      draw: (pen) => {
        Object.assign(pen, { imageSmoothingEnabled: stage.scale < 3, imageSmoothingQuality: "high" });
        if (image) pen.drawImage(image, ...stage.toScreen(bounds));
      },
      describe: () => ["", ""],
    },
    actions: file.format === "bsp" ? [bakeButton(file.path)] : [],
    locate: () => undefined,
    start: () => {
      showNotes(description.findings);
      showHint("Drag to pan, scroll to zoom");
    },
  };
}
