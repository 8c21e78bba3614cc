import {
  ClampToEdgeWrapping,
  DoubleSide,
  FrontSide,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
} from "three";
import type { Texture } from "three";

import type { Mesh, Texture as MeshTexture } from "../bundle.js";
import { findImage } from "./images.js";
import type { Images } from "./images.js";

const wrappings = {
  repeat: RepeatWrapping,
  clamp: ClampToEdgeWrapping,
  mirror: MirroredRepeatWrapping,
};

function placed(image: Texture, use: MeshTexture): Texture {
  const texture = image.clone();
  texture.wrapS = wrappings[use.wrapU];
  texture.wrapT = wrappings[use.wrapV];
  if (use.nearest) texture.magFilter = NearestFilter;
  if (use.slot !== "base_color" && use.slot !== "emissive") texture.colorSpace = NoColorSpace;
  const [sine, cosine] = [Math.sin(use.rotation), Math.cos(use.rotation)];
  const [[x, y], [u, v]] = [use.scale, use.offset];
  texture.matrixAutoUpdate = false;
  texture.matrix.set(cosine * x, sine * y, u, -sine * x, cosine * y, v, 0, 0, 1);
  return texture;
}

export function makeMaterial(mesh: Mesh, images: Images, model: number): MeshStandardMaterial {
  const material = new MeshStandardMaterial({
    name: mesh.material,
    opacity: mesh.color[3],
    metalness: mesh.metallic,
    roughness: mesh.roughness,
    side: mesh.doubleSided ? DoubleSide : FrontSide,
    transparent: mesh.alphaMode === "blend",
    alphaTest: mesh.alphaMode === "mask" ? mesh.alphaCutoff : 0,
  });
  material.color.fromArray(mesh.color);
  material.emissive.fromArray(mesh.emissive);
  for (const use of mesh.textures) {
    const image = findImage(images, use.image, model);
    const texture = image ? placed(image, use) : null;
    if (use.slot === "base_color") material.map = texture;
    if (use.slot === "normal") material.normalMap = texture;
    if (use.slot === "metallic_roughness") material.metalnessMap = material.roughnessMap = texture;
    if (use.slot === "occlusion") material.aoMap = texture;
    if (use.slot === "emissive") material.emissiveMap = texture;
    // Without the image that confines it, the whole surface would glow, or be metal.
    if (!texture && use.slot === "emissive") material.emissive.setScalar(0);
    if (!texture && use.slot === "metallic_roughness") material.metalness = 0;
  }
  // Texture coordinates run down the image, and there are no tangents to say so.
  material.normalScale.y = -1;
  return material;
}
