import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export const inCheckout = (path) => resolve(process.env.ANIMKILN_CHECKOUT, path);
export const sampleBundle = (name) => inCheckout(`build/release/samples/${name}.akb`);

const scratch = mkdtempSync(join(tmpdir(), "animkiln-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
export const inScratch = (path) => join(scratch, path);

export function run(program, ...words) {
  const options = { cwd: scratch, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" };
  return execFileSync(inCheckout(`build/release/bin/${program}`), words, options);
}

/** Without its textures, which Node cannot decode. */
export function loadGlb(path) {
  const loader = new GLTFLoader().register(() => ({
    name: "no_textures",
    loadTexture: async () => null,
  }));
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}
