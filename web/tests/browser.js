// Serves the built page, and works it in Chromium as a user would.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const BUILD = process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
const PICTURES = join(BUILD, "web-pictures");
/** The page must work under any path, and from a server that knows only these types. */
const FOLDER = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const QUIET = ["--disable-background-networking", "--disable-quic"];
const SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
export const BACK_ENDS = {
  webgpu: [
    ...SOFTWARE,
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
  ],
  webgl2: [...SOFTWARE, "--disable-features=WebGPUService"],
  neither: ["--disable-features=WebGPUService", "--disable-3d-apis"],
};

/** Runs the desktop's program, and returns what it prints. */
export function topple(...args) {
  const program = process.env.TOPPLE ?? join(BUILD, "release/topple");
  return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

export async function until(what, condition, seconds = 30) {
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await sleep(50)) {
    const outcome = await condition();
    if (outcome) return outcome;
  }
  throw new Error(`It never came true that ${what}.`);
}

/** A server and a browser. */
export class Site {
  folder = mkdtempSync(join(tmpdir(), "topple-"));
  requests = [];

  static async start(backEnd) {
    const site = new Site();
    site.server = createServer(({ url }, response) => {
      site.requests.push(url);
      const name = url === FOLDER ? "index.html" : basename(url);
      try {
        const bytes = readFileSync(join(BUILD, "web", url.startsWith(FOLDER) ? name : "nothing"));
        response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(bytes);
      } catch {
        response.writeHead(404).end();
      }
    });
    await new Promise((resolve) => site.server.listen(0, "127.0.0.1", resolve));
    site.address = `http://127.0.0.1:${site.server.address().port}${FOLDER}`;
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    site.browser = await chromium.launch({ executablePath, args: [...QUIET, ...BACK_ENDS[backEnd]] });
    site.backEnd = backEnd;
    return site;
  }

  async stop() {
    await this.browser.close();
    this.server.close();
    rmSync(this.folder, { recursive: true });
  }

  /** The text of the replay of a run on the desktop. */
  record(...run) {
    const path = join(this.folder, "run.replay");
    topple("run", ...run, "--record", path);
    return gunzipSync(readFileSync(path)).toString();
  }

  /** A tab of a new user, with nothing stored, which is closed when the test ends. */
  async tab(test, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await this.browser.newContext({ viewport: { width: 1000, height: 640 }, permissions, ...options });
    context.setDefaultTimeout(60_000);
    test.after(() => context.close());
    return new Tab(this, await context.newPage());
  }
}

export class Tab {
  /** Errors in the console, such as the graphics' own, and uncaught ones. */
  errors = [];

  constructor(site, page) {
    Object.assign(this, { site, page });
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => {
      if (message.type() === "error" || /GL_INVALID|INVALID_|Invalid /.test(message.text()))
        this.errors.push(message.text());
    });
  }

  async open(link = this.site.address) {
    await this.page.goto(link.startsWith("#") ? this.site.address + link : link);
    return this.shown();
  }

  /** In a browser with no graphics, the program loads and is then idle. */
  async withoutWindow() {
    await this.page.goto(this.site.address);
    await this.page.locator("#failure[open]").waitFor();
    return this;
  }

  async play(replay) {
    const check = async (text) => [...(await import("./topple.js")).check(text)];
    const [departure, milliseconds] = await this.page.evaluate(check, replay);
    return { departure, milliseconds };
  }

  async shown() {
    await this.page.locator("#loading").waitFor({ state: "hidden" });
    await this.frames(10);
    return this;
  }

  async frames(count) {
    await this.page.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  titled(title) {
    return until(`the title is ${title}`, async () => (await this.page.title()) === `${title} - Topple`);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames(3);
    }
  }

  /** Runs the best match in the command search. */
  async command(name) {
    await this.press("Control+k");
    await this.page.keyboard.type(name);
    await this.press("Enter");
  }

  /** Returns the path of the file that `act` has the page download. */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    const path = join(mkdtempSync(join(this.site.folder, "download-")), download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** The world as it is now, as a scene file. */
  state() {
    return this.download(() => this.command("save the current state"));
  }

  async share() {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.command("share a link");
    return until("a link is copied", () => this.page.evaluate(() => navigator.clipboard.readText()));
  }

  /** Drops files, given as their names and texts. */
  async drop(files, [clientX, clientY] = [500, 400]) {
    await this.page.evaluate(
      ({ files, clientX, clientY }) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer, clientX, clientY }));
      },
      { files, clientX, clientY },
    );
  }

  /** Keeps a screenshot for a person to look at, and returns it. */
  picture(name) {
    mkdirSync(PICTURES, { recursive: true });
    return this.page.screenshot({ path: join(PICTURES, `${this.site.backEnd}-${name}.png`) });
  }
}
