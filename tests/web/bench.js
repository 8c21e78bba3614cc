// Races three.js's AnimationMixer. Each side blends two clips on every character, each at a time of
// its own, and ends with skinning matrices. They take turns, and the medians are compared.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

import { Runtime } from "animkiln";
import { AnimationMixer } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { inCheckout, inScratch, loadGlb, run } from "./support.js";

const [file = inCheckout("samples/assets/hero.glb"), ...named] = process.argv.slice(2);
const clips = named.length === 2 ? named : ["walk", "run"];
const [dt, rounds, frames] = [1 / 60, 15, 10];
const runtime = await Runtime.load();
const gltf = await loadGlb(file);

function ours(count, codec) {
  writeFileSync(
    inScratch("bench.json"),
    JSON.stringify({
      models: {
        subject: {
          file: resolve(file),
          clips: Object.fromEntries(clips.map((name) => [name, { loop: true }])),
        },
      },
      blends: {
        both: { space1d: { parameter: "mix", clips: clips.map((clip, at) => ({ clip, at })) } },
      },
    }),
  );
  run("animkiln", "bake", "bench.json", "--codec", codec, "--allow-outside", "-o", "bench.akb");
  const bundle = runtime.open(readFileSync(inScratch("bench.akb")));
  const world = runtime.createWorld();
  const poses = world.poses(
    Array.from({ length: count }, (_, i) => {
      const entity = world.spawnModel(bundle, "subject");
      entity.play(bundle, "both", { time: (i * 0.618) % 1 });
      entity.set("mix", 0.5);
      return entity;
    }),
  );
  return () => {
    world.update(dt);
    poses.skinningMatrices();
  };
}

/** Its meshes share a skin, so only one skeleton is updated. */
function theirs(count, withMatrices) {
  const cast = Array.from({ length: count }, (_, i) => {
    const root = clone(gltf.scene);
    const mixer = new AnimationMixer(root);
    for (const name of clips)
      mixer
        .clipAction(gltf.animations.find((clip) => clip.name === name))
        .setEffectiveWeight(0.5)
        .play();
    mixer.setTime((i * 0.618) % 1);
    return { root, mixer, skeleton: root.getObjectByProperty("isSkinnedMesh", true).skeleton };
  });
  return () => {
    for (const { root, mixer, skeleton } of cast) {
      mixer.update(dt);
      if (!withMatrices) continue;
      root.updateMatrixWorld();
      skeleton.update();
    }
  };
}

for (const count of [1, 20, 500]) {
  const sides = {
    "three.js": theirs(count, true),
    "its mixer alone": theirs(count, false),
    compact: ours(count, "compact"),
    fast: ours(count, "fast"),
  };
  const times = Object.values(sides).map(() => []);
  const repeats = frames * Math.ceil(200 / count);
  for (let round = 0; round < rounds; round++) {
    Object.values(sides).forEach((frame, side) => {
      const start = performance.now();
      for (let i = 0; i < repeats; i++) frame();
      times[side].push((performance.now() - start) / repeats);
    });
  }
  const medians = times.map((list) => list.sort((a, b) => a - b)[rounds >> 1]);
  console.log(`${count} characters`);
  Object.keys(sides).forEach((name, side) => {
    console.log(
      `  ${name.padEnd(16)}${medians[side].toFixed(4).padStart(9)} ms a frame ${(medians[0] / medians[side]).toFixed(1).padStart(6)}x`,
    );
  });
}
