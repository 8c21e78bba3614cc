import {
  AdditiveBlending,
  BufferGeometry,
  DoubleSide,
  DynamicDrawUsage,
  Float32BufferAttribute,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  NormalBlending,
  ShaderMaterial,
  Vector3,
} from "three";
import type { Camera } from "three";

import { particleFloats, trailVertexFloats } from "../types.js";
import { billboards } from "../world.js";
import type { ParticleBatch, TrailStrip, World } from "../world.js";
import { effectFragment, particleVertex, trailVertex } from "./effect-shaders.js";
import { findImage } from "./images.js";
import type { Images } from "./images.js";

/** One draw call, and the buffer that feeds it. */
class Stream extends Mesh<BufferGeometry, ShaderMaterial> {
  private buffer = new InterleavedBuffer(new Float32Array(), 1);

  constructor(private readonly ofParticles: boolean) {
    const uniforms = {
      sheet: { value: null },
      textured: { value: false },
      billboard: { value: 0 },
      stretch: { value: 0 },
      cells: { value: [1, 1] },
    };
    super(
      new BufferGeometry(),
      new ShaderMaterial({
        uniforms,
        vertexShader: ofParticles ? particleVertex : trailVertex,
        fragmentShader: effectFragment,
        transparent: true,
        depthWrite: false,
        side: DoubleSide,
        forceSinglePass: true,
      }),
    );
    this.frustumCulled = false;
  }

  private grow(capacity: number): void {
    this.geometry.dispose();
    let attributes: Record<string, [size: number, offset: number]>;
    if (this.ofParticles) {
      this.buffer = new InstancedInterleavedBuffer(
        new Float32Array(capacity * particleFloats),
        particleFloats,
      );
      this.geometry = new InstancedBufferGeometry().setIndex([0, 1, 2, 2, 1, 3]);
      this.geometry.setAttribute(
        "position",
        new Float32BufferAttribute([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0], 3),
      );
      attributes = { centerSize: [4, 0], velocityRotation: [4, 4], tint: [4, 8], frame: [1, 12] };
    } else {
      this.buffer = new InterleavedBuffer(
        new Float32Array(capacity * trailVertexFloats),
        trailVertexFloats,
      );
      this.geometry = new BufferGeometry().setIndex(
        Array.from({ length: 3 * (capacity - 2) }, (_, i) => Math.floor(i / 3) + (i % 3)),
      );
      attributes = { position: [3, 0], uv: [2, 3], tint: [4, 5] };
    }
    this.buffer.setUsage(DynamicDrawUsage);
    for (const [name, [size, offset]] of Object.entries(attributes)) {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, size, offset));
    }
  }

  /** A material is the game's to interpret; this goes by its name. */
  private fill(numbers: Float32Array, each: number, material: string): number {
    const count = numbers.length / each;
    if (numbers.length > this.buffer.array.length) this.grow(2 * count + 64);
    this.buffer.set(numbers, 0).addUpdateRange(0, numbers.length);
    this.buffer.needsUpdate = true;
    this.material.blending = /additive/i.test(material) ? AdditiveBlending : NormalBlending;
    this.visible = count > 0;
    return count;
  }

  showParticles(batch: ParticleBatch, images: Images): void {
    const count = this.fill(batch.particles, particleFloats, batch.material);
    (this.geometry as InstancedBufferGeometry).instanceCount = count;
    const integers = new Uint32Array(this.buffer.array.buffer);
    for (let i = particleFloats - 1; i < batch.particles.length; i += particleFloats)
      this.buffer.array[i] = integers[i];
    const { sheet, textured, billboard, stretch, cells } = this.material.uniforms;
    sheet.value = findImage(images, batch.image, -1) ?? null;
    textured.value = sheet.value !== null;
    billboard.value = billboards.indexOf(batch.billboard);
    stretch.value = batch.stretch;
    cells.value = [batch.columns, batch.rows];
  }

  showTrail(strip: TrailStrip): void {
    const count = this.fill(strip.vertices, trailVertexFloats, strip.material);
    this.geometry.setDrawRange(0, 3 * Math.max(count - 2, 0));
  }
}

/** A world's particles and trails. A material whose name has "additive" in it adds its light. */
export class Effects extends Group {
  private readonly batches: Stream[] = [];
  private readonly strips: Stream[] = [];

  constructor(
    private readonly world: World,
    private readonly images: Images = new Map(),
  ) {
    super();
  }

  private stream(list: Stream[], index: number): Stream {
    if (index === list.length) this.add((list[index] = new Stream(list === this.batches)));
    return list[index];
  }

  /** After `World.update`, and once the camera has moved. */
  update(camera: Camera): void {
    const eye = this.worldToLocal(camera.getWorldPosition(new Vector3())).toArray();
    for (const child of this.children) child.visible = false;
    this.world
      .particles(eye)
      .forEach((batch, i) => this.stream(this.batches, i).showParticles(batch, this.images));
    this.world.trails(eye).forEach((strip, i) => this.stream(this.strips, i).showTrail(strip));
  }

  dispose(): void {
    for (const { geometry, material } of [...this.batches, ...this.strips]) {
      geometry.dispose();
      material.dispose();
    }
  }
}
