import { Matrix4 } from "three";
import type { Mesh, Object3D } from "three";

import type { Bundle } from "../bundle.js";
import type { Entity } from "../entity.js";
import type { Poses } from "../poses.js";
import type { World } from "../world.js";
import { setMatrix } from "./matrix.js";

/** three.js's loaders change some names, and keep the file's own here. */
function nameOf(object: Object3D | null): string {
  return String(object?.userData.name ?? object?.userData.originalName ?? object?.name);
}

/**
 * Drives three.js objects from a character: those of `ModelParts.instantiate`, or those that a
 * loader made from the file that was baked. Joints and morphs are matched by name.
 */
export class Puppet {
  private readonly poses: Poses;
  private readonly joints: [joint: number, object: Object3D][] = [];
  private readonly morphs: [morph: number, influences: number[], target: number][] = [];
  private readonly place = new Matrix4();

  constructor(
    world: World,
    bundle: Bundle,
    readonly entity: Entity,
    readonly root: Object3D,
  ) {
    const model = bundle.find("model", entity.animator()?.model ?? "");
    const unclaimed = new Map(bundle.joints(model).map(({ name }, index) => [name, index]));
    const morphNames = bundle.morphNames(model);
    root.traverse((object) => {
      const joint = object === root ? undefined : unclaimed.get(nameOf(object));
      if (joint !== undefined) {
        unclaimed.delete(nameOf(object));
        object.matrixAutoUpdate = object.matrixWorldAutoUpdate = false;
        this.joints.push([joint, object]);
      }
      const { morphTargetDictionary = {}, morphTargetInfluences = [] } = object as Partial<Mesh>;
      for (const [name, target] of Object.entries(morphTargetDictionary)) {
        const spellings = [name, `${nameOf(object)}/${name}`, `${nameOf(object.parent)}/${name}`];
        const morph = spellings.map((each) => morphNames.indexOf(each)).find((index) => index >= 0);
        if (morph !== undefined) this.morphs.push([morph, morphTargetInfluences, target]);
      }
    });
    this.poses = world.poses([entity]);
  }

  /** After `World.update`. The entity's place is taken within the root's own. */
  update(): void {
    this.root.updateWorldMatrix(true, false);
    setMatrix(this.place, this.poses.worldMatrices()).premultiply(this.root.matrixWorld);
    const matrices = this.poses.jointMatrices();
    for (const [joint, object] of this.joints)
      setMatrix(object.matrixWorld, matrices, joint).premultiply(this.place);
    const weights = this.poses.morphWeights();
    for (const [morph, influences, target] of this.morphs) influences[target] = weights[morph];
  }

  dispose(): void {
    this.poses.dispose();
  }
}
