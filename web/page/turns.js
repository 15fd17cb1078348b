// Deals the one thread out to the program's tasks, between its frames.

/** The milliseconds for which a task may work without holding up a frame. */
const TURN = 12;
/** For this many milliseconds after any input, the user is taken to be waiting for the window. */
const ATTENTION = 1000;

/** @type {Set<() => void>} */
const sleepers = new Set();
let turnStart = 0;
let restEnd = 0;
let lastInput = -Infinity;

for (const type of ["pointermove", "pointerdown", "wheel", "keydown"]) {
  addEventListener(type, () => (lastInput = performance.now()), { capture: true, passive: true });
}

// A timer that is set from a timer waits at least 4 ms, and a message does not.
const channel = new MessageChannel();
/** @type {(() => void)[]} */
const posted = [];
channel.port1.onmessage = () => posted.shift()?.();

/**
 * Lets the browser handle what it has waiting.
 * @returns {Promise<void>}
 */
function giveWay() {
  return new Promise((resolve) => {
    posted.push(resolve);
    channel.port2.postMessage(null);
  });
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
function sleepUntilFrame(milliseconds) {
  return new Promise((resolve) => {
    const wake = () => {
      sleepers.delete(wake);
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    sleepers.add(wake);
  });
}

/**
 * A step cannot be interrupted. So while the user is busy, the window gets back whatever time a turn has overrun.
 * @param {number} milliseconds The longest wait. The end of a frame cuts it short, as that may have sent a message.
 */
export async function nextTurn(milliseconds) {
  if (milliseconds > 0) await sleepUntilFrame(milliseconds);
  await giveWay();
  while (performance.now() < Math.min(restEnd, lastInput + ATTENTION)) {
    await sleepUntilFrame(restEnd - performance.now());
    await giveWay();
  }
  const start = (turnStart = performance.now());
  void giveWay().then(() => (restEnd = Math.max(restEnd, 2 * performance.now() - start - TURN)));
}

/** @returns {boolean} */
export function isTurnOver() {
  return performance.now() - turnStart > TURN;
}

export function endFrame() {
  for (const wake of sleepers) wake();
}
