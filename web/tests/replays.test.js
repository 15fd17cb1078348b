// The desktop records every built-in scene, and the page must play each with the same bits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";

import { Site, topple } from "./browser.js";

const SOLVERS = ["soft-step", "impulse", "lcp", "spring", "verlet", "global"];

test("the desktop's replays play the same in the page", async (test) => {
  const site = await Site.start("neither");
  const { page } = await site.tab(test);
  test.after(() => site.stop());
  await page.goto(site.address);
  await page.locator("#failure[open]").waitFor();
  const departure = async (text) => (await page.evaluate(async (text) => (await import("./topple.js")).check(text)[0], text));
  const record = (...args) => {
    const path = join(site.folder, "run.replay");
    topple("run", ...args, "--steps", "120", "--set", "liquid_device=cpu", "--record", path);
    return gunzipSync(readFileSync(path)).toString();
  };

  const scenes = topple("scenes").trim().split("\n").map((line) => line.split(" ", 1));
  const runs = [...scenes, ...SOLVERS.map((solver) => ["bridge", "--solver", solver]), ["car", "--hold", "up"]];
  const departures = [];
  for (const run of runs) departures.push([...run, await departure(record(...run))]);
  assert.deepEqual(departures.filter((row) => row.at(-1) > 0), []);
  assert.ok(runs.length > 60);
  assert.ok((await departure(record("tower").replace(/hashes = "..../, 'hashes = "0000'))) > 0, "a wrong hash is noticed");
});
