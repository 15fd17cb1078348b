// What a user does with the page. All that is checked comes out of it as it would for them: files, links and pictures.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";

import { Site, Tab, topple, until } from "./browser.js";

/** The ball is in the middle of the view. */
const BALL = `version = 2
name = "Ball"

[camera]
position = [0, 3, 9]
target = [0, 1.1, 0]

[[body]]
name = "floor"
kind = "static"
shape = { type = "box", size = [200, 2, 200] }
position = [0, -1, 0]

[[body]]
name = "ball"
shape = { type = "sphere", radius = 1 }
position = [0, 1, 0]
`;
const WEDGE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const MIDDLE = [500, 320];
const RECOVER_BUTTON = [312, 58];

const fragment = (text) => `#data=${gzipSync(text).toString("base64url")}`;
const textOf = (path) => readFileSync(path, "utf8");
const bodiesIn = (scene) => Number(/ok \((\d+) bod/.exec(topple("check", scene))[1]);
const vector = (text, key) => JSON.parse(new RegExp(`^${key} = (.*)`, "m").exec(text)[1]);
const ballIn = (path) => textOf(path).split('name = "ball"')[1];
const gazeIn = (path) => vector(textOf(path), "target").map((to, axis) => to - vector(textOf(path), "position")[axis]);

/** Makes unsaved work: a second ball. */
async function duplicateBall(tab) {
  await tab.frames(10);
  await tab.page.mouse.click(...MIDDLE);
  await tab.frames(5);
  await tab.press("Control+d");
  await tab.titled("Ball •");
}

/** The last move comes with the release, so that it is a throw however slow the frames are. */
async function flick(tab, move, release) {
  await tab.frames(2);
  await move(MIDDLE[0] + 20, MIDDLE[1]);
  await tab.frames(2);
  await Promise.all([move(MIDDLE[0] + 240, MIDDLE[1] - 20), release()]);
}

async function assertThrown(tab) {
  await until("the ball has flown", async () => vector(ballIn(await tab.state()), "position")[0] > 1);
  const replay = await tab.download(() => tab.command("save a replay"));
  assert.ok(gunzipSync(readFileSync(replay)).includes('do = "release"\nvelocity = '), "it was let go on the move");
  return replay;
}

function suite(backEnd, tests) {
  describe(backEnd, () => {
    const running = {};
    before(async () => (running.site = await Site.start(backEnd)));
    after(() => running.site.stop());
    tests((name, body, options) =>
      test(name, async (test) => {
        const tab = await running.site.tab(test, options);
        await body(tab, test).catch(async (error) => {
          await tab.picture("failed");
          throw error;
        });
        assert.deepEqual(tab.errors, []);
      }),
    );
  });
}

for (const backEnd of ["webgpu", "webgl2"]) {
  suite(backEnd, (it) => {
    it("throws a body, switches the solver, edits and shares, and the link opens the same world", async (tab, test) => {
      await tab.open(fragment(BALL));
      assert.ok(await tab.page.evaluate((type) => !!document.querySelector("canvas").getContext(type), backEnd));
      await tab.page.mouse.move(...MIDDLE);
      await tab.page.mouse.down();
      await flick(
        tab,
        (x, y) => tab.page.mouse.move(x, y),
        () => tab.page.mouse.up(),
      );
      assert.match(topple("check", await assertThrown(tab)), /play as recorded/);

      await tab.command("lcp");
      await tab.press("Space", "r");
      await duplicateBall(tab);
      const link = await tab.share();
      await tab.picture("shared");
      await tab.press("r");
      const sent = await tab.state();
      assert.match(textOf(sent), /solver = "lcp"/);
      assert.equal(bodiesIn(sent), 3);

      const friend = await (await tab.site.tab(test)).open(link);
      await friend.press("Space", "r");
      assert.equal(textOf(await friend.state()), textOf(sent));
      const poses = (scene, path = `${sent}.csv`) => (
        topple("run", scene, "--steps", "30", "--poses", path),
        textOf(path)
      );
      assert.equal(poses(link), poses(sent));
      assert.ok(
        tab.site.requests.every((path) => /^\/some\/where\/[\w.]*$/.test(path)),
        String(tab.site.requests),
      );
    });

    // Paused, since a software adapter takes seconds over some of these frames.
    it("draws a comparison, the gallery, cloth, grains and liquid, and the full quality", async (tab) => {
      await tab.open();
      await tab.picture("opening");
      await tab.press("Space", "v");
      await tab.picture("lab");
      await tab.press("v", "g");
      await tab.page.waitForTimeout(5000);
      await tab.picture("gallery");
      await tab.press("Escape");
      for (const [scene, title] of [
        ["curtain", "Torn curtain"],
        ["sandbank", "Sandbank"],
      ]) {
        await tab.page.evaluate((scene) => (location.hash = `scene=${scene}`), scene);
        await tab.titled(title);
        await tab.frames(3);
        await tab.picture(scene);
      }
      await tab.command("quality full");
      await tab.picture("sandbank-full");
    });

    it("exports a picture, a clip and a table", async (tab) => {
      await tab.open(fragment(BALL));
      const picture = readFileSync(await tab.download(() => tab.press("p")));
      assert.deepEqual(
        [picture.toString("latin1", 1, 4), picture.readUInt32BE(16), picture.readUInt32BE(20)],
        ["PNG", 1000, 640],
      );
      assert.ok(picture.length > 20_000, "a blank picture would pack smaller");
      assert.match(textOf(await tab.download(() => tab.press("c", "Shift", "c"))), /^GIF89a/);
      await tab.press("v");
      await tab.frames(20);
      assert.ok(textOf(await tab.download(() => tab.command("save the measures"))).split("\n").length > 4);
    });

    it("draws again after its device is lost, with the work intact", async (tab) => {
      await tab.page.addInitScript(() => {
        const request = window.GPUAdapter?.prototype.requestDevice;
        if (!request) return;
        window.GPUAdapter.prototype.requestDevice = async function (options) {
          return (window.device = await request.call(this, options));
        };
      });
      await tab.open(fragment(BALL));
      await duplicateBall(tab);
      await tab.page.evaluate(async () => {
        const loser = document.querySelector("canvas").getContext("webgl2")?.getExtension("WEBGL_lose_context");
        if (!loser) return window.device.destroy();
        loser.loseContext();
        await new Promise((resolve) => setTimeout(resolve, 500));
        loser.restoreContext();
      });
      await tab.page.mouse.move(...MIDDLE);
      await tab.frames(10);
      await until("the picture is back", async () => (await tab.picture("recovered")).length > 50_000);
      assert.equal(bodiesIn(await tab.state()), 3);
      // WebGL remarks on it when the lost device's objects are freed.
      tab.errors = tab.errors.filter((error) => !/delete\w*: object does not belong/.test(error));
    });
  });
}

suite("webgl2", (it) => {
  it("opens a scene with its mesh from the dialog, takes a dropped mesh, and saves a file that stands alone", async (tab) => {
    const files = {
      "wedge.obj": WEDGE,
      "mine.toml": `${BALL}\n[[body]]\nshape = { type = "mesh", file = "meshes/wedge.obj" }\nposition = [3, 0, 0]`,
    };
    const paths = Object.entries(files).map(
      ([name, text]) => (writeFileSync(join(tab.site.folder, name), text), join(tab.site.folder, name)),
    );
    await tab.open();
    const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.press("Control+o")]);
    await chooser.setFiles(paths);
    await tab.titled("Ball");
    await tab.drop({ "dropped.obj": WEDGE }, [350, 480]);
    await tab.titled("Ball •");
    const saved = await tab.download(() => tab.press("Control+s"));
    assert.deepEqual([saved.endsWith("mine.toml"), bodiesIn(saved)], [true, 4]);
    assert.ok(
      vector(
        textOf(saved)
          .split('name = "dropped"')[1]
          .replace(/^shape.*/m, ""),
        "position",
      )[0] < -1,
    );
    await tab.titled("Ball");
  });

  it("copies and pastes through the system's clipboard", async (tab) => {
    await tab.open(fragment(BALL));
    await tab.page.mouse.click(...MIDDLE);
    await tab.press("Control+c");
    await until("the ball is copied", async () =>
      /radius = 1/.test(await tab.page.evaluate(() => navigator.clipboard.readText())),
    );
    await tab.press("Control+v");
    await tab.command("paste");
    await until("there are three balls", async () => bodiesIn(await tab.state()) === 4);
  });

  it("asks before unsaved work is left, has it back after a reload, and offers it to a later tab only", async (tab) => {
    const asked = [];
    tab.page.on("dialog", (dialog) => (asked.push(dialog.type()), dialog.accept()));
    await tab.open(fragment(BALL));
    await tab.page.mouse.click(...MIDDLE);
    await tab.page.reload();
    await tab.shown();
    assert.deepEqual(asked, []);
    await duplicateBall(tab);
    await tab.page.reload();
    await tab.titled("Ball •");
    assert.deepEqual([asked, bodiesIn(await tab.state())], [["beforeunload"], 3]);

    const recoverInNewTab = async () => {
      const other = await new Tab(tab.site, await tab.page.context().newPage()).open();
      await other.page.mouse.click(...RECOVER_BUTTON);
      await other.frames(20);
      return other;
    };
    await (await recoverInNewTab()).titled("Playground");
    await tab.page.close();
    await (await recoverInNewTab()).titled("Ball •");
  });

  it("opens on the first scene for a bad link, and keeps unsaved work from any link", async (tab) => {
    await tab.open(fragment(BALL).slice(0, -9));
    await tab.titled("Playground");
    await tab.picture("bad-link");
    const name = "<img src=x onerror=alert(1)>";
    await tab.page.evaluate((hash) => (location.hash = hash), fragment(BALL.replace('"Ball"', `"${name}"`)));
    await tab.titled(name);
    await tab.page.evaluate((hash) => (location.hash = hash), fragment(BALL));
    await tab.titled("Ball");
    await duplicateBall(tab);
    for (const hash of [fragment("#".repeat(3 << 20)), "#data=%00", "#scene=tower"]) {
      await tab.page.evaluate((hash) => (location.hash = hash), hash);
      await tab.frames(10);
      await tab.picture("link-over-work");
      await tab.press("Escape");
      assert.equal(await tab.page.title(), "Ball • - Topple");
    }
  });

  it("offers a scene too big for a link as a file", async (tab) => {
    await tab.open();
    await tab.drop({ "big.toml": `${BALL}# ${randomBytes(40_000).toString("base64")}\n` });
    await tab.titled("Ball");
    await tab.command("share a link");
    await tab.frames(10);
    await tab.picture("too-big");
    assert.equal(bodiesIn(await tab.download(() => tab.press("Enter"))), 2);
  });

  it("can save its work after a panic, even with the storage full", async (tab) => {
    await tab.open(fragment(BALL));
    await tab.page.evaluate(() => {
      for (let size = 1 << 22, key = 0; size > 0; key++) {
        try {
          localStorage.setItem(key, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await duplicateBall(tab);
    await tab.page.waitForTimeout(3000);
    await tab.picture("storage-full");
    // Winit cannot go on without this.
    await tab.page.evaluate(() => (window.requestAnimationFrame = () => document.querySelector("!")));
    await tab.page.mouse.move(10, 10);
    assert.match(await tab.page.locator("#failure[open]").innerText(), /fault of its own/);
    assert.equal(bodiesIn(await tab.download(() => tab.page.getByText("Save the scene").click())), 3);
    // A panic ends in a trap, as does every call after it.
    tab.errors = tab.errors.filter((error) => !error.includes("unreachable"));
  });

  it(
    "throws, orbits and pinches by touch",
    async (tab) => {
      await tab.open(fragment(BALL));
      const session = await tab.page.context().newCDPSession(tab.page);
      const touch = async (type, ...places) => {
        await session.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: places.map(([x, y], id) => ({ x, y, id })),
        });
      };
      await touch("touchStart", MIDDLE);
      await flick(
        tab,
        (x, y) => touch("touchMove", [x, y]),
        () => touch("touchEnd"),
      );
      await assertThrown(tab);

      const gesture = async (from, to) => {
        await touch("touchStart", ...from);
        await touch("touchMove", ...to);
        await tab.frames(3);
        await touch("touchEnd");
        return gazeIn(await tab.state());
      };
      const turned = await gesture([[400, 200]], [[500, 200]]);
      assert.ok(Math.abs(turned[0]) > 1, String(turned));
      const pinched = await gesture(
        [
          [450, 300],
          [550, 300],
        ],
        [
          [400, 300],
          [600, 300],
        ],
      );
      pinched.forEach((part, axis) => assert.ok(Math.abs(part - turned[axis] / 2) < 0.01, `${pinched} from ${turned}`));
    },
    { hasTouch: true },
  );

  it("stops while it is hidden, and does not make the time up", async (tab) => {
    const HIDDEN_SECONDS = 8;
    await tab.open(fragment(BALL.replace("[0, 1, 0]", "[500, 1, 0]")));
    const playedSeconds = async () => {
      const replay = await tab.download(() => tab.command("save a replay"));
      return Number(/(\d+) steps/.exec(topple("check", replay))[1]) / 60;
    };
    const show = (state) =>
      tab.page.evaluate((value) => {
        Object.defineProperty(document, "visibilityState", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, state);
    const [start, before] = [Date.now(), await playedSeconds()];
    await show("hidden");
    await tab.page.waitForTimeout(1000 * HIDDEN_SECONDS);
    await show("visible");
    const played = (await playedSeconds()) - before;
    assert.ok(played > 0 && played < (Date.now() - start) / 1000 - HIDDEN_SECONDS + 1.5, `${played} s were played`);
  });

  it("follows its size and its zoom", async (tab) => {
    await tab.open(fragment(BALL));
    const session = await tab.page.context().newCDPSession(tab.page);
    for (const [width, height, deviceScaleFactor] of [
      [1, 1, 1],
      [600, 800, 1],
      [1000, 640, 1.25],
    ]) {
      await session.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile: false });
      const size = () => tab.page.locator("canvas").evaluate(({ width, height }) => `${width} ${height}`);
      await until(
        "the canvas follows",
        async () => (await size()) === `${width * deviceScaleFactor} ${height * deviceScaleFactor}`,
      );
    }
    await duplicateBall(tab);
  });
});

suite("neither", (it) => {
  it("says what is missing", async (tab) => {
    await tab.withoutWindow();
    assert.match(await tab.page.locator("#failure").innerText(), /neither WebGPU nor WebGL 2/);
    await tab.picture("message");
  });
});
