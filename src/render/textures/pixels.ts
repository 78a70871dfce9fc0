/** What the texture generators share: the loop over pixels, and small functions for procedural textures. */
import { smoothstep } from '../../../components/math/smoothstep.js';
import type { Triple } from '../../../components/math/vector.js';

/** RGBA bytes of a square. `paint` gets each pixel's centre, from 0 to 1. */
export function paintPixels(size: number, paint: (u: number, v: number) => Triple): Uint8Array {
  const pixels = new Uint8ClampedArray(size * size * 4).fill(255);
  for (let row = 0, at = 0; row < size; row++) {
    for (let column = 0; column < size; column++, at += 4) {
      const painted = paint((column + 0.5) / size, (row + 0.5) / size);
      for (let channel = 0; channel < 3; channel++) pixels[at + channel] = 255 * painted[channel];
    }
  }
  return new Uint8Array(pixels.buffer);
}

export function fraction(value: number): number {
  return value - Math.floor(value);
}

/** 0 at whole numbers, 1 halfway between them. */
export function zigzag(value: number): number {
  return 1 - Math.abs(2 * fraction(value) - 1);
}

/** A fixed number from 0 to 1 for each pair of integers. */
export function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
  return (bits >>> 8) / 0x1000000;
}

function valueNoise(x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const across = smoothstep(x - column);
  const below = hash(column, row) * (1 - across) + hash(column + 1, row) * across;
  const above = hash(column, row + 1) * (1 - across) + hash(column + 1, row + 1) * across;
  return below + (above - below) * smoothstep(y - row);
}

/** Four octaves of value noise, from 0 to 1. */
export function fractalNoise(x: number, y: number): number {
  let sum = 0;
  for (let scale = 1; scale <= 8; scale *= 2) sum += valueNoise(x * scale + scale, y * scale) / scale;
  return sum / 1.875;
}
