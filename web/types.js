// The shapes that the shell and the views share.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @typedef {{code: string, message: string, details?: string[], fix?: string, field?: string, offset?: number, line?: number}} Problem */

/**
 * A finding, with whichever keys give its place.
 * @typedef {{code: string, severity: "error" | "warning" | "note", message: string, fix?: string} & Record<string, any>} Finding
 */

/**
 * @typedef {object} Opened What the workbench says of a file.
 * @property {string} path
 * @property {string} format
 * @property {boolean} on_disk
 * @property {boolean} has_folder Whether there is a folder to save in.
 * @property {{format: string, extension: string}[]} targets
 */

/**
 * @typedef {object} View What one format adds to the window.
 * @property {import("./stage/stage.js").Scene} scene
 * @property {HTMLElement[]} [options] The bar above the picture.
 * @property {HTMLElement[]} [overlay] What floats over the picture.
 * @property {HTMLElement[]} [below] The bar under the picture.
 * @property {HTMLElement[]} [actions] Buttons for the window's header.
 * @property {HTMLElement[]} [left] Panels under the files.
 * @property {HTMLElement[]} [right] Panels above the findings.
 * @property {(finding: Finding) => (() => void) | undefined} locate How to show a finding's place, if it has one.
 * @property {() => Record<string, unknown>} [pictureQuery] What an exported picture should show.
 * @property {(event: KeyboardEvent) => boolean} [key] Says whether it took the key.
 * @property {Record<string, () => unknown>} [commands] Keys that also work over the bytes.
 * @property {(work: (revision: number) => Promise<unknown>) => unknown} [withShown] Runs an export on what is on screen.
 * @property {() => Promise<unknown>} [repair] Mends the findings that can be mended.
 * @property {() => void} [start] Called once the view is in the window.
 * @property {Promise<unknown>} [drawn] The check waits for this, so as not to hold up the first picture.
 * @property {string} [thoroughCheck] The label of the whole check, if that is too slow to run unasked.
 * @property {boolean} [foldsAbout] Whether its own panels need the room.
 * @property {boolean} [isLive] Whether the view reports its own findings as they change.
 */

/**
 * @typedef {object} Host What the window offers to a view.
 * @property {Opened} file
 * @property {import("./stage/stage.js").Stage} stage
 * @property {AbortSignal} closed Fires when another file is opened.
 * @property {(findings: Finding[]) => void} showFindings
 * @property {(notes: Finding[]) => void} showNotes What the picture in view guesses or leaves out.
 * @property {(unsaved: boolean) => void} changed Says that the file has been edited or saved.
 * @property {(listener: () => void) => void} onFiles Calls this whenever the list of files has changed.
 * @property {(format: string) => string[]} filesOf The listed files of a format.
 * @property {(path: string) => Promise<void>} reopen Lists the files anew, and opens this one.
 */

/**
 * Gives a reply's bytes, or why there is none. A body goes as JSON, unless it is a blob. Aborting the signal stops the
 * work, and rejects.
 * @typedef {(name: string, query: Record<string, unknown>, body?: unknown, signal?: AbortSignal, showProgress?: (done: number, total: number) => void) => Promise<ArrayBuffer | Problem>} Send
 */

/** @typedef {{name: string, file?: File, handle?: FileSystemHandle}} Dropped A file, or a handle, which may be a folder's. */

/**
 * @typedef {object} Site What the static site has in place of a folder on the command line.
 * @property {EventTarget} events
 * @property {() => Promise<{name: string, handle?: FileSystemHandle, isReadable: boolean} | undefined>} folder The one opened last.
 * @property {(folder: {name: string, handle?: FileSystemHandle, files?: Dropped[]}) => Promise<unknown>} open No name means the samples.
 * @property {(files: Dropped[], listed: string[]) => Promise<string>} drop Gives the folder under which they are listed.
 */

export {};
