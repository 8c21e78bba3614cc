import type { Asset, Bundle, Entity, Runtime, World, WorldEvent } from "animkiln";

const longestUpdate = 1 / 30;
const timedKinds = ["clip", "property clip", "flipbook", "curve"];
const characterKinds = ["model", "mesh", "clip", "blend", "controller", "matcher"];

/** A world in which one asset plays, with whatever that asset needs round it to be seen. */
export class Performance {
  readonly world: World;
  /** The entity that the asset plays on. */
  readonly lead: Entity;
  readonly crowd: Entity[] = [];
  readonly properties = new Set<string>();
  /** The latest few. */
  events: (WorldEvent & { at: number })[] = [];
  /** Of the time line, in seconds. */
  readonly duration: number;
  /** Whether it must be started again once that has passed. */
  readonly ends: boolean;

  constructor(
    runtime: Runtime,
    private readonly bundle: Bundle,
    readonly asset: Asset,
  ) {
    this.world = runtime.createWorld();
    try {
      this.registerProperties();
      this.lead = this.start();
    } catch (error) {
      this.world.destroy();
      throw error;
    }
    const isTimed = timedKinds.includes(asset.kind);
    this.duration = isTimed
      ? bundle.duration(asset)
      : asset.kind === "scene"
        ? bundle.duration(asset) + 8
        : 6;
    this.ends = isTimed || ["scene", "sequence"].includes(asset.kind);
    this.world.update(0);
  }

  /** The game's own properties get stand-ins. */
  private registerProperties(): void {
    for (const { name, value } of this.bundle.assets.flatMap((asset) =>
      asset.owner < 0 ? this.bundle.properties(asset) : [],
    )) {
      if (/^(transform|sprite|morph)\./.test(name) || this.properties.has(name)) continue;
      this.world.registerProperty(name, value);
      this.properties.add(name);
    }
  }

  private start(): Entity {
    const { bundle, asset, world } = this;
    if (asset.kind === "scene") return world.spawnScene(bundle, asset.name);
    const hasModel = bundle.assets.some(({ kind }) => kind === "model");
    const movesFace = bundle.properties(asset).some(({ name }) => name.startsWith("morph."));
    if (
      characterKinds.includes(asset.kind) ||
      (hasModel && (asset.kind === "sequence" || movesFace))
    )
      return this.startCharacter();
    const entity = world.create();
    if (asset.kind === "particle effect") entity.burst(bundle, asset.name);
    if (asset.kind === "trail") entity.startTrail(bundle, asset.name);
    if (asset.kind === "spline") entity.follow(bundle, asset.name, 3, "loop");
    if (asset.kind === "property clip") entity.addSprite();
    if (["property clip", "flipbook", "sequence"].includes(asset.kind))
      entity.play(bundle, asset.name);
    return entity;
  }

  /** On its own model, or else on the first that can play it. */
  private startCharacter(): Entity {
    const { bundle, asset } = this;
    const own = asset.kind === "model" ? asset : bundle.assets[asset.owner];
    let failure: unknown = new Error(
      `"${asset.name}" needs a model to play on, and the bundle has none`,
    );
    for (const model of own ? [own] : bundle.assets.filter(({ kind }) => kind === "model")) {
      const entity = this.world.spawnModel(bundle, model.name);
      try {
        this.playOn(entity);
        return entity;
      } catch (error) {
        entity.destroy();
        failure = error;
      }
    }
    throw failure;
  }

  private playOn(entity: Entity): void {
    if (!["model", "mesh"].includes(this.asset.kind))
      entity.play(this.bundle, this.asset.name, this.asset.kind === "clip" ? { loop: "loop" } : {});
  }

  /** Others who do as the lead does, on the spot, in rows behind it and out of step. */
  spawnCrowd(count: number, spacing: number): void {
    const model = this.lead.animator()?.model;
    const columns = Math.ceil(Math.sqrt(count));
    for (let i = 0; model !== undefined && i < count; i++) {
      const position = [
        ((i % columns) - (columns - 1) / 2) * spacing,
        0,
        -(1 + Math.floor(i / columns)) * spacing,
      ] as const;
      const entity = this.world.spawnModel(this.bundle, model, { position });
      this.playOn(entity);
      entity.applyRootMotion(false);
      entity.seek(((i * 0.618) % 1) * this.duration);
      this.crowd.push(entity);
    }
  }

  set(parameter: string, value: number): void {
    for (const entity of this.world.entities()) if (entity.animator()) entity.set(parameter, value);
  }

  advanceTo(time: number): void {
    const { world, asset, lead } = this;
    do {
      const next = Math.min(world.time + longestUpdate, time);
      if (asset.kind === "particle effect" && Math.floor(next / 2) > Math.floor(world.time / 2))
        lead.burst(this.bundle, asset.name);
      if (asset.kind === "trail")
        lead.setTransform({ position: [Math.sin(4 * next), 0.5, Math.cos(4 * next)] });
      world.update(next - world.time);
      const heard = world
        .events()
        .filter(
          (event) =>
            event.type === "event" && (this.crowd.length === 0 || event.entity.equals(lead)),
        );
      this.events = [
        ...this.events,
        ...heard.map((event) => ({ ...event, at: next - event.age })),
      ].slice(-5);
    } while (world.time < time - 1e-9);
  }
}
