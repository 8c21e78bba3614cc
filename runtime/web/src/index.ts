import { Bundle } from "./bundle.js";
import { Native } from "./native.js";
import { World } from "./world.js";

export type * from "./bundle.js";
export type { AnimatorStatus, Entity, FootPlanting, IkGoal, Sprite } from "./entity.js";
export type { Poses } from "./poses.js";
export type {
  LayerOptions,
  LoopMode,
  PlayOptions,
  Transform,
  Value,
  Vec2,
  Vec3,
  Vec4,
} from "./types.js";
export { AnimkilnError, matrixFloats, particleFloats, trailVertexFloats } from "./types.js";
export type { ParticleBatch, Role, TrailStrip, Voice, World, WorldEvent } from "./world.js";

async function readModule(): Promise<BufferSource> {
  const url = new URL("./animkiln.wasm", import.meta.url);
  // Node's `fetch` reads no files. Asking this way leaves bundlers nothing to resolve.
  if (url.protocol === "file:") return process.getBuiltinModule("node:fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/** One instance of the WebAssembly module. Its bundles and worlds work only with each other. */
export class Runtime {
  private constructor(private readonly native: Native) {}

  /** `wasm` is the package's `animkiln.wasm`, which by default is read from beside this file. */
  static async load(wasm?: BufferSource): Promise<Runtime> {
    return new Runtime(await Native.instantiate(wasm ?? (await readModule())));
  }

  /** Copies the bytes. `label` is what errors call it. */
  open(bytes: Uint8Array | ArrayBuffer, label = "bundle"): Bundle {
    return new Bundle(
      this.native,
      ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes),
      label,
    );
  }

  createWorld(): World {
    return new World(this.native);
  }
}
