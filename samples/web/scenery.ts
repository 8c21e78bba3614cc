import type { Bundle, Entity } from "animkiln";
import { Crowd, Effects, ModelParts, Puppet, setMatrix } from "animkiln/three";
import type { Images } from "animkiln/three";
import {
  AxesHelper,
  Box3,
  BufferGeometry,
  DoubleSide,
  Group,
  Line,
  LineBasicMaterial,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  SkeletonHelper,
  SkinnedMesh,
  Vector3,
} from "three";
import type { Camera, Object3D } from "three";

import type { Performance } from "./performance.js";

/** An open bundle, with what is made from it once. */
export class Library {
  private readonly models = new Map<string, ModelParts>();

  constructor(
    readonly bundle: Bundle,
    readonly images: Images,
  ) {}

  model(name: string): ModelParts {
    const parts = this.models.get(name) ?? new ModelParts(this.bundle, name, this.images);
    this.models.set(name, parts);
    return parts;
  }

  dispose(): void {
    for (const each of [...this.models.values(), ...this.images.values()]) each.dispose();
    this.bundle.close();
  }
}

interface Figure {
  entity: Entity;
  object: Object3D;
  update(): void;
}

/** What a performance looks like. */
export class Scenery extends Group {
  showsSkeletons = false;
  private figures: Figure[] = [];
  private readonly effects: Effects;
  private readonly owned: { dispose(): void }[] = [];
  private crowd?: Crowd;

  constructor(
    private readonly library: Library,
    private readonly performance: Performance,
  ) {
    super();
    const { world, asset } = performance;
    this.add((this.effects = this.own(new Effects(world, library.images))));
    for (const entity of world.entities()) {
      const model = entity.animator()?.model;
      if (model !== undefined) this.figures.push(this.character(entity, model));
      else if (entity.sprite()) this.figures.push(this.sprite(entity));
      else if (asset.kind === "spline" || asset.kind === "sequence")
        this.figures.push(this.placed(entity, this.own(new AxesHelper(0.3))));
    }
    if (this.figures.length > 0) this.add(...this.figures.map(({ object }) => object));
    if (asset.kind === "image") this.addImage();
    if (asset.kind === "curve") this.addPlot();
  }

  private own<T extends { dispose(): void }>(thing: T): T {
    this.owned.push(thing);
    return thing;
  }

  private character(entity: Entity, name: string): Figure {
    const { asset, world } = this.performance;
    const model = this.library.model(name);
    const object = model.instantiate();
    const puppet = this.own(new Puppet(world, model.bundle, entity, object));
    object.traverse((part) => {
      if (part instanceof Mesh && asset.kind === "mesh") part.visible = part.name === asset.name;
      if (part instanceof SkinnedMesh) this.own(part.skeleton);
    });
    const skeleton = this.own(new SkeletonHelper(object));
    const update = (): void => {
      puppet.update();
      skeleton.visible = this.showsSkeletons || model.parts.length === 0;
    };
    return { entity, object: new Group().add(object, skeleton), update };
  }

  private placed(entity: Entity, child: Object3D, also?: () => void): Figure {
    const poses = this.own(this.performance.world.poses([entity]));
    const object = Object.assign(new Group().add(child), { matrixAutoUpdate: false });
    const update = (): void => {
      setMatrix(object.matrix, poses.worldMatrices());
      also?.();
    };
    return { entity, object, update };
  }

  private card(): Mesh<PlaneGeometry, MeshBasicMaterial> {
    return new Mesh(
      this.own(new PlaneGeometry()),
      this.own(new MeshBasicMaterial({ side: DoubleSide, transparent: true })),
    );
  }

  private sprite(entity: Entity): Figure {
    const card = this.card();
    card.material.map =
      [...this.library.images].find(
        ([image]) => image.owner < 0 && image.nameHash === entity.sprite()?.image,
      )?.[1] ?? null;
    return this.placed(entity, card, () => {
      const sprite = entity.sprite();
      if (!sprite) return;
      const [[left, top], [right, bottom]] = [sprite.uvMin, sprite.uvMax];
      card.position.set(...sprite.position, 0);
      card.scale.set(...sprite.size, 1);
      card.rotation.z = sprite.rotation;
      card.material.color.fromArray(sprite.tint);
      card.material.opacity = sprite.tint[3];
      card.geometry.attributes.uv.array.set([left, top, right, top, left, bottom, right, bottom]);
      card.geometry.attributes.uv.needsUpdate = true;
    });
  }

  private addImage(): void {
    const card = this.card();
    const map = this.library.images.get(this.performance.asset);
    if (!map)
      throw new Error(
        `"${this.performance.asset.name}" is not in the bundle, or this browser cannot read it; bake with --textures`,
      );
    const { width, height } = map.image as ImageBitmap;
    card.material.map = map;
    card.scale.set(width / height, -1, 1);
    card.position.y = 0.5;
    this.add(card);
  }

  /** Time runs along X, and each of the value's numbers is a line. */
  private addPlot(): void {
    const { asset, duration } = this.performance;
    const values = Array.from({ length: 201 }, (_, i) =>
      this.library.bundle.sampleCurve(asset, (i / 200) * duration),
    );
    const reach = Math.max(...values.flatMap(({ numbers }) => numbers.map(Math.abs)), 1e-9);
    const count = { float: 1, vec2: 2, vec3: 3, quat: 4, color: 4 }[values[0].type];
    ["#ff7060", "#70e080", "#70a0ff", "#ffffff"].slice(0, count).forEach((color, part) => {
      const points = values.map(
        ({ numbers }, i) => new Vector3(i / 100 - 1, numbers[part] / reach, 0),
      );
      this.add(
        new Line(
          this.own(new BufferGeometry().setFromPoints(points)),
          this.own(new LineBasicMaterial({ color })),
        ),
      );
    });
  }

  /** Of all but the crowd and the effects. */
  bounds(): Box3 {
    this.updateMatrixWorld(true);
    const box = new Box3();
    for (const child of this.children) {
      if (child === this.effects || child === this.crowd) continue;
      child.traverseVisible((part) => {
        if (part instanceof Mesh || part instanceof Line) box.expandByObject(part, true);
      });
    }
    return box;
  }

  addCrowd(): void {
    const { world, lead, crowd } = this.performance;
    const model = lead.animator()?.model;
    if (model !== undefined && crowd.length > 0)
      this.add((this.crowd = this.own(new Crowd(world, this.library.model(model), crowd))));
  }

  update(camera: Camera): void {
    for (const { entity, object } of this.figures) object.visible = entity.alive;
    this.figures = this.figures.filter(({ object }) => object.visible);
    for (const figure of this.figures) figure.update();
    // A sequence may destroy those who play it.
    if (this.crowd) this.crowd.visible = this.performance.crowd.every(({ alive }) => alive);
    if (this.crowd?.visible) this.crowd.update();
    this.effects.update(camera);
  }

  dispose(): void {
    this.removeFromParent();
    for (const each of this.owned) each.dispose();
  }
}
