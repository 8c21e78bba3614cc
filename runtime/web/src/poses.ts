import { putEntity } from "./entity.js";
import type { Entity } from "./entity.js";
import { Block } from "./native.js";
import type { CName, Native } from "./native.js";
import { matrixFloats } from "./types.js";

/**
 * Reads the latest poses of some entities, one entity after another, in one call each.
 *
 * The arrays lie in the module's memory. One is overwritten when it is asked for again, and becomes
 * empty if that memory grows, which any call may cause. So use or copy it before the next call.
 */
export class Poses {
  private readonly handles: Block;
  private readonly blocks = new Map<string, Block>();

  /** Use `World.poses`. */
  constructor(
    private readonly native: Native,
    private readonly world: number,
    readonly entities: readonly Entity[],
  ) {
    this.handles = new Block(native);
    this.handles.reserve(8 * entities.length);
    entities.reduce(putEntity, native.cursor(this.handles.address));
  }

  private read(name: CName, each: number, ...more: number[]): Float32Array {
    const key = name + more.join();
    const block = this.blocks.get(key) ?? new Block(this.native);
    this.blocks.set(key, block);
    return this.native.floats(block, each, name, [
      this.world,
      this.handles.address,
      this.entities.length,
      ...more,
    ]);
  }

  worldMatrices(): Float32Array {
    return this.read("ak_world_matrices", matrixFloats);
  }
  /** In model space, as are the skinning matrices. */
  jointMatrices(): Float32Array {
    return this.read("ak_joint_matrices", matrixFloats);
  }
  skinningMatrices(skin = 0): Float32Array {
    return this.read("ak_skinning_matrices", matrixFloats, skin);
  }
  morphWeights(): Float32Array {
    return this.read("ak_morph_weights", 1);
  }

  dispose(): void {
    for (const block of [this.handles, ...this.blocks.values()]) block.free();
  }
}
