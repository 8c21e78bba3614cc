import { passWord } from "./native.js";
import type { Native } from "./native.js";
import { matrixFloats } from "./types.js";
import type { Transform, Value, Vec2, Vec3, Vec4 } from "./types.js";

export interface Asset {
  index: number;
  nameHash: bigint;
  name: string;
  /** "model", "clip", "mesh", "blend", "particle effect" and so on. */
  kind: string;
  /** The index of the model that it belongs to, or -1. */
  owner: number;
  bytes: number;
}

export interface Joint {
  name: string;
  rest: Required<Transform>;
  /** -1 for a root. Parents come first. */
  parent: number;
}

export interface Bone {
  inverseBind: number[];
  joint: number;
}

const parameterTypes = ["number", "boolean", "trigger"] as const;
export interface Parameter {
  name: string;
  type: (typeof parameterTypes)[number];
  value: number;
  /** What a blend or a matcher spans. Both are 0 for a controller's. */
  min: number;
  max: number;
}

const attributes = ["position", "normal", "uv", "color", "tangent", "bones", "weights"] as const;
const alphaModes = ["opaque", "mask", "blend"] as const;
const slots = [
  "base_color",
  "normal",
  "metallic_roughness",
  "occlusion",
  "emissive",
  "specular",
  "opacity",
] as const;
const wraps = ["repeat", "clamp", "mirror"] as const;

export interface Texture {
  image: string;
  slot: (typeof slots)[number];
  wrapU: (typeof wraps)[number];
  wrapV: (typeof wraps)[number];
  nearest: boolean;
  offset: Vec2;
  scale: Vec2;
  rotation: number;
}

export interface Mesh {
  material: string;
  color: Vec4;
  /** Without a skin, it moves with this joint. */
  joint: number;
  /** -1 for none. */
  skin: number;
  visible: boolean;
  lod: number;
  metallic: number;
  roughness: number;
  emissive: Vec3;
  alphaMode: (typeof alphaModes)[number];
  alphaCutoff: number;
  doubleSided: boolean;
  textures: Texture[];
}

export interface MorphTarget {
  morph: number;
  vertices: Uint32Array;
  positionOffsets: Float32Array;
}

/** Baked assets. All that it gives is a copy. */
export class Bundle {
  readonly id: number;
  readonly assets: readonly Asset[];

  /** Use `Runtime.open`. */
  constructor(
    private readonly native: Native,
    bytes: Uint8Array,
    label: string,
  ) {
    this.id = native.get("ak_copy_bundle", bytes, bytes.length, label).u32();
    this.assets = native.list("ak_assets", [this.id], (item, index) => ({
      index,
      nameHash: item.u64(),
      name: item.string(),
      kind: item.string(),
      owner: item.i32(),
      bytes: item.u32(),
    }));
  }

  /** A world that has used it keeps it in memory, so call `World.release` on each first. */
  close(): void {
    this.native.call("ak_close_bundle", this.id);
  }

  /** Checks every byte, as befits a file from elsewhere. */
  verify(): void {
    this.native.call("ak_verify_bundle", this.id);
  }

  /** The error for a missing name offers the nearest ones. */
  find(kind: string, name: string, owner?: Asset): Asset {
    return this.assets[
      this.native.get("ak_find_asset", this.id, kind, name, owner?.index ?? -1).u32()
    ];
  }

  joints(model: Asset): Joint[] {
    return this.native.list("ak_joints", [this.id, model.index], (item) => ({
      name: item.string(),
      rest: item.transform(),
      parent: item.i32(),
    }));
  }

  bones(model: Asset, skin: number): Bone[] {
    return this.native.list("ak_bones", [this.id, model.index, skin], (item) => ({
      inverseBind: Array.from({ length: matrixFloats }, () => item.f32()),
      joint: item.u32(),
    }));
  }

  morphNames(model: Asset): string[] {
    return this.native.list("ak_morph_names", [this.id, model.index], (item) => item.string(), 8);
  }

  /** Of a clip, a property clip, a flipbook, a curve or a scene, in seconds. */
  duration(asset: Asset): number {
    return this.native.get("ak_duration", this.id, asset.index).f64();
  }

  sampleCurve(curve: Asset, time: number): Value {
    return this.native.get("ak_sample_curve", this.id, curve.index, time).value();
  }

  /** Those of a blend, a controller or a matcher. */
  parameters(asset: Asset): Parameter[] {
    return this.native.list("ak_parameters", [this.id, asset.index], (item) => ({
      name: item.string(),
      type: parameterTypes[item.u32()],
      value: item.f32(),
      min: item.f32(),
      max: item.f32(),
    }));
  }

  /** Those that a property clip animates or a scene lists, as they start. */
  properties(asset: Asset): { name: string; value: Value }[] {
    return this.native.list("ak_properties", [this.id, asset.index], (item) => ({
      name: item.string(),
      value: item.value(),
    }));
  }

  mesh(mesh: Asset): Mesh {
    const textures = this.native.list("ak_mesh_textures", [this.id, mesh.index], (item) => ({
      image: item.string(),
      slot: slots[item.u32()],
      wrapU: wraps[item.u32()],
      wrapV: wraps[item.u32()],
      nearest: item.flag(),
      offset: item.vec2(),
      scale: item.vec2(),
      rotation: item.f32(),
    }));
    const fields = this.native.get("ak_mesh", this.id, mesh.index);
    return {
      material: fields.string(),
      color: fields.vec4(),
      joint: fields.u32(),
      skin: fields.i32(),
      visible: fields.flag(),
      lod: fields.u32(),
      metallic: fields.f32(),
      roughness: fields.f32(),
      emissive: fields.vec3(),
      alphaMode: alphaModes[fields.u32()],
      alphaCutoff: fields.f32(),
      doubleSided: fields.flag(),
      textures,
    };
  }

  /** Empty if the mesh lacks it. Bones and weights come heaviest first, in a multiple of four. */
  vertices(mesh: Asset, attribute: (typeof attributes)[number]): Float32Array {
    return new Float32Array(
      this.native.copy("ak_read_mesh", [this.id, mesh.index, passWord(attributes, attribute)], 4),
    );
  }

  indices(mesh: Asset): Uint32Array {
    return new Uint32Array(this.native.copy("ak_read_mesh_indices", [this.id, mesh.index], 4));
  }

  morphTargets(mesh: Asset): MorphTarget[] {
    return this.native.list("ak_morph_targets", [this.id, mesh.index], (item) => {
      const [vertices, offsets, , count, morph] = Array.from({ length: 5 }, () => item.u32());
      return {
        morph,
        vertices: new Uint32Array(this.native.buffer, vertices, count).slice(),
        positionOffsets: new Float32Array(this.native.buffer, offsets, 3 * count).slice(),
      };
    });
  }

  /** The file, still encoded. It is empty if the bundle only names the image. */
  image(image: Asset): { mediaType: string; file: Uint8Array<ArrayBuffer> } {
    const type = this.native.pass(() => undefined);
    const file = this.native.get("ak_image", this.id, image.index, type).bytes().slice();
    return { mediaType: this.native.cursor(type).string(), file };
  }
}
