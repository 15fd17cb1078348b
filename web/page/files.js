// The program's files. Its own are text, under one folder, and are kept in the browser's storage. The user's are known
// by their names alone: they come in from a dialog or a drop, and go out as downloads.

const HOME = "/topple/";
const AUTOSAVES = `${HOME}autosave/`;
/** The largest file that is taken in, in MiB. The program has 4 GiB of addresses, and reading takes several copies. */
const MOST_MIB = 256;

/**
 * The user's files, and those of Topple's own that the storage has refused. An error is why one cannot be read.
 * @type {Map<string, Uint8Array | Error>}
 */
const held = new Map();
/**
 * The locks that no tab held when this one started.
 * @type {Set<string>}
 */
const abandoned = new Set();
/** @type {Map<string, () => void>} */
const releases = new Map();

/**
 * A browser may forbid all storage, and then throws at the mere mention of it.
 * @template T
 * @param {() => T} use
 * @returns {T | undefined}
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** The path of this tab's copy of unsaved work, which it remembers through a reload. */
let ownCopy = ifAllowed(() => sessionStorage.getItem(AUTOSAVES)) ?? "";

/** @param {string} path */
function setOwnCopy(path) {
  ownCopy = path;
  ifAllowed(() => sessionStorage.setItem(AUTOSAVES, path));
}

/**
 * @param {string} path
 * @returns {Uint8Array | Error | undefined}
 */
function find(path) {
  const stored = path.startsWith(HOME) ? ifAllowed(() => localStorage.getItem(path)) : undefined;
  return held.get(path) ?? (typeof stored === "string" ? new TextEncoder().encode(stored) : undefined);
}

/**
 * @param {string} path
 * @returns {number | undefined}
 */
export function size(path) {
  const file = find(path);
  // Any length but 0 gets it read, which tells the cause.
  return file instanceof Error ? 1 : file?.length;
}

/**
 * @param {string} path
 * @returns {Uint8Array}
 */
export function read(path) {
  const file = find(path) ?? new Error("no such file");
  if (file instanceof Error) throw file;
  return file;
}

/**
 * @param {string} path
 * @param {Uint8Array} view It is of the program's memory, and lasts only for this call.
 */
export function write(path, view) {
  const bytes = view.slice();
  held.set(path, bytes);
  if (!path.startsWith(HOME)) return download(path, bytes);
  if (path.startsWith(AUTOSAVES) && path.endsWith(".toml")) setOwnCopy(path);
  try {
    localStorage.setItem(path, new TextDecoder().decode(bytes));
    held.delete(path);
  } catch (cause) {
    throw new Error("the browser's storage for this page is full or turned off", { cause });
  }
}

/** @param {string} path */
export function remove(path) {
  held.delete(path);
  ifAllowed(() => localStorage.removeItem(path));
  if (path === ownCopy) setOwnCopy("");
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
export function list(folder) {
  const paths = new Set([...held.keys(), ...(ifAllowed(() => Object.keys(localStorage)) ?? [])]);
  return [...paths].filter((path) => path.startsWith(`${folder}/`));
}

/**
 * @param {string} path
 * @returns {number}
 */
export function rank(path) {
  return Number(path === ownCopy);
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser may be asking where to put it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

/**
 * Takes files in, and returns the names of those to open: a scene, or else the meshes. The rest are what these refer to.
 * @param {File[]} files
 * @returns {Promise<string[]>}
 */
export async function takeIn(files) {
  for (const file of files) {
    try {
      if (file.size > MOST_MIB * 2 ** 20) throw new Error(`it is over the limit of ${MOST_MIB} MiB in a browser`);
      held.set(file.name, new Uint8Array(await file.arrayBuffer()));
    } catch (error) {
      held.set(file.name, error instanceof Error ? error : new Error(String(error)));
    }
  }
  const names = files.map((file) => file.name);
  const scene = names.find((name) => /\.(toml|replay)$/i.test(name));
  const meshes = names.filter((name) => /\.(obj|stl|gltf|glb)$/i.test(name));
  return scene ? [scene] : meshes.length > 0 ? meshes : names.slice(0, 1);
}

/** @returns {boolean} */
export function hasUnsavedWork() {
  return size(ownCopy) !== undefined;
}

/** It is then offered like any other tab's. */
export function abandonUnsavedWork() {
  setOwnCopy("");
}

export function downloadUnsavedWork() {
  download("rescued.toml", read(ownCopy));
}

// Only a secure page has locks. Without them, a tab is also offered the work of the others that are open.
const locks = /** @type {LockManager | undefined} */ (navigator.locks);

/** Call before the program starts. */
export async function findAbandonedWork() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // Someone who has followed a new link wants its scene, and is only offered the work.
  if (navigation?.type === "navigate") abandonUnsavedWork();
  const taken = (await locks?.query().catch(() => undefined))?.held?.map((lock) => lock.name) ?? [];
  // The page that this one replaces may not have let go yet.
  const isOwn = (/** @type {string} */ path) => path.replace(/lock$/, "toml") === ownCopy;
  for (const path of list(AUTOSAVES.slice(0, -1))) {
    if (isOwn(path) || !taken.includes(path)) abandoned.add(path);
  }
}

/**
 * @param {string} path
 * @returns {boolean}
 */
export function isAbandoned(path) {
  return abandoned.has(path) && !releases.has(path);
}

/** @param {string} path */
export function lock(path) {
  /** @type {Promise<void>} */
  const released = new Promise((resolve) => releases.set(path, resolve));
  locks?.request(path, () => released).catch(() => undefined);
}

/** @param {string} path */
export function unlock(path) {
  releases.get(path)?.();
  releases.delete(path);
}
