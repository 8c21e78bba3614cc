import type { Bundle } from "./bundle.js";
import type { Cursor } from "./cursor.js";
import { Entity, passBundles, putEntity } from "./entity.js";
import { Block, passTransform, passValue, passVec3 } from "./native.js";
import type { Native } from "./native.js";
import { Poses } from "./poses.js";
import { particleFloats, trailVertexFloats } from "./types.js";
import type { Transform, Value, Vec3 } from "./types.js";

export interface WorldEvent {
  /** In the asset that it came from. */
  time: number;
  /** How long before the end of the update it happened. */
  age: number;
  entity: Entity;
  name: string;
  clip: string;
  text: string;
  type: "event" | "finished";
  weight: number;
  value: number | undefined;
}

export interface Voice {
  id: bigint;
  time: number;
  entity: Entity;
  sound: string;
  clip: string;
  rate: number;
  gain: number;
}

export const billboards = ["camera", "velocity", "off"] as const;
export interface ParticleBatch {
  material: string;
  mesh: string;
  image: string;
  /** `particleFloats` numbers for each. */
  particles: Float32Array;
  billboard: (typeof billboards)[number];
  stretch: number;
  columns: number;
  rows: number;
}

export interface TrailStrip {
  entity: Entity;
  material: string;
  /** A triangle strip, with `trailVertexFloats` numbers for each vertex. */
  vertices: Float32Array;
}

/** An entity of the game's that stands in for one of a scene's. */
export interface Role {
  name: string;
  entity: Entity;
  takesTransform?: boolean;
  takesPlay?: boolean;
  takesIk?: boolean;
  fade?: number;
}

/** Entities, and the systems that animate them. Times are in seconds. */
export class World {
  readonly id: number;
  private readonly particleBlock: Block;
  private readonly trailBlock: Block;

  /** Use `Runtime.createWorld`. */
  constructor(private readonly native: Native) {
    this.id = native.get("ak_create_world", undefined).u32();
    this.particleBlock = new Block(native);
    this.trailBlock = new Block(native);
  }

  private entity(fields: Cursor): Entity {
    return new Entity(this.native, this.id, fields.u32(), fields.u32());
  }
  private part(block: Block, each: number, fields: Cursor): Float32Array {
    return new Float32Array(
      this.native.buffer,
      block.address + 4 * each * fields.u32(),
      each * fields.u32(),
    );
  }

  /** Garbage collection does not free a world, a bundle or `Poses`. */
  destroy(): void {
    this.native.call("ak_destroy_world", this.id);
    this.particleBlock.free();
    this.trailBlock.free();
  }
  update(dt: number): void {
    this.native.call("ak_update", this.id, dt);
  }
  get time(): number {
    return this.native.get("ak_world_time", this.id).f64();
  }

  create(transform?: Transform): Entity {
    return this.entity(this.native.get("ak_create_entity", this.id, passTransform(transform)));
  }
  spawnModel(bundle: Bundle, model: string, transform?: Transform): Entity {
    return this.entity(
      this.native.get("ak_spawn_model", this.id, bundle.id, model, passTransform(transform)),
    );
  }
  /** Gives the entity that stands for the scene. With a transform, that is the parent of the rest. */
  spawnScene(
    bundle: Bundle,
    scene: string,
    transform?: Transform,
    roles: readonly Role[] = [],
  ): Entity {
    const size = 40;
    const names = roles.map((role) => this.native.pass(role.name));
    const list = this.native.pass(new Uint8Array(size * roles.length));
    roles.forEach((role, i) => {
      const fields = this.native
        .cursor(list + i * size)
        .putInts(size, role.takesTransform, role.takesPlay, role.takesIk);
      putEntity(fields.putDoubles(role.fade), role.entity).putInts(names[i]);
    });
    return this.entity(
      this.native.get(
        "ak_spawn_scene",
        this.id,
        bundle.id,
        scene,
        passTransform(transform),
        list,
        roles.length,
      ),
    );
  }
  /** All that have a transform. */
  entities(): Entity[] {
    return this.native.list("ak_entities", [this.id], (item) => this.entity(item), 8);
  }
  poses(entities: readonly Entity[]): Poses {
    return new Poses(this.native, this.id, [...entities]);
  }

  /** Lets clips animate a property of the game's. Every entity has it from then on. */
  registerProperty(name: string, initial: Value): void {
    this.native.call("ak_register_property", this.id, name, passValue(initial));
  }

  /** What the last update reported. */
  events(): WorldEvent[] {
    return this.native.list("ak_events", [this.id], (item) => {
      const head = {
        time: item.f64(),
        age: item.f64(),
        entity: this.entity(item),
        name: item.string(),
        clip: item.string(),
        text: item.string(),
      };
      const [type, weight, value] = [
        item.flag() ? "finished" : "event",
        item.f32(),
        item.f32(),
      ] as const;
      return { ...head, type, weight, value: item.flag() ? value : undefined };
    });
  }
  voices(): Voice[] {
    return this.native.list("ak_voices", [this.id], (item) => ({
      id: item.u64(),
      time: item.f64(),
      entity: this.entity(item),
      sound: item.string(),
      clip: item.string(),
      rate: item.f32(),
      gain: item.f32(),
    }));
  }

  /** With `eye`, each batch is sorted back to front. Its array lasts as those of `Poses` do. */
  particles(eye?: Vec3): ParticleBatch[] {
    this.native.floats(this.particleBlock, particleFloats, "ak_fill_particles", [
      this.id,
      passVec3(eye),
    ]);
    return this.native.list("ak_particle_batches", [this.id], (item) => ({
      material: item.string(),
      mesh: item.string(),
      image: item.string(),
      particles: this.part(this.particleBlock, particleFloats, item),
      billboard: billboards[item.u32()],
      stretch: item.f32(),
      columns: item.u32(),
      rows: item.u32(),
    }));
  }
  trails(eye: Vec3): TrailStrip[] {
    this.native.floats(this.trailBlock, trailVertexFloats, "ak_fill_trails", [
      this.id,
      passVec3(eye),
    ]);
    return this.native.list("ak_trail_strips", [this.id], (item) => ({
      entity: this.entity(item),
      material: item.string(),
      vertices: this.part(this.trailBlock, trailVertexFloats, item),
    }));
  }

  /** Puts `fresh` in the place of `old`. What plays keeps its phase, parameters and state. */
  reload(old: Bundle, fresh: Bundle): void {
    this.native.call("ak_reload", this.id, old.id, fresh.id);
  }
  /** Lets go of a bundle once nothing uses it. */
  release(bundle: Bundle): void {
    this.native.call("ak_release_bundle", this.id, bundle.id);
  }

  /** For rollback within this world. */
  snapshot(): Uint8Array {
    return new Uint8Array(this.native.copy("ak_save_snapshot", [this.id], 1));
  }
  restore(snapshot: Uint8Array): void {
    this.native.call("ak_restore_snapshot", this.id, snapshot, snapshot.length);
  }
  /** Saved state, which native code and later releases can load too. */
  save(): Uint8Array {
    return new Uint8Array(this.native.copy("ak_save_world", [this.id], 1));
  }
  load(state: Uint8Array, bundles: readonly Bundle[]): void {
    this.native.call("ak_load_world", this.id, state, state.length, ...passBundles(bundles));
  }
}
