import { Cursor } from "./cursor.js";
import { AnimkilnError, valueTypes } from "./types.js";
import type { Transform, Value, Vec3 } from "./types.js";

/** The name of a function of the C API. */
export type CName = `ak_${string}`;
type CFunction = (...numbers: number[]) => number;
interface Exports extends Record<CName, CFunction> {
  memory: WebAssembly.Memory;
  _initialize(): void;
  aligned_alloc(alignment: number, size: number): number;
  free(address: number): void;
}

/** Strings, bytes and what a function writes are copied into the module for the call. */
export type Argument = number | string | undefined | Uint8Array | ((fields: Cursor) => unknown);

/** Larger than any struct. The C API fills what it does not use with zeros. */
export const structSize = 128;
const scratchSize = 4096;
const bufferTooSmall = 4;
const encoder = new TextEncoder();

/** Calls the C API in one instance of the module. */
export class Native {
  private readonly scratch: number;
  private used = 0;
  private readonly spilled: number[] = [];
  private data: DataView;
  private readonly out: number;
  private readonly items = new Block(this);

  constructor(readonly exports: Exports) {
    exports._initialize();
    this.data = new DataView(exports.memory.buffer);
    this.scratch = this.allocate(scratchSize);
    this.out = this.allocate(structSize);
  }

  static async instantiate(wasm: BufferSource): Promise<Native> {
    const module = await WebAssembly.compile(wasm);
    // The runtime asks its host for nothing but a way to print before it aborts.
    const refuse = (): never => {
      throw new AnimkilnError("the runtime has stopped; it may have run out of memory", 1);
    };
    const wasi = Object.fromEntries(
      WebAssembly.Module.imports(module).map(({ name }) => [name, refuse]),
    );
    const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi });
    return new Native(instance.exports as unknown as Exports);
  }

  /** It is replaced, and views of it become empty, whenever the module's memory grows. */
  get buffer(): ArrayBuffer {
    return this.exports.memory.buffer;
  }

  cursor(address: number): Cursor {
    const buffer = this.buffer;
    if (this.data.buffer !== buffer) this.data = new DataView(buffer);
    return new Cursor(this.data, address);
  }

  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.exports.aligned_alloc(16, (size + 16) & ~15) >>> 0 : 0;
    if (address === 0) throw new AnimkilnError(`there is no room for ${size} bytes`, 1);
    return address;
  }

  /** Memory that lasts until the end of the next call. */
  private temporary(size: number): number {
    if (this.used + size > scratchSize)
      return this.spilled[this.spilled.push(this.allocate(size)) - 1];
    const address = this.scratch + this.used;
    this.used += (size + 15) & ~15;
    return address;
  }

  /** What C is given for an argument. It lasts until the end of the next call. */
  pass(argument: Argument): number {
    if (typeof argument === "number") return argument;
    if (argument === undefined) return 0;
    if (typeof argument === "function") {
      const address = this.temporary(structSize);
      argument(this.cursor(address));
      return address;
    }
    let bytes = typeof argument === "string" ? encoder.encode(`${argument}\0`) : argument;
    if (bytes.buffer === this.buffer) bytes = bytes.slice();
    const address = this.temporary(bytes.length);
    new Uint8Array(this.buffer).set(bytes, address);
    return address;
  }

  /** An option struct with its defaults. `write` starts after its size. */
  options(defaults: CName, write: (fields: Cursor) => unknown): number {
    const address = this.temporary(structSize);
    this.exports[defaults](address, structSize);
    write(this.cursor(address + 4));
    return address;
  }

  status(name: CName, parameters: Argument[]): number {
    try {
      return this.exports[name](...parameters.map((each) => this.pass(each)));
    } finally {
      this.used = 0;
      for (const address of this.spilled.splice(0)) this.exports.free(address);
    }
  }

  check(status: number): void {
    if (status === 0) return;
    const text = new Uint8Array(this.buffer, this.exports.ak_last_error() >>> 0);
    throw new AnimkilnError(new TextDecoder().decode(text.subarray(0, text.indexOf(0))), status);
  }

  call(name: CName, ...parameters: Argument[]): void {
    this.check(this.status(name, parameters));
  }

  /** For a function whose last parameter is what it gives. A size after that does no harm. */
  get(name: CName, ...parameters: Argument[]): Cursor {
    this.call(name, ...parameters, this.out, structSize);
    return this.cursor(this.out);
  }

  /** Has a function that takes a buffer fill `block`, and gives the count. */
  fill(block: Block, itemSize: number, name: CName, parameters: Argument[], sized = false): number {
    block.reserve(itemSize);
    for (;;) {
      const capacity = Math.floor(block.size / itemSize);
      const buffer = sized ? [block.address, itemSize, capacity] : [block.address, capacity];
      const status = this.status(name, [...parameters, ...buffer, this.out]);
      if (status !== bufferTooSmall) this.check(status);
      const count = this.cursor(this.out).u32();
      if (status === 0) return count;
      block.reserve(count * itemSize);
    }
  }

  /** Without `itemSize`, of structs that may grow. */
  list<T>(
    name: CName,
    parameters: Argument[],
    read: (item: Cursor, index: number) => T,
    itemSize?: number,
  ): T[] {
    const stride = itemSize ?? structSize;
    const count = this.fill(this.items, stride, name, parameters, itemSize === undefined);
    return Array.from({ length: count }, (_, i) =>
      read(this.cursor(this.items.address + i * stride), i),
    );
  }

  /** A copy of a list of numbers. */
  copy(name: CName, parameters: Argument[], itemSize: number): ArrayBuffer {
    const count = this.fill(this.items, itemSize, name, parameters);
    return this.buffer.slice(this.items.address, this.items.address + count * itemSize);
  }

  /** A list of floats, where it lies in `block`. */
  floats(block: Block, each: number, name: CName, parameters: Argument[]): Float32Array {
    const count = this.fill(block, 4 * each, name, parameters);
    return new Float32Array(this.buffer, block.address, count * each);
  }
}

/** Memory in the module that grows when it must. */
export class Block {
  address = 0;
  size = 0;

  constructor(private readonly native: Native) {}

  reserve(size: number): void {
    if (size <= this.size) return;
    const grown = Math.max(size, Math.floor(1.5 * this.size));
    this.free();
    this.address = this.native.allocate(grown);
    this.size = grown;
  }

  free(): void {
    this.native.exports.free(this.address);
    this.address = this.size = 0;
  }
}

export function passVec3(vector: Vec3 | undefined): Argument {
  return vector && ((fields) => fields.putVec3(vector));
}

export function passTransform(transform: Transform | undefined): Argument {
  if (transform === undefined) return undefined;
  const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = transform;
  return (fields) =>
    fields
      .putVec3(position)
      .putFloats(...rotation)
      .putVec3(scale);
}

export function passValue(value: Value): Argument {
  return (fields) => fields.putFloats(...value.numbers).putInts(valueTypes.indexOf(value.type));
}

/** Its place in a list of words. One that is not there is passed on for the C API to refuse. */
export function passWord(words: readonly string[], word: string | undefined): number | undefined {
  if (word === undefined) return undefined;
  return words.includes(word) ? words.indexOf(word) : words.length;
}
