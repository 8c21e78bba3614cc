import type { Matrix4 } from "three";

import { matrixFloats } from "../types.js";

/** Sets `target` to one of the matrices in an array of the runtime's. */
export function setMatrix(target: Matrix4, matrices: ArrayLike<number>, index = 0): Matrix4 {
  const first = index * matrixFloats;
  for (let i = 0; i < matrixFloats; i++)
    target.elements[(i % 4) * 4 + (i >> 2)] = matrices[first + i];
  target.elements[3] = target.elements[7] = target.elements[11] = 0;
  target.elements[15] = 1;
  return target;
}
