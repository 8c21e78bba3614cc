import {
  Bone,
  BufferAttribute,
  BufferGeometry,
  Group,
  Matrix4,
  Mesh,
  Skeleton,
  SkinnedMesh,
  Texture,
} from "three";
import type { MeshStandardMaterial } from "three";

import type { Asset, Bundle } from "../bundle.js";
import type { Images } from "./images.js";
import { makeMaterial } from "./material.js";
import { setMatrix } from "./matrix.js";

export interface Part {
  name: string;
  geometry: BufferGeometry;
  material: MeshStandardMaterial;
  joint: number;
  /** -1 for a mesh that moves with its joint. */
  skin: number;
}

/** three.js reads four influences, and the heaviest come first. */
function addInfluences(geometry: BufferGeometry, bones: Float32Array, weights: Float32Array): void {
  const count = geometry.getAttribute("position").count;
  const each = bones.length / count;
  const indices = new Uint16Array(4 * count);
  const shares = new Float32Array(4 * count);
  for (let vertex = 0; vertex < count; vertex++) {
    const four = weights.subarray(vertex * each, vertex * each + 4);
    const sum = four[0] + four[1] + four[2] + four[3];
    indices.set(bones.subarray(vertex * each, vertex * each + 4), 4 * vertex);
    shares.set(
      four.map((weight) => weight / sum),
      4 * vertex,
    );
  }
  geometry.setAttribute("skinIndex", new BufferAttribute(indices, 4));
  geometry.setAttribute("skinWeight", new BufferAttribute(shares, 4));
}

function makeGeometry(bundle: Bundle, mesh: Asset, morphNames: string[]): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(bundle.indices(mesh), 1));
  for (const [name, size] of [
    ["position", 3],
    ["normal", 3],
    ["uv", 2],
    ["color", 4],
  ] as const) {
    const numbers = bundle.vertices(mesh, name);
    if (numbers.length > 0 || name === "position")
      geometry.setAttribute(name, new BufferAttribute(numbers, size));
  }
  const bones = bundle.vertices(mesh, "bones");
  if (bones.length > 0) addInfluences(geometry, bones, bundle.vertices(mesh, "weights"));
  geometry.morphTargetsRelative = true;
  for (const { morph, vertices, positionOffsets } of bundle.morphTargets(mesh)) {
    const offsets = new BufferAttribute(
      new Float32Array(geometry.getAttribute("position").array.length),
      3,
    );
    vertices.forEach((vertex, i) =>
      offsets.set(positionOffsets.subarray(3 * i, 3 * i + 3), 3 * vertex),
    );
    offsets.name = morphNames[morph];
    (geometry.morphAttributes.position ??= []).push(offsets);
  }
  return geometry;
}

/** A model's geometry and materials, which all its characters share. */
export class ModelParts {
  readonly model: Asset;
  /** Those that the source file shows, at their most detailed. */
  readonly parts: Part[] = [];

  constructor(
    readonly bundle: Bundle,
    name: string,
    images: Images = new Map(),
  ) {
    this.model = bundle.find("model", name);
    const morphNames = bundle.morphNames(this.model);
    for (const asset of bundle.assets) {
      const mesh =
        asset.kind === "mesh" && asset.owner === this.model.index ? bundle.mesh(asset) : undefined;
      if (!mesh?.visible || mesh.lod > 0) continue;
      const geometry = makeGeometry(bundle, asset, morphNames);
      const material = makeMaterial(mesh, images, this.model.index);
      material.vertexColors = geometry.hasAttribute("color");
      this.parts.push({ name: asset.name, geometry, material, joint: mesh.joint, skin: mesh.skin });
    }
  }

  /** Ordinary bones and meshes in the rest pose, for a `Puppet` to drive. */
  instantiate(): Group {
    const root = new Group();
    const bones: Bone[] = [];
    for (const { name, rest, parent } of this.bundle.joints(this.model)) {
      const bone = Object.assign(new Bone(), { name });
      bone.position.fromArray(rest.position);
      bone.quaternion.fromArray([...rest.rotation]);
      bone.scale.fromArray(rest.scale);
      (parent < 0 ? root : bones[parent]).add(bone);
      bones.push(bone);
    }
    const skeletons: Skeleton[] = [];
    for (const { name, geometry, material, joint, skin } of this.parts) {
      const mesh = skin < 0 ? new Mesh(geometry, material) : new SkinnedMesh(geometry, material);
      mesh.name = name;
      bones[joint].add(mesh);
      if (!(mesh instanceof SkinnedMesh)) continue;
      const used = this.bundle.bones(this.model, skin);
      skeletons[skin] ??= new Skeleton(
        used.map((bone) => bones[bone.joint]),
        used.map((bone) => setMatrix(new Matrix4(), bone.inverseBind)),
      );
      mesh.bind(skeletons[skin], new Matrix4());
      mesh.frustumCulled = false; // Its bounds would be those of one pose.
    }
    return root;
  }

  dispose(): void {
    for (const { geometry, material } of this.parts) {
      geometry.dispose();
      material.dispose();
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
    }
  }
}
