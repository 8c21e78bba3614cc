// Its screenshots go to build/web/screenshots.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { after, afterEach, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { inCheckout, inScratch, run, sampleBundle } from "./support.js";

const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({
  executablePath,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
const page = await browser.newPage({ viewport: { width: 900, height: 560 } });
const complaints = [];
page.on("console", (line) => line.type() === "error" && complaints.push(line.text()));
page.on(
  "request",
  (request) => request.url().startsWith("file:") || complaints.push(request.url()),
);
after(() => browser.close());

beforeEach(async () => {
  await page.goto(pathToFileURL(inCheckout("build/web/index.html")).href);
  await page.getByText("scene showcase").waitFor();
});
afterEach(() => assert.deepEqual(complaints.splice(0), []));

const settle = () =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
const pick = (label) => page.selectOption("#assets", { label });
const scrub = (seconds) => page.fill("#time", String(seconds));

/** The view's pixels, as [r, g, b]. */
async function look(name) {
  await settle();
  await page.screenshot({ path: inCheckout(`build/web/screenshots/${name}.png`) });
  const numbers = await page.evaluate(
    () =>
      new Promise((done) =>
        requestAnimationFrame(() => {
          const small = new OffscreenCanvas(160, 128).getContext("2d");
          small.drawImage(document.getElementById("view"), 0, 0, 160, 128);
          done([...small.getImageData(0, 0, 160, 128).data]);
        }),
      ),
  );
  return Array.from({ length: numbers.length / 4 }, (_, i) => numbers.slice(4 * i, 4 * i + 3));
}
const bright = (pixels) => pixels.filter((rgb) => Math.max(...rgb) > 125).length;
const differences = (a, b) =>
  a.filter((rgb, i) => rgb.some((x, c) => Math.abs(x - b[i][c]) > 40)).length;

async function drop(path, name) {
  const dataTransfer = await page.evaluateHandle(
    ([base64, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(
        new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name),
      );
      return transfer;
    },
    [readFileSync(path, "base64"), name],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

async function dropAndWait(path, name) {
  await drop(path, name);
  await page.getByRole("heading", { name }).waitFor();
  await settle();
}

test("the showcase scrubs to the same picture each time, and orbits", async () => {
  await scrub(0.75);
  const first = await look("showcase");
  assert.ok(bright(first) > 200);
  await scrub(2);
  assert.ok(differences(first, await look("later")) > 100);
  await scrub(0.75);
  assert.equal(differences(first, await look("showcase")), 0);
  await page.mouse.move(600, 300);
  await page.mouse.down();
  await page.mouse.move(750, 330);
  await page.mouse.up();
  assert.ok(differences(first, await look("orbited")) > 200);
});

test("a parameter moves the pose, and a crowd fills the view", async () => {
  await pick("move");
  await settle();
  await scrub(0.2);
  const idle = await look("idle");
  await page.locator("#controls input[type=number]").fill("3.6");
  assert.ok(differences(idle, await look("running")) > 100);
  await page.fill("#crowd", "100");
  await page.keyboard.press("Enter");
  const columns = new Set(
    (await look("crowd")).flatMap((rgb, i) => (Math.max(...rgb) > 125 ? [i % 160] : [])),
  );
  assert.ok(columns.size > 60);
});

test("a trigger changes the state, and names stay text", async () => {
  const evil = "<img src=x onerror=document.title='owned'>";
  writeFileSync(
    inScratch("game.json"),
    JSON.stringify({
      include: [inCheckout("samples/assets/hero.json")],
      controllers: {
        [evil]: {
          start: "calm",
          parameters: { [`go${evil}`]: "trigger" },
          states: { calm: { play: "idle" }, [evil]: { play: "wave" } },
          transitions: [{ from: "calm", to: evil, when: [{ parameter: `go${evil}` }] }],
        },
      },
    }),
  );
  run("animkiln", "bake", "game.json", "-o", "game.akb");
  await dropAndWait(inScratch("game.akb"), `${evil}.akb`);
  await page.getByText("state calm").waitFor();
  await page.getByRole("button", { name: `go${evil}` }).click();
  await page.getByText(`state ${evil}`).waitFor();
  await look("trigger");
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), "animkiln");
});

test("particles and sprites show their image", async () => {
  // A TGA of one magenta pixel.
  writeFileSync(
    inScratch("dot.tga"),
    Uint8Array.of(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 255, 0, 255),
  );
  writeFileSync(
    inScratch("dots.json"),
    JSON.stringify({
      particles: { dots: { rate: 50, lifetime: 2, size: 0.3, image: "dot.tga" } },
      scenes: { sign: { entities: [{ name: "sign", sprite: { image: "dot.tga" } }] } },
    }),
  );
  run("animkiln", "bake", "dots.json", "--textures", "-o", "dots.akb");
  await dropAndWait(inScratch("dots.akb"), "dots.akb");
  for (const name of ["sign", "dots", "dot.tga"]) {
    await pick(name);
    await settle();
    await scrub(0.5);
    assert.ok(
      (await look(name)).filter(([r, g, b]) => r > 200 && g < 60 && b > 200).length > 50,
      name,
    );
  }
});

test("a clip of morphs moves a face, and a crowd that is destroyed goes", async () => {
  writeFileSync(
    inScratch("acts.json"),
    JSON.stringify({
      include: [inCheckout("samples/assets/hero.json")],
      clips: {
        wink: {
          tracks: [
            {
              target: "morph.eyes/blink",
              keys: [
                { time: 0, value: 0 },
                { time: 1, value: 1 },
              ],
            },
          ],
        },
      },
      sequences: { vanish: { steps: [{ wait: 0.2 }, { destroy: true }] } },
    }),
  );
  run("animkiln", "bake", "acts.json", "-o", "acts.akb");
  await dropAndWait(inScratch("acts.akb"), "acts.akb");
  await pick("wink");
  await scrub(0);
  const awake = await look("awake");
  await scrub(1);
  assert.ok(differences(awake, await look("asleep")) > 0);
  await pick("vanish");
  await page.fill("#crowd", "9");
  await page.keyboard.press("Enter");
  await scrub(1);
  assert.equal(bright(await look("vanished")), 0);
  assert.equal(await page.textContent("#message"), "");
});

test("every kind of asset in the samples can be picked", async () => {
  const seen = new Set();
  for (const name of ["showcase", "barrage", "tweened_sprites", "own_component", "roam"]) {
    await dropAndWait(sampleBundle(name), `${name}.akb`);
    for (const [kind, value] of await page.$$eval("optgroup", (groups) =>
      groups.map((group) => [group.label, group.firstChild.value]),
    )) {
      await page.selectOption("#assets", value);
      await settle();
      assert.equal(await page.textContent("#message"), "", `${name}: ${kind}`);
      assert.ok((await page.textContent("#notes")).startsWith(kind));
      seen.add(kind);
    }
  }
  assert.ok(seen.size >= 13, [...seen].join());
});

test("a file that is no bundle, or a damaged one, gives a message", async () => {
  await drop(inCheckout("samples/assets/hero.glb"), "hero.glb");
  await page
    .getByRole("alert")
    .getByText(/hero\.glb: .*bundle/)
    .waitFor();
  await look("no-bundle");
  const bytes = readFileSync(sampleBundle("hero"));
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(inScratch("damaged.akb"), bytes);
  await drop(inScratch("damaged.akb"), "damaged.akb");
  await page
    .getByRole("alert")
    .getByText(/damaged\.akb: /)
    .waitFor();
  assert.equal(await page.textContent("#title"), "showcase");
});
