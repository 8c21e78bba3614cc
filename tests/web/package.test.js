import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { AnimkilnError, Runtime } from "animkiln";
import { ModelParts, Puppet } from "animkiln/three";
import { buildSync } from "esbuild";
import { Box3 } from "three";

import { inCheckout, inScratch, loadGlb, run, sampleBundle } from "./support.js";

const runtime = await Runtime.load();
const open = (name) => runtime.open(readFileSync(sampleBundle(name)), name);
const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

function digest(arrays) {
  let hash = 2166136261;
  for (const array of arrays)
    for (const byte of bytesOf(array)) hash = Math.imul(hash ^ byte, 16777619);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** What samples/c/play.c prints. */
function playOn(world, hero, from, to) {
  const poses = world.poses([hero]);
  let text = "";
  for (let frame = from + 1; frame <= to; frame++) {
    world.update(1 / 60);
    for (const { name } of world.events()) text += `${frame} ${name}\n`;
    if (frame % 20 !== 0) continue;
    text += `${frame} pose ${digest([poses.jointMatrices()])} `;
    text += `particles ${digest(world.particles().map((batch) => batch.particles))}\n`;
  }
  return text;
}

test("it gives the same bits as native code, and carries on from its saved state", () => {
  const expected = run("animkiln-reference", sampleBundle("showcase"), "game", "native.state");
  const bundle = open("showcase");
  const world = runtime.createWorld();
  const scene = world.spawnScene(bundle, "showcase");
  const hero = world.spawnModel(bundle, "hero");
  hero.play(bundle, "move");
  hero.set("speed", 2);
  hero.playLayer(0, bundle, "wave", { fade: 0.5 });
  hero.addIk({ kind: "look_at", joints: ["head"], targetEntity: scene.findEntity("wisp") });
  const firstHalf = playOn(world, hero, 0, 60);
  const [state, snapshot] = [world.save(), world.snapshot()];
  assert.deepEqual(state, new Uint8Array(readFileSync(inScratch("native.state"))));
  assert.equal(firstHalf + playOn(world, hero, 60, 120), expected);
  world.restore(snapshot);
  assert.equal(firstHalf + playOn(world, hero, 60, 120), expected);
  world.load(state, [bundle]);
  assert.equal(firstHalf + playOn(world, hero, 60, 120), expected);
});

test("every sample scene poses as it does natively", () => {
  let compared = 0;
  for (const file of readdirSync(inCheckout("samples/assets")).filter((name) =>
    name.endsWith(".json"),
  )) {
    const name = file.replace(".json", "");
    const bundle = open(name);
    for (const asset of bundle.assets.filter(({ kind }) => kind === "scene")) {
      const lines = run(
        "animkiln",
        "play",
        sampleBundle(name),
        "--scene",
        asset.name,
        "--dt",
        "0.05",
        "--frames",
        "30",
        "--joints",
      );
      const world = runtime.createWorld();
      for (const each of new Map(
        bundle.properties(asset).map((property) => [property.name, property]),
      ).values())
        world.registerProperty(each.name, each.value);
      const scene = world.spawnScene(bundle, asset.name);
      for (let frame = 0; frame < 30; frame++) world.update(0.05);
      for (const [entity, { joints }] of Object.entries(
        JSON.parse(lines.trim().split("\n").at(-1)).entities,
      )) {
        if (!joints) continue;
        const matrices = world.poses([scene.findEntity(entity)]).jointMatrices();
        Object.values(joints).forEach(({ position }, joint) => {
          assert.deepEqual(
            position.map((x) => Math.fround(x) + 0),
            [3, 7, 11].map((i) => matrices[12 * joint + i] + 0),
            `${name}: ${entity}`,
          );
          compared++;
        });
      }
    }
  }
  assert.ok(compared > 100);
});

test("options reach the runtime", () => {
  const bundle = open("showcase");
  const world = runtime.createWorld();
  const hero = world.spawnModel(bundle, "hero", { position: [1, 0, 2] });
  const joints = bundle.joints(bundle.find("model", "hero")).map(({ name }) => name);
  const positionOf = (name) =>
    [3, 7, 11].map((i) => world.poses([hero]).jointMatrices()[12 * joints.indexOf(name) + i]);
  hero.play(bundle, "idle", { time: 0.25, speed: 2, loop: "once" });
  hero.addIk({
    kind: "two_bone",
    joints: ["upper_arm_l", "forearm_l", "hand_l"],
    target: [0.4, 1.5, 0.2],
    pole: [9, -9, 0],
  });
  world.update(0.1);
  assert.ok(Math.abs(hero.animator().time - 0.45) < 1e-9);
  assert.deepEqual(hero.transform().position, [1, 0, 2]);
  positionOf("hand_l").forEach((x, axis) => assert.ok(Math.abs(x - [0.4, 1.5, 0.2][axis]) < 1e-3));

  const height = positionOf("foot_l")[1];
  hero.plantFeet({ pelvis: "hips", legs: [["thigh_l", "shin_l", "foot_l"]] });
  hero.setGround(0, 0.2);
  world.update(0);
  assert.ok(Math.abs(positionOf("foot_l")[1] - height - 0.2) < 1e-3);

  const scene = world.spawnScene(bundle, "showcase", undefined, [
    { name: "fan", entity: hero, takesPlay: true },
  ]);
  world.update(0.1);
  assert.ok(scene.findEntity("fan").equals(hero));
  assert.equal(hero.animator().state, "wave");
});

test("mistakes throw, with the runtime's message", () => {
  assert.throws(() => runtime.open(new Uint8Array(9000), "notes.txt"), /notes\.txt/);
  const bundle = open("hero");
  const world = runtime.createWorld();
  const hero = world.spawnModel(bundle, "hero");
  assert.throws(() => hero.play(bundle, "wlak"), /did you mean "walk"/);
  assert.throws(() => hero.play(bundle, "walk", { loop: "forever" }), /loop mode/);
  hero.destroy();
  assert.equal(hero.alive, false);
  assert.throws(() => hero.stop(), AnimkilnError);
  world.destroy();
  assert.throws(() => world.update(0), /destroyed/);
});

test("a puppet skins the bundle's meshes, and a loader's, as the runtime does", async () => {
  const bundle = open("hero");
  const world = runtime.createWorld();
  const hero = world.spawnModel(bundle, "hero");
  hero.applyRootMotion(false);
  hero.play(bundle, "jump");
  world.update(0.4);
  const { min, max } = JSON.parse(
    run(
      "animkiln",
      "sample",
      sampleBundle("hero"),
      "--clip",
      "jump",
      "--time",
      "0.4",
      "--skin-bounds",
    ),
  ).samples[0].skin_bounds;
  for (const root of [
    new ModelParts(bundle, "hero").instantiate(),
    (await loadGlb(inCheckout("samples/assets/hero.glb"))).scene,
  ]) {
    new Puppet(world, bundle, hero, root).update();
    root.updateMatrixWorld();
    const box = new Box3();
    root.traverse((part) => {
      if (!part.isSkinnedMesh) return;
      part.computeBoundingBox();
      box.union(part.boundingBox.applyMatrix4(part.matrixWorld));
    });
    [...box.min, ...box.max].forEach((x, i) => assert.ok(Math.abs(x - [...min, ...max][i]) < 1e-3));
  }
});

test("the archive installs and runs in a project of its own, and adds under 300 KB to its page", () => {
  const archive = inCheckout(
    `build/web/${readdirSync(inCheckout("build/web")).find((name) => name.endsWith(".tgz"))}`,
  );
  const cwd = inScratch("game");
  mkdirSync(cwd);
  writeFileSync(`${cwd}/package.json`, '{ "type": "module" }');
  writeFileSync(
    `${cwd}/game.js`,
    `
    import { readFileSync } from "node:fs";
    import { Runtime } from "animkiln";
    const runtime = await Runtime.load();
    const bundle = runtime.open(readFileSync(process.argv[2]));
    const world = runtime.createWorld();
    const hero = world.spawnModel(bundle, "hero");
    hero.play(bundle, "move");
    hero.set("speed", 2);
    for (let frame = 0; frame < 60; frame++) world.update(1 / 60);
    console.log(Buffer.from(world.poses([hero]).jointMatrices().slice().buffer).toString("hex"));`,
  );
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", archive], { cwd });
  assert.equal(
    execFileSync("node", ["game.js", sampleBundle("showcase")], { cwd, encoding: "utf8" }),
    run("animkiln-reference", sampleBundle("showcase"), "pose"),
  );

  const { outputFiles } = buildSync({
    stdin: {
      contents: 'export * from "animkiln"; export * from "animkiln/three";',
      resolveDir: cwd,
    },
    external: ["three"],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  const wasm = readFileSync(`${cwd}/node_modules/animkiln/dist/animkiln.wasm`);
  const [script, module] = [outputFiles[0].contents, wasm].map(
    (bytes) => gzipSync(bytes, { level: 9 }).length,
  );
  assert.ok(script + module < 300_000, `gzipped, they are ${script} and ${module} bytes`);
});
