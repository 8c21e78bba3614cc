import { valueTypes } from "./types.js";
import type { Transform, Value, Vec2, Vec3, Vec4 } from "./types.js";

const decoder = new TextDecoder();

/** Walks the fields of a C struct in order, each aligned to its size as in wasm32. */
export class Cursor {
  constructor(
    private readonly data: DataView,
    private at: number,
  ) {}

  private next(size: number): number {
    const start = Math.ceil(this.at / size) * size;
    this.at = start + size;
    return start;
  }

  u32(): number {
    return this.data.getUint32(this.next(4), true);
  }
  i32(): number {
    return this.u32() | 0;
  }
  u64(): bigint {
    return this.data.getBigUint64(this.next(8), true);
  }
  f32(): number {
    return this.data.getFloat32(this.next(4), true);
  }
  f64(): number {
    return this.data.getFloat64(this.next(8), true);
  }
  flag(): boolean {
    return this.u32() !== 0;
  }
  vec2(): Vec2 {
    return [this.f32(), this.f32()];
  }
  vec3(): Vec3 {
    return [this.f32(), this.f32(), this.f32()];
  }
  vec4(): Vec4 {
    return [this.f32(), this.f32(), this.f32(), this.f32()];
  }
  transform(): Required<Transform> {
    return { position: this.vec3(), rotation: this.vec4(), scale: this.vec3() };
  }
  value(): Value {
    return { numbers: this.vec4(), type: valueTypes[this.u32()] };
  }
  /** A view of the module's memory. */
  bytes(): Uint8Array {
    return new Uint8Array(this.data.buffer, this.u32(), this.u32());
  }
  string(): string {
    return decoder.decode(this.bytes());
  }

  // Writing nothing leaves a field as it is.
  putInts(...values: (number | boolean | undefined)[]): this {
    for (const value of values) {
      const at = this.next(4);
      if (value !== undefined) this.data.setUint32(at, Number(value), true);
    }
    return this;
  }
  putFloats(...values: (number | undefined)[]): this {
    for (const value of values) {
      const at = this.next(4);
      if (value !== undefined) this.data.setFloat32(at, value, true);
    }
    return this;
  }
  putDoubles(...values: (number | undefined)[]): this {
    for (const value of values) {
      const at = this.next(8);
      if (value !== undefined) this.data.setFloat64(at, value, true);
    }
    return this;
  }
  putVec3(value: Vec3 | undefined): this {
    return this.putFloats(value?.[0], value?.[1], value?.[2]);
  }
}
