// What the browser keeps for the site between visits: drafts, the opened folder and the samples.

const STORED_VERSION = 1;
const TABLE = "kept";

/** Sites under other paths of one host share its storage, and keep apart by this name. */
export const SITE_NAME = `worldkiln ${new URL("..", import.meta.url).pathname}`;

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @returns {Promise<IDBDatabase>} */
const open = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open(SITE_NAME, STORED_VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    [request.onsuccess, request.onerror] = [() => resolve(request.result), () => reject(request.error)];
  });

/** @type {(mode: IDBTransactionMode, use: (table: IDBObjectStore) => IDBRequest) => Promise<any>} */
async function transact(mode, use) {
  const transaction = (await (opened ??= open())).transaction(TABLE, mode, { durability: "relaxed" });
  const request = use(transaction.objectStore(TABLE));
  return new Promise((resolve, reject) => {
    [transaction.oncomplete, transaction.onabort] = [() => resolve(request.result), () => reject(transaction.error)];
  });
}

/**
 * A browser that keeps nothing has nothing to give.
 * @type {(key: string) => Promise<any>}
 */
export const recall = (key) => transact("readonly", (table) => table.get(key)).catch(() => undefined);

/** @type {(prefix: string) => Promise<any[]>} */
export const recallAll = (prefix) =>
  transact("readonly", (table) => table.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`))).catch(() => []);

/** @type {(key: string, value: unknown) => Promise<unknown>} */
export const keep = (key, value) =>
  transact("readwrite", (table) => (value === undefined ? table.delete(key) : table.put(value, key)));
