// Fetches the program, and starts it.

import { element } from "./dom.js";
import { findAbandonedWork } from "./files.js";
import { fail, link } from "./page.js";
import init, { start } from "./topple.js";

const progress = element("progress", HTMLProgressElement);
const response = await fetch("topple_bg.wasm");
if (!response.ok || !response.body) throw new Error(`topple_bg.wasm: the server answered ${response.status}.`);

/** @type {TransformStream<Uint8Array, Uint8Array>} */
const counter = new TransformStream({
  transform(chunk, output) {
    progress.value += chunk.length;
    output.enqueue(chunk);
  },
});
// A plain server may not know this type, without which the browser would not compile as it downloads.
const typed = new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
await Promise.all([init({ module_or_path: typed }), findAbandonedWork()]);

// Running out of memory or of stack is a trap, which Rust's panic hook does not see.
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    fail(`it may have run out of memory (${error.message})`);
  }
});
start(link());
