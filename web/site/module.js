// The workbench as WebAssembly, and the answers to its questions. `bindings/web/src/host.rs` is the other side.

/** @typedef {Record<string, (bytes: Uint8Array<ArrayBuffer>, ...parts: any[]) => unknown>} Answers */

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** The module has stopped in the middle of its work, and cannot be used again. */
class Crash extends Error {}

/**
 * What to tell the user of anything that ends a Worker. Running out of memory leaves no message.
 * @param {unknown} error
 * @returns {import("../types.js").Problem}
 */
export function crashOf(error) {
  const cause = error instanceof Crash ? error.message : String(error);
  const message = cause
    ? "worldkiln met a fault, and has started again"
    : "worldkiln ran out of memory, and has started again";
  const advice = cause
    ? "please report it"
    : "a browser gives it at most 4 GB, and the program `worldkiln` has no such limit";
  return { code: "crashed", message, details: cause ? [cause] : [], fix: `unsaved castles are kept; ${advice}` };
}

/**
 * @param {WebAssembly.Module} compiled
 * @param {Answers} answers Each gives bytes, or a value to send as JSON, or throws.
 * @returns {Promise<(name: string, argument?: number) => unknown>} Calls one of the module's exports.
 */
export async function instantiate(compiled, answers) {
  /** @type {Uint8Array} */
  let answer = new Uint8Array();
  let panic = "";
  /** @type {Answers} */
  const all = { ...answers, panic: (_, text) => void (panic = text) };
  /** @type {(start: number, length: number) => Uint8Array<ArrayBuffer>} */
  const range = (start, length) => new Uint8Array(exports.memory.buffer, start >>> 0, length >>> 0);
  const host = {
    /** @type {(question: number, questionLength: number, bytes: number, length: number) => number} */
    put_question(question, questionLength, bytes, length) {
      const [name, ...parts] = JSON.parse(decoder.decode(range(question, questionLength)));
      try {
        const given = all[name](range(bytes, length), ...parts);
        answer = given instanceof Uint8Array ? given : encoder.encode(JSON.stringify(given ?? null));
        return answer.length;
      } catch (error) {
        answer = encoder.encode((error instanceof Error && error.message) || String(error));
        return -answer.length;
      }
    },
    /** @type {(start: number, length: number) => void} */
    take_answer(start, length) {
      range(start, length).set(answer);
      answer = new Uint8Array();
    },
  };
  const exports = /** @type {any} */ ((await WebAssembly.instantiate(compiled, { host })).exports);
  return (name, argument) => {
    try {
      return exports[name](argument);
    } catch {
      throw new Crash(panic);
    }
  };
}
