// A Worker for one piece of long work. The page stays responsive meanwhile, and cancels the work by ending the Worker.

import { Bench } from "./bench.js";
import { crashOf } from "./module.js";

/** @param {any} task */
async function work({ compiled, firstSamples, files, request }) {
  const bench = await new Bench().load(compiled, (...progress) => postMessage({ progress }));
  if (firstSamples) {
    for (let part = firstSamples, samples; (samples = bench.samples(part)); part++) postMessage({ samples });
    return postMessage({});
  }
  Object.assign(bench.tree, { entries: files.entries, folders: files.folders });
  for (const join of files.joins) await bench.answer(join);
  const reply = await bench.answer(request);
  postMessage(reply, { transfer: [reply.bytes] });
}

addEventListener("message", ({ data }) =>
  work(data)
    .catch((error) => data.firstSamples || postMessage({ crash: crashOf(error) }))
    .finally(close),
);
