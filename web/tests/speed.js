// Prints what a step costs in the page and in the desktop's program, on one thread. Build both first.

import { Site, topple } from "./browser.js";

const SCENES = ["pyramid", "pile", "demolition", "ragdolls", "tumbler", "flag", "jellies", "hourglass", "dam-break"];
const REPEATS = 3;

const site = await Site.start("neither");
const tab = await (await site.tab({ after() {} })).withoutWindow();
// The browser optimises code only once it has run for a while.
await tab.play(site.record(SCENES[0], "--steps", "5000", "--set", "sleep=false"));
const ratios = [];
console.log("| scene | desktop, ms | page, ms | ratio |\n| --- | --- | --- | --- |");
for (const scene of SCENES) {
  const run = [scene, "--steps", "200", "--threads", "1", "--set", "sleep=false", "--set", "liquid_device=cpu"];
  const replay = site.record(...run);
  let [desktop, page] = [Infinity, Infinity];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    desktop = Math.min(desktop, JSON.parse(topple("run", ...run, "--json")).step_ms);
    page = Math.min(page, (await tab.play(replay)).milliseconds);
  }
  ratios.push(page / desktop);
  console.log(`| \`${scene}\` | ${desktop.toFixed(2)} | ${page.toFixed(2)} | ${(page / desktop).toFixed(1)} |`);
}
console.log(`| geometric mean | | | ${(ratios.reduce((a, b) => a * b) ** (1 / ratios.length)).toFixed(1)} |`);
await site.stop();
