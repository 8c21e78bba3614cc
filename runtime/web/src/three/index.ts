export { Crowd } from "./crowd.js";
export { Effects } from "./effects.js";
export { loadImages } from "./images.js";
export type { Images } from "./images.js";
export { setMatrix } from "./matrix.js";
export { ModelParts } from "./model-parts.js";
export { Puppet } from "./puppet.js";
