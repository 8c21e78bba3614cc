import type { Bundle } from "./bundle.js";
import type { Cursor } from "./cursor.js";
import { passTransform, passValue, passVec3, passWord } from "./native.js";
import type { Argument, CName, Native } from "./native.js";
import { loopModes } from "./types.js";
import type {
  LayerOptions,
  LoopMode,
  PlayOptions,
  Transform,
  Value,
  Vec2,
  Vec3,
  Vec4,
} from "./types.js";

const players = ["clip", "flipbook", "sequence", "follower"] as const;

const ikKinds = ["two_bone", "look_at", "chain", "upright_look_at"] as const;
/** A point is in the character's model space or, with an entity, in that entity's space. */
export interface IkGoal {
  kind: (typeof ikKinds)[number];
  joints: readonly string[];
  target?: Vec3;
  targetEntity?: Entity;
  pole?: Vec3;
  poleEntity?: Entity;
  forward?: Vec3;
  /** In radians. */
  limit?: number;
  weight?: number;
}

export interface FootPlanting {
  pelvis: string;
  legs: readonly (readonly [hip: string, knee: string, ankle: string])[];
  maxStep?: number;
  maxTilt?: number;
  weight?: number;
  kneeForward?: Vec3;
  smooth?: number;
}

export interface AnimatorStatus {
  time: number;
  phase: number;
  model: string;
  state: string;
  /** The last update's root motion, in the entity's own space. */
  rootTranslation: Vec3;
  rootYaw: number;
  speed: number;
  playing: boolean;
}

export interface Sprite {
  /** The `nameHash` of its sheet, or 0. */
  image: bigint;
  position: Vec2;
  size: Vec2;
  rotation: number;
  tint: Vec4;
  frame: number;
  uvMin: Vec2;
  uvMax: Vec2;
}

export function putEntity(fields: Cursor, entity: Entity | undefined): Cursor {
  return fields.putInts(entity?.index ?? 0, entity?.generation ?? 0);
}

export function passBundles(bundles: readonly Bundle[]): Argument[] {
  return [new Uint8Array(Uint32Array.from(bundles, (bundle) => bundle.id).buffer), bundles.length];
}

const passEntity =
  (entity: Entity | undefined): Argument =>
  (fields) =>
    putEntity(fields, entity);

/** A handle. Each method is the C API's function of like name, and throws if that fails. */
export class Entity {
  /** A world makes them. */
  constructor(
    private readonly native: Native,
    private readonly world: number,
    readonly index: number,
    readonly generation: number,
  ) {}

  private call(name: CName, ...parameters: Argument[]): void {
    this.native.call(name, this.world, passEntity(this), ...parameters);
  }
  private get(name: CName, ...parameters: Argument[]): Cursor {
    return this.native.get(name, this.world, passEntity(this), ...parameters);
  }
  /** Nothing if it lacks what is asked for. */
  private ifAny<T>(name: CName, read: (fields: Cursor) => T): T | undefined {
    const lacks =
      this.native.status(name, [this.world, passEntity(this), () => undefined, 4]) === 1;
    return lacks ? undefined : read(this.get(name));
  }
  private playOptions(options: PlayOptions): number {
    return this.native.options("ak_play_options_defaults", (fields) =>
      fields
        .putFloats(options.speed)
        .putDoubles(options.fade, options.delay, options.time)
        .putInts(
          passWord(loopModes, options.loop),
          options.inertial,
          options.sync,
          options.muteOutgoing,
        ),
    );
  }
  private goal(goal: IkGoal): number {
    const joints = goal.joints.slice(0, 3).map((name) => this.native.pass(name));
    return this.native.options("ak_ik_goal_defaults", (fields) =>
      putEntity(
        putEntity(fields.putInts(passWord(ikKinds, goal.kind)), goal.targetEntity),
        goal.poleEntity,
      )
        .putVec3(goal.target)
        .putVec3(goal.pole)
        .putVec3(goal.forward)
        .putFloats(goal.limit, goal.weight)
        .putInts(0, ...joints),
    );
  }

  equals(other: Entity): boolean {
    return (
      this.world === other.world &&
      this.index === other.index &&
      this.generation === other.generation
    );
  }
  get alive(): boolean {
    return this.native.status("ak_is_alive", [this.world, passEntity(this)]) !== 0;
  }
  destroy(): void {
    this.call("ak_destroy_entity");
  }

  /** Relative to its parent. */
  transform(): Required<Transform> {
    return this.get("ak_transform").transform();
  }
  setTransform(transform: Transform): void {
    this.call("ak_set_transform", passTransform(transform));
  }
  attach(parent: Entity, joint?: string): void {
    this.call("ak_attach", passEntity(parent), joint);
  }
  detach(): void {
    this.call("ak_detach");
  }

  property(name: string): Value {
    return this.get("ak_property", name).value();
  }
  setProperty(name: string, value: Value): void {
    this.call("ak_set_property", name, passValue(value));
  }
  addSprite(): void {
    this.call("ak_add_sprite");
  }
  sprite(): Sprite | undefined {
    return this.ifAny("ak_sprite", (fields) => ({
      image: fields.u64(),
      position: fields.vec2(),
      size: fields.vec2(),
      rotation: fields.f32(),
      tint: fields.vec4(),
      frame: fields.u32(),
      uvMin: fields.vec2(),
      uvMax: fields.vec2(),
    }));
  }

  /** A clip, blend, controller, matcher, property clip, flipbook or sequence. */
  play(bundle: Bundle, name: string, options: PlayOptions = {}): void {
    this.call("ak_play", bundle.id, name, this.playOptions(options));
  }
  follow(
    bundle: Bundle,
    spline: string,
    duration: number,
    loop: LoopMode = "once",
    target?: Entity,
  ): void {
    this.call(
      "ak_follow",
      bundle.id,
      spline,
      duration,
      passWord(loopModes, loop),
      passEntity(target),
    );
  }

  /** Nothing if it has no model. */
  animator(): AnimatorStatus | undefined {
    return this.ifAny("ak_animator", (fields) => ({
      time: fields.f64(),
      phase: fields.f64(),
      model: fields.string(),
      state: fields.string(),
      rootTranslation: fields.vec3(),
      rootYaw: fields.f32(),
      speed: fields.f32(),
      playing: fields.flag(),
    }));
  }
  stop(): void {
    this.call("ak_stop");
  }
  stopPlayer(player: (typeof players)[number]): void {
    this.call("ak_stop_player", players.indexOf(player));
  }
  seek(time: number): void {
    this.call("ak_seek", time);
  }
  setSpeed(speed: number): void {
    this.call("ak_set_speed", speed);
  }
  setState(state: string, options: PlayOptions = {}): void {
    this.call("ak_set_state", state, this.playOptions(options));
  }
  set(parameter: string, value: number | boolean): void {
    this.call("ak_set_parameter", parameter, Number(value));
  }
  trigger(parameter: string): void {
    this.set(parameter, 1);
  }
  parameter(name: string): number {
    return this.get("ak_parameter", name).f32();
  }
  inWindow(window: string): boolean {
    return this.get("ak_in_window", window).flag();
  }
  curve(name: string): number {
    return this.get("ak_clip_curve", name).f32();
  }

  playLayer(
    layer: number,
    bundle: Bundle,
    name: string,
    options: LayerOptions & PlayOptions = {},
  ): void {
    const mask = this.native.pass(options.mask);
    const how = this.native.options("ak_layer_options_defaults", (fields) =>
      fields
        .putFloats(options.weight)
        .putDoubles(options.fadeOut)
        .putInts(mask, options.modelSpace),
    );
    this.call("ak_play_layer", layer, bundle.id, name, how, this.playOptions(options));
  }
  setLayerWeight(layer: number, weight: number): void {
    this.call("ak_set_layer_weight", layer, weight);
  }
  clearLayer(layer: number, fade = 0): void {
    this.call("ak_clear_layer", layer, fade);
  }
  /** Otherwise it is only reported, by `animator`. */
  applyRootMotion(applies: boolean): void {
    this.call("ak_apply_root_motion", Number(applies));
  }
  setMorph(morph: string, value: number, weight = 1): void {
    this.call("ak_set_morph", morph, value, weight);
  }
  clearMorph(morph: string): void {
    this.call("ak_clear_morph", morph);
  }
  setLod(interval: number, joints?: string): void {
    this.call("ak_set_lod", joints, interval);
  }
  warpTo(window: string, point: Vec3, target?: Entity, heading?: number): void {
    this.call(
      "ak_warp_to",
      window,
      passEntity(target),
      passVec3(point),
      heading === undefined ? 0 : (fields) => fields.putFloats(heading),
    );
  }
  resetSprings(): void {
    this.call("ak_reset_springs");
  }

  /** Gives the goal's index. */
  addIk(goal: IkGoal): number {
    return this.get("ak_add_ik", this.goal(goal)).u32();
  }
  setIk(index: number, goal: IkGoal): void {
    this.call("ak_set_ik", index, this.goal(goal));
  }
  removeIk(index: number): void {
    this.call("ak_remove_ik", index);
  }
  plantFeet(planting: FootPlanting): void {
    const names = Uint32Array.from(planting.legs.flat(), (name) => this.native.pass(name));
    const pointers = [planting.pelvis, new Uint8Array(names.buffer)].map((each) =>
      this.native.pass(each),
    );
    this.call(
      "ak_plant_feet",
      this.native.options("ak_foot_planting_defaults", (fields) =>
        fields
          .putFloats(planting.maxStep, planting.maxTilt, planting.weight)
          .putVec3(planting.kneeForward)
          .putInts(planting.legs.length)
          .putDoubles(planting.smooth)
          .putInts(...pointers),
      ),
    );
  }
  stopPlantingFeet(): void {
    this.call("ak_stop_planting_feet");
  }
  /** Without a height, that foot is left as animated. */
  setGround(leg: number, height?: number, normal: Vec3 = [0, 1, 0]): void {
    this.call("ak_set_ground", leg, height ?? 0, height === undefined ? 0 : passVec3(normal));
  }

  startEmitter(bundle: Bundle, effect: string, joint?: string): void {
    this.call("ak_start_emitter", bundle.id, effect, joint);
  }
  stopEmitter(): void {
    this.call("ak_stop_emitter");
  }
  burst(bundle: Bundle, effect: string, joint?: string): void {
    this.call("ak_burst", bundle.id, effect, joint);
  }
  startTrail(bundle: Bundle, trail: string, joint?: string, toJoint?: string): void {
    this.call("ak_start_trail", bundle.id, trail, joint, toJoint);
  }
  stopTrail(): void {
    this.call("ak_stop_trail");
  }

  /** These four are for the entity that `World.spawnScene` gave. */
  findEntity(name: string): Entity {
    const fields = this.get("ak_find_entity", name);
    return new Entity(this.native, this.world, fields.u32(), fields.u32());
  }
  sceneTime(): number {
    return this.get("ak_scene_time").f64();
  }
  seekScene(time: number): void {
    this.call("ak_seek_scene", time);
  }
  skipScene(): void {
    this.call("ak_skip_scene");
  }

  /** A character's saved state, which native code can load too. */
  save(): Uint8Array {
    return new Uint8Array(this.native.copy("ak_save_character", [this.world, passEntity(this)], 1));
  }
  load(state: Uint8Array, bundles: readonly Bundle[] = []): void {
    this.call("ak_load_character", state, state.length, ...passBundles(bundles));
  }
}
