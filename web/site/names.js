// The names of files in the workbench.

/**
 * New and dropped files have a folder with a colon in its name, and are at hand whichever folder is open.
 * @param {string} name
 */
export const isInOpenedFolder = (name) => !/^[^/]*: /.test(name);
