import {
  DataTexture,
  FloatType,
  Group,
  InstancedBufferGeometry,
  Mesh,
  MeshDepthMaterial,
  RGBADepthPacking,
  RGBAFormat,
} from "three";
import type { Material } from "three";

import type { Entity } from "../entity.js";
import type { Poses } from "../poses.js";
import { matrixFloats } from "../types.js";
import type { World } from "../world.js";
import type { ModelParts, Part } from "./model-parts.js";

const matricesInRow = 512;

const declarations = `
uniform highp sampler2D crowdPlaces, crowdBones;
uniform int crowdBoneCount, crowdJoint;
attribute vec4 skinIndex, skinWeight;

mat4 crowdMatrix(highp sampler2D matrices, int index) {
  ivec2 at = ivec2(3 * (index % ${matricesInRow}), index / ${matricesInRow});
  return transpose(mat4(texelFetch(matrices, at, 0), texelFetch(matrices, at + ivec2(1, 0), 0),
                        texelFetch(matrices, at + ivec2(2, 0), 0), vec4(0, 0, 0, 1)));
}
mat4 crowdBone(float index) { return crowdMatrix(crowdBones, gl_InstanceID * crowdBoneCount + int(index)); }
`;

const skinning = `
mat4 crowdSkin = crowdMatrix(crowdPlaces, gl_InstanceID) * (crowdJoint >= 0 ? crowdBone(float(crowdJoint)) :
  crowdBone(skinIndex.x) * skinWeight.x + crowdBone(skinIndex.y) * skinWeight.y +
  crowdBone(skinIndex.z) * skinWeight.z + crowdBone(skinIndex.w) * skinWeight.w);
`;

/** Matrices for a vertex shader. */
class Palette {
  readonly texture: DataTexture;
  readonly count: number;
  private readonly numbers: Float32Array;

  constructor(private readonly read: () => Float32Array) {
    this.count = read().length / matrixFloats;
    const rows = Math.max(Math.ceil(this.count / matricesInRow), 1);
    this.numbers = new Float32Array(rows * matricesInRow * matrixFloats);
    this.texture = new DataTexture(this.numbers, 3 * matricesInRow, rows, RGBAFormat, FloatType);
  }

  update(): void {
    this.numbers.set(this.read());
    this.texture.needsUpdate = true;
  }
}

/** Characters of one model, in one draw call for each mesh. They show no morphs, and are not culled. */
export class Crowd extends Group {
  private readonly poses: Poses;
  private readonly places: Palette;
  /** By skin; -1 has the joints, for the meshes without one. */
  private readonly palettes = new Map<number, Palette>();
  private readonly owned: { dispose(): void }[] = [];

  /** Every entity must outlive it. */
  constructor(world: World, model: ModelParts, entities: readonly Entity[]) {
    super();
    this.poses = world.poses(entities);
    this.places = new Palette(() => this.poses.worldMatrices());
    for (const part of model.parts) this.add(this.meshOf(part));
    this.update();
  }

  private meshOf(part: Part): Mesh {
    const { skin } = part;
    const palette =
      this.palettes.get(skin) ??
      new Palette(() =>
        skin < 0 ? this.poses.jointMatrices() : this.poses.skinningMatrices(skin),
      );
    this.palettes.set(skin, palette);
    const geometry = new InstancedBufferGeometry().setIndex(part.geometry.index);
    geometry.attributes = part.geometry.attributes;
    geometry.instanceCount = this.poses.entities.length;

    const skinned = <T extends Material>(material: T): T => {
      material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, {
          crowdPlaces: { value: this.places.texture },
          crowdBones: { value: palette.texture },
          crowdBoneCount: { value: palette.count / geometry.instanceCount },
          crowdJoint: { value: skin < 0 ? part.joint : -1 },
        });
        shader.vertexShader = shader.vertexShader
          .replace("#include <skinning_pars_vertex>", declarations)
          .replace("#include <skinbase_vertex>", skinning)
          .replace("#include <skinnormal_vertex>", "objectNormal = mat3(crowdSkin) * objectNormal;")
          .replace(
            "#include <skinning_vertex>",
            "transformed = (crowdSkin * vec4(transformed, 1)).xyz;",
          );
      };
      this.owned.push(material);
      return material;
    };
    this.owned.push(geometry);
    return Object.assign(new Mesh(geometry, skinned(part.material.clone())), {
      name: part.name,
      frustumCulled: false,
      customDepthMaterial: skinned(new MeshDepthMaterial({ depthPacking: RGBADepthPacking })),
    });
  }

  /** After `World.update`. */
  update(): void {
    for (const palette of [this.places, ...this.palettes.values()]) palette.update();
  }

  dispose(): void {
    for (const { texture } of [this.places, ...this.palettes.values()]) texture.dispose();
    for (const each of [this.poses, ...this.owned]) each.dispose();
  }
}
