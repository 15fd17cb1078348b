// The desktop records every built-in scene, and the page must play each with the same bits.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Site, topple } from "./browser.js";

const SOLVERS = ["soft-step", "impulse", "lcp", "spring", "verlet", "global"];

test("the desktop's replays play the same in the page", async (test) => {
  const site = await Site.start("neither");
  const tab = await (await site.tab(test)).withoutWindow();
  test.after(() => site.stop());
  const record = (...run) => site.record(...run, "--steps", "120", "--set", "liquid_device=cpu");

  const scenes = topple("scenes")
    .trim()
    .split("\n")
    .map((line) => line.split(" ", 1));
  const runs = [...scenes, ...SOLVERS.map((solver) => ["bridge", "--solver", solver]), ["car", "--hold", "up"]];
  const departures = [];
  for (const run of runs) departures.push([...run, (await tab.play(record(...run))).departure]);
  assert.deepEqual(
    departures.filter((row) => row.at(-1) > 0),
    [],
  );
  assert.ok(scenes.length > 60);
  const tampered = record("tower").replace(/hashes = "..../, 'hashes = "0000');
  assert.equal((await tab.play(tampered)).departure, 1);
});
