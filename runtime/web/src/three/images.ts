import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  SRGBColorSpace,
  Texture,
} from "three";
import { TGALoader } from "three/addons/loaders/TGALoader.js";

import type { Asset, Bundle } from "../bundle.js";

/** A bundle's images as sRGB textures whose first row is the top one. */
export type Images = ReadonlyMap<Asset, Texture>;

async function decode(mediaType: string, file: Uint8Array<ArrayBuffer>): Promise<Texture> {
  if (mediaType !== "image/x-tga") {
    return new Texture(
      await createImageBitmap(new Blob([file], { type: mediaType }), {
        premultiplyAlpha: "none",
        colorSpaceConversion: "none",
      }),
    );
  }
  const { data, width, height } = new TGALoader().parse(file.buffer) as unknown as {
    data: Uint8Array;
    width: number;
    height: number;
  };
  return new DataTexture(data, width, height);
}

/** Decodes the images that a bundle holds. `onError` hears of each that the browser cannot read. */
export async function loadImages(
  bundle: Bundle,
  onError?: (image: Asset, cause: unknown) => void,
): Promise<Images> {
  const images = new Map<Asset, Texture>();
  const load = async (asset: Asset): Promise<void> => {
    const { mediaType, file } = bundle.image(asset);
    if (file.length === 0) return;
    const texture = await decode(mediaType, file);
    Object.assign(texture, {
      name: asset.name,
      flipY: false,
      colorSpace: SRGBColorSpace,
      generateMipmaps: true,
      magFilter: LinearFilter,
      minFilter: LinearMipmapLinearFilter,
      needsUpdate: true,
    });
    images.set(asset, texture);
  };
  const assets = bundle.assets.filter((asset) => asset.kind === "image");
  await Promise.all(
    assets.map((asset) => load(asset).catch((cause: unknown) => onError?.(asset, cause))),
  );
  return images;
}

/** `owner` is a model's index, or -1 for a sprite's or an effect's. */
export function findImage(images: Images, name: string, owner: number): Texture | undefined {
  for (const [asset, texture] of images) {
    if (asset.name === name && asset.owner === owner) return texture;
  }
  return undefined;
}
