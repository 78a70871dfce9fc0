/** The painted materials of the bridge scene. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { createPictureMaterial } from '../../material-cache.js';

/** The brightness at (u, v), each from 0 to 1. */
type Shading = (u: number, v: number) => number;

const SIZE = 128;

const fraction = (x: number): number => x - Math.floor(x);
/** From 0 to 1, and the same for the same two numbers. */
const noise = (a: number, b: number): number => fraction(Math.sin(127.1 * a + 311.7 * b) * 43758.5);
/** How far x is from a whole number. */
const fromSeam = (x: number): number => Math.abs(x - Math.round(x));
const grain: Shading = (along, across) =>
  0.94 + 0.09 * noise(Math.floor(50 * across + Math.sin(5 * along + 9 * across)), 1);

/** Boards inside a frame, with a brace across them. */
export const crate: Shading = (u, v) => {
  const [edge, brace] = [Math.min(fromSeam(u), fromSeam(v)), Math.abs(u - v)];
  if (edge < 0.13) return edge < 0.012 ? 0.8 : fromSeam(u) < fromSeam(v) ? grain(v, u) : grain(u, v);
  if (edge < 0.15 || Math.abs(brace - 0.1) < 0.014) return 0.52;
  if (brace < 0.1) return grain(u + v, u - v);
  return fromSeam(5.4 * (v - 0.13)) < 0.05 ? 0.55 : 0.8 * grain(u, v);
};

export const board: Shading = (u, v) =>
  Math.min(fromSeam(u), fromSeam(v)) < 0.02 ? 0.75 : grain(u, 0.4 * v);

/** Four courses of two blocks. */
export const masonry: Shading = (u, v) => {
  const course = Math.floor(4 * v);
  const along = 2 * u + course / 2;
  if (fromSeam(4 * v) < 0.035 || fromSeam(along) < 0.018) return 0.66;
  return 0.84 + 0.13 * noise(Math.floor(along) % 2, course) + 0.04 * noise(u, v);
};

/** Wedges, which show a ball roll. */
export const wedges: Shading = (u) => (fraction(3 * u) < 0.5 ? 1 : 0.55);

export function paint(scene: Scene, color: string, shading: Shading): Material {
  const tint = Color3.FromHexString(color).asArray();
  const pixels = new Uint8ClampedArray(4 * SIZE * SIZE).fill(255);
  for (let i = 0; i < SIZE * SIZE; i++) {
    const brightness = shading(((i % SIZE) + 0.5) / SIZE, (Math.floor(i / SIZE) + 0.5) / SIZE);
    for (let k = 0; k < 3; k++) pixels[4 * i + k] = 255 * tint[k] * brightness;
  }
  const texture = RawTexture.CreateRGBATexture(new Uint8Array(pixels.buffer), SIZE, SIZE, scene);
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  return createPictureMaterial(scene, texture);
}
