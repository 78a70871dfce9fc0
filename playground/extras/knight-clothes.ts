/** The knight's cape and kilt: their meshes, and what `addCloth` is given for them. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { MeshClothDef } from '../../src/babylon/index.js';
import { createGarmentMesh, type Knight } from './knight.js';

/** Heights on the knight, in m. */
const [COLLAR, CAPE_HEM, WAIST, KILT_HEM] = [1.49, 0.32, 1.02, 0.6];
/** Collision layers. The garments meet the knight and the floor, but not each other. */
export const [SOLID, CAPE, KILT] = [1, 2, 4];

/** `cells` are across and down. */
export function createCape(knight: Knight, cells: [number, number] = [24, 28]): Mesh {
  return createGarmentMesh(knight, 'cape', cells, (u, v) => {
    const angle = (u - 0.5) * 2.3;
    const shoulder = Math.sqrt(Math.min(1, v / 0.1));
    const [wide, deep] = [0.12 + 0.13 * shoulder + 0.36 * v, 0.11 + 0.085 * shoulder + 0.3 * v];
    return [
      [wide * Math.sin(angle), COLLAR + (CAPE_HEM - COLLAR) * v, -deep * Math.cos(angle)],
      [[knight.chest, 1]],
    ];
  });
}

/** It hangs from his chest alone, and is free but for the collar. */
export const CAPE_DEF: MeshClothDef = {
  fabric: { density: 0.35, thickness: 0.012, friction: 0.1 },
  maxDistance: ({ y }) => 1.6 * (COLLAR - y - 0.05),
  backstop: ({ y }) => 0.22 * (COLLAR - y),
  inertia: 0.7,
  layer: CAPE,
  mask: SOLID,
};

export function createKilt(knight: Knight, cells: [number, number] = [36, 10]): Mesh {
  const [[left], [right]] = knight.legs;
  return createGarmentMesh(knight, 'kilt', cells, (u, v) => {
    const [sin, cos] = [Math.sin(2 * Math.PI * u), Math.cos(2 * Math.PI * u)];
    const legs = Math.min(0.9, 1.8 * v);
    const rightwards = 0.5 + 0.5 * Math.max(-1, Math.min(1, 2 * sin));
    const flare = 0.14 * v ** 0.75;
    return [
      [(0.155 + flare) * sin, WAIST + (KILT_HEM - WAIST) * v, -(0.12 + flare) * cos],
      [
        [knight.hips, 1 - legs],
        [left, legs * (1 - rightwards)],
        [right, legs * rightwards],
      ],
    ];
  });
}

/** It follows his thighs, and its backstop alone keeps it off them. */
export const KILT_DEF: MeshClothDef = {
  fabric: { density: 0.35, thickness: 0.015, friction: 0.1 },
  maxDistance: ({ y }) => 0.6 * (WAIST - y - 0.01),
  backstop: ({ y }) => 0.15 * (WAIST - y),
  inertia: 0.5,
  layer: KILT,
  mask: SOLID,
};
