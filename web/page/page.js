// What the page does for the window, beyond the events that winit reports.

import { element } from "./dom.js";
import { abandonUnsavedWork, downloadUnsavedWork, hasUnsavedWork, takeIn } from "./files.js";

/** @typedef {"drop" | "paste" | "recover" | "autosave" | "repaint"} Kind */

const view = element("canvas", HTMLCanvasElement);

/** @type {(kind: Kind, text: string) => void} */
let request = () => undefined;
let shown = { fragment: "", isUnsaved: false };
let lastCopied = "";
let isLost = false;
let hasFailed = false;

/** @returns {HTMLCanvasElement} */
export function canvas() {
  return view;
}

/** @returns {string} */
export function address() {
  return location.href.replace(/#.*/, "");
}

/** @returns {string | undefined} */
export function link() {
  return location.hash ? `topple:${location.hash}` : undefined;
}

/** @returns {string} */
export function userAgent() {
  return navigator.userAgent;
}

/** @returns {boolean} */
export function isContextLost() {
  return isLost;
}

/**
 * Pasting, reloading, zooming, going back and the like, which winit would keep from the browser.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function isBrowsers({ key, code, ctrlKey, metaKey, shiftKey, altKey }) {
  const isCommand = ctrlKey || metaKey;
  // On a keyboard with no Latin letters, a shortcut goes by its place.
  const letter = /^[\x20-\x7e]$/.test(key) ? key.toLowerCase() : code.replace(/^Key/, "").toLowerCase();
  if (isCommand && !altKey) return /^[vrl0=+-]$/.test(letter) || (shiftKey && /^[ij]$/.test(letter));
  return /^F(5|11|12)$/.test(key) || (altKey && /^Arrow(Left|Right)$/.test(key));
}

/** @param {DragEvent} event */
async function drop(event) {
  event.preventDefault();
  const { clientX, clientY, dataTransfer } = event;
  const dragged = dataTransfer?.getData("text/uri-list");
  const names = await takeIn([...(dataTransfer?.files ?? [])]);
  // The pointer sends no events during a drag, and a mesh lands where it points.
  const move = { clientX, clientY, pointerType: "mouse", button: -1 };
  view.dispatchEvent(
    new PointerEvent("pointermove", { ...move, coalescedEvents: [new PointerEvent("pointermove", move)] }),
  );
  for (const name of names.length === 0 && dragged ? [dragged] : names) request("drop", name);
}

/** @param {(kind: Kind, text: string) => void} listener */
export function listen(listener) {
  request = listener;
  const keepWork = () => request("autosave", "");
  addEventListener("keydown", (event) => isBrowsers(event) && event.stopPropagation(), { capture: true });
  addEventListener("paste", ({ clipboardData }) => request("paste", clipboardData?.getData("text") ?? ""));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => void drop(event));
  addEventListener("hashchange", () => {
    const opened = link();
    if (opened) request("drop", opened);
  });
  // A tablet asks nothing before it ends a hidden tab.
  document.addEventListener("visibilitychange", keepWork);
  addEventListener("beforeunload", (event) => {
    keepWork();
    if (shown.isUnsaved) event.preventDefault();
  });
  view.addEventListener("webglcontextlost", (event) => {
    // Without this the browser never gives it back.
    event.preventDefault();
    isLost = true;
    request("repaint", "");
  });
  view.addEventListener("webglcontextrestored", () => (isLost = false));
  if (hasUnsavedWork()) request("recover", "");
}

/** @returns {Promise<string | undefined>} */
export function pickFiles() {
  // It takes any kind and any number, since a scene needs its meshes, and those their textures.
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  return new Promise((resolve) => {
    input.oncancel = () => resolve(undefined);
    input.onchange = async () => {
      const [first, ...others] = await takeIn([...(input.files ?? [])]);
      resolve(first);
      for (const name of others) request("drop", name);
    };
    input.click();
  });
}

/**
 * It waits until the program has returned, as winit would otherwise hear of the lost focus in the middle of an event.
 * @param {HTMLDialogElement} dialog
 */
async function showModal(dialog) {
  await new Promise((resolve) => setTimeout(resolve));
  dialog.showModal();
}

/** @param {string} text */
export async function copy(text) {
  lastCopied = text;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const field = Object.assign(element("#copying textarea", HTMLTextAreaElement), { value: text });
    await showModal(element("#copying", HTMLDialogElement));
    field.select();
  }
}

export async function paste() {
  try {
    request("paste", await navigator.clipboard.readText());
  } catch {
    request("paste", lastCopied);
  }
}

/**
 * It is first called after the first frame.
 * @param {string} title
 * @param {string} fragment
 * @param {boolean} isUnsaved
 */
export function describe(title, fragment, isUnsaved) {
  element("#loading", HTMLElement).hidden = true;
  document.title = title;
  if (fragment !== shown.fragment) history.replaceState(null, "", address() + (fragment && `#${fragment}`));
  shown = { fragment, isUnsaved };
}

/**
 * The program cannot be called after this, so the scene to save is its last autosave.
 * @param {string} cause
 */
export function fail(cause) {
  if (hasFailed) return;
  hasFailed = true;
  request = () => undefined;
  const hasWork = hasUnsavedWork();
  element("#loading", HTMLElement).hidden = true;
  element("#cause", HTMLElement).textContent = cause.replace(/^./, (first) => first.toUpperCase());
  element("#work", HTMLElement).textContent = hasWork ? "Your work can still be saved, up to its last second." : "";
  Object.assign(element("#rescue", HTMLButtonElement), { hidden: !hasWork, onclick: downloadUnsavedWork });
  element("#restart", HTMLButtonElement).onclick = () => {
    // The link or the work may be the cause, so neither opens by itself. The work is offered.
    shown.isUnsaved = false;
    history.replaceState(null, "", address());
    abandonUnsavedWork();
    location.reload();
  };
  const failure = element("#failure", HTMLDialogElement);
  failure.oncancel = (event) => event.preventDefault();
  void showModal(failure);
}
