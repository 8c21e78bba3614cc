export type Vec2 = readonly [x: number, y: number];
export type Vec3 = readonly [x: number, y: number, z: number];
/** x, y, z and w; or a linear colour with its alpha. */
export type Vec4 = readonly [number, number, number, number];

/** What is left out is the identity. */
export interface Transform {
  position?: Vec3;
  rotation?: Vec4;
  scale?: Vec3;
}

/** A matrix is three rows of four numbers, with the position in the last column. */
export const matrixFloats = 12;
/** A particle is its position, size, velocity, rotation, colour, and its frame as an integer. */
export const particleFloats = 13;
/** A trail's vertex is its position, its two texture coordinates and its colour. */
export const trailVertexFloats = 9;

export const valueTypes = ["float", "vec2", "vec3", "quat", "color"] as const;
export interface Value {
  type: (typeof valueTypes)[number];
  numbers: Vec4;
}

export const loopModes = ["once", "loop", "ping_pong"] as const;
export type LoopMode = (typeof loopModes)[number];

/** Times are in seconds. The C++ struct of the same name has the details. */
export interface PlayOptions {
  speed?: number;
  fade?: number;
  delay?: number;
  time?: number;
  loop?: LoopMode;
  inertial?: boolean;
  sync?: boolean;
  muteOutgoing?: boolean;
}

export interface LayerOptions {
  weight?: number;
  fadeOut?: number;
  mask?: string;
  modelSpace?: boolean;
}

/** The runtime refused a call. `status` is the C API's. */
export class AnimkilnError extends Error {
  override name = "AnimkilnError";

  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}
