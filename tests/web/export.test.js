import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";

import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Vector3 } from "three";

import { inCheckout, inScratch, loadGlb, run, sampleBundle } from "./support.js";

async function exportValid(...words) {
  run("animkiln", "export", ...words, "-o", "out.glb");
  const { issues } = await validator.validateBytes(readFileSync(inScratch("out.glb")));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0).slice(0, 3), []);
}

/** Between frames too, within 0.1 mm for each metre of the model's size past the first. */
async function checkPlaysAsBaked(bundle) {
  await exportValid(bundle, "--in-place");
  const { scene, animations, parser } = await loadGlb(inScratch("out.glb"));
  const nodes = await parser.getDependencies("node");
  for (const clip of animations.filter((_, i) => i % Math.ceil(animations.length / 12) === 0)) {
    const times = [0, 0.137, 0.5, 0.771, 1].flatMap((share) => [
      "--time",
      String(share * clip.duration),
    ]);
    const { samples } = JSON.parse(
      run("animkiln", "sample", bundle, "--clip", clip.name, ...times),
    );
    const mixer = new AnimationMixer(scene);
    const action = Object.assign(mixer.clipAction(clip).setLoop(LoopOnce), {
      clampWhenFinished: true,
    });
    for (const { time, joints, morphs } of samples) {
      action.reset().play();
      mixer.setTime(time);
      const size = Math.max(
        1,
        ...Object.values(joints).map(({ position }) => Math.hypot(...position)),
      );
      for (const [name, { position }] of Object.entries(joints)) {
        const node = nodes[parser.json.nodes.findIndex((each) => each.name === name)];
        const miss = node.getWorldPosition(new Vector3()).distanceTo(new Vector3(...position));
        assert.ok(miss < 1e-4 * size, `${clip.name}: ${name} is ${miss} m off at ${time} s`);
        const mesh = node.isMesh
          ? node
          : node.children.find((child) => child.isMesh && !child.userData.name);
        for (const [target, index] of Object.entries(mesh?.morphTargetDictionary ?? {})) {
          assert.ok(
            Math.abs(mesh.morphTargetInfluences[index] - morphs[`${name}/${target}`]) < 2e-3,
            `${clip.name}: ${target} at ${time} s`,
          );
        }
      }
    }
    mixer.stopAllAction();
  }
}

test("three.js plays an export as the bundle plays", () => checkPlaysAsBaked(sampleBundle("hero")));

test("compact, retargeted and recorded exports are valid", async () => {
  const [hero, goblin] = ["hero", "goblin"].map((name) => inCheckout(`samples/assets/${name}.glb`));
  run("animkiln", "bake", hero, "--compact-meshes", "-o", "compact.akb");
  await exportValid("compact.akb");
  await exportValid(goblin, "--animations", hero, "--retarget");
  await exportValid(sampleBundle("hero"), "--no-clips", "--hide", "*");
  run("animkiln", "bake", goblin, "--no-meshes", "-o", "bare.akb");
  await exportValid("bare.akb");
  await exportValid(sampleBundle("showcase"), "--scene", "showcase");
  await exportValid(sampleBundle("showcase"), "--blend", "move", "--set", "speed=2");
});

// The reference files are kept beside the checkout, if at all.
for (const folder of ["corpus", "motion/rigs"].map((name) => inCheckout(`../shared/${name}`))) {
  const files = existsSync(folder)
    ? readdirSync(folder).filter((name) => /\.(glb|gltf|vrm|fbx|dae|bvh)$/.test(name))
    : [];
  for (const file of files.map((name) => `${folder}/${name}`)) {
    test(`${basename(file)} exports`, async () => {
      run("animkiln", "bake", file, "--textures", "-o", "real.akb");
      await checkPlaysAsBaked("real.akb");
    });
  }
}
