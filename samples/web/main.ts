import { Runtime } from "animkiln";
import type { Asset } from "animkiln";
import wasm from "animkiln/animkiln.wasm";
import { loadImages } from "animkiln/three";
import { Vector3 } from "three";

import { element, listAssets, parameterControl, parametersOf, sortedAssets } from "./controls.js";
import { Performance } from "./performance.js";
import { Library, Scenery } from "./scenery.js";
import showcase from "./showcase.akb";
import { Viewport } from "./viewport.js";

const message = element("message");
const assets = element<HTMLSelectElement>("assets");
const [filter, file, time, crowd, skeleton] = ["filter", "file", "time", "crowd", "skeleton"].map(
  element<HTMLInputElement>,
);

// Whatever goes wrong is said on the page.
const say = (cause: unknown): void => {
  message.textContent = cause instanceof Error ? cause.message : String(cause);
};
addEventListener("error", (event) => say(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => say(event.reason));

const runtime = await Runtime.load(wasm);
const viewport = new Viewport(element("view"));
const settings = new Map<string, number>();
let library: Library | undefined;
let shown: { performance: Performance; scenery: Scenery } | undefined;
let paused = false;

function clear(): void {
  shown?.scenery.dispose();
  shown?.performance.world.destroy();
  shown = undefined;
}

/** Plays an asset from its start up to a time, which is how the time line goes backwards. */
function stage(asset: Asset, until: number, reframe: boolean): void {
  clear();
  if (!library) return;
  const performance = new Performance(runtime, library.bundle, asset);
  const scenery = new Scenery(library, performance);
  shown = { performance, scenery };
  viewport.scene.add(scenery);
  scenery.update(viewport.camera);
  const bounds = scenery.bounds();
  const spacing = bounds.isEmpty() ? 1 : 0.7 * bounds.getSize(new Vector3()).length();
  performance.spawnCrowd(Math.min(crowd.valueAsNumber || 0, Number(crowd.max)), spacing);
  scenery.addCrowd();
  for (const { position } of performance.crowd.map((entity) => entity.transform()))
    bounds.expandByPoint(new Vector3(...position));
  if (reframe) viewport.frame(bounds);
  for (const [name, value] of settings) performance.set(name, value);
  performance.advanceTo(until);
}

function show(asset: Asset): void {
  if (!library) return;
  settings.clear();
  assets.value = String(asset.index);
  element("controls").replaceChildren(
    ...parametersOf(library.bundle, asset).map((parameter) =>
      parameterControl(parameter, (value) => {
        if (parameter.type !== "trigger") settings.set(parameter.name, value);
        shown?.performance.set(parameter.name, value);
      }),
    ),
  );
  stage(asset, 0, true);
}

/** A file that is no bundle leaves the last one open. */
async function open(bytes: Uint8Array, name: string): Promise<void> {
  const bundle = runtime.open(bytes, name);
  try {
    bundle.verify();
  } catch (error) {
    bundle.close();
    throw error;
  }
  say("");
  const images = await loadImages(bundle, (image) =>
    say(`${name}: this browser cannot read the image "${image.name}"`),
  );
  clear();
  library?.dispose();
  library = new Library(bundle, images);
  element("title").textContent = name;
  listAssets(assets, bundle, (filter.value = ""));
  if (bundle.assets.length > 0) show(sortedAssets(bundle)[0]);
}

async function openFile(chosen: File | undefined): Promise<void> {
  if (chosen) await open(new Uint8Array(await chosen.arrayBuffer()), chosen.name);
  file.value = "";
}

function setPaused(value: boolean): void {
  paused = value;
  element("pause").textContent = paused ? "Play" : "Pause";
}

function notesOn({ lead, asset, properties, events, world }: Performance): string[] {
  const state = lead.alive ? lead.animator()?.state : undefined;
  const values =
    asset.kind === "property clip"
      ? [...properties].map((name) => `${name} ${lead.property(name).numbers[0].toFixed(2)}`)
      : [];
  const recent = events
    .filter(({ at }) => world.time - at < 1.5)
    .map(({ name, at }) => `${name} at ${at.toFixed(2)} s`);
  return [
    `${asset.kind} ${asset.name}`,
    ...(state ? [`state ${state}`] : []),
    ...values,
    ...recent,
  ];
}

let before = 0;
function frame(now: number): void {
  requestAnimationFrame(frame);
  const dt = paused ? 0 : Math.min((now - before) / 1000, 0.1);
  before = now;
  if (
    shown &&
    !paused &&
    shown.performance.ends &&
    shown.performance.asset.kind !== "clip" &&
    shown.performance.world.time > shown.performance.duration + 0.5
  ) {
    stage(shown.performance.asset, 0, false);
  }
  if (shown) {
    const { performance, scenery } = shown;
    const { world, lead, duration } = performance;
    performance.advanceTo(world.time + dt);
    if (lead.alive && lead.animator() && performance.crowd.length === 0)
      viewport.follow(new Vector3(...lead.transform().position));
    scenery.showsSkeletons = skeleton.checked;
    scenery.update(viewport.camera);
    const shownTime =
      world.time > duration + 1e-6 && duration > 0
        ? world.time % duration
        : Math.min(world.time, duration);
    time.max = String(duration);
    time.value = String(shownTime);
    element("clock").textContent = `${shownTime.toFixed(2)} / ${duration.toFixed(2)} s`;
    element("notes").textContent = notesOn(performance).join("\n");
  }
  viewport.render();
}

element("open").onclick = () => file.click();
element("showcase").onclick = () => open(showcase, "showcase");
element("pause").onclick = () => setPaused(!paused);
file.onchange = () => openFile(file.files?.[0]);
filter.oninput = () => library && listAssets(assets, library.bundle, filter.value);
assets.onchange = () => {
  say("");
  if (library) show(library.bundle.assets[Number(assets.value)]);
};
crowd.onchange = () => shown && stage(shown.performance.asset, 0, true);
time.oninput = () => {
  setPaused(true);
  if (shown) stage(shown.performance.asset, time.valueAsNumber, false);
};
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  void openFile(event.dataTransfer?.files[0]);
});

requestAnimationFrame(frame);
await open(showcase, "showcase");
