/** Dressed knights who run round a track. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { View } from '../../scenes/types.js';
import type { BillowScene, LodDef } from '../../src/babylon/index.js';
import type { Body } from '../../src/index.js';
import type { Knight } from './knight.js';
import { stride } from './knight-animation.js';
import { CAPE_DEF, createCape, createKilt, KILT_DEF } from './knight-clothes.js';

export const KNIGHTS = 50;
const FILES = 2;
/** The track's inner radius and the gap between files, in m; and the knights' speed, in m/s. */
const [RADIUS, GAP, SPEED] = [9, 1.3, 3];

export const VIEW: View = { center: [0, 1.2, 0], size: [8, 4.5], azimuth: -25, elevation: 14 };

/** A cape's flutter shows from across the track. A kilt keeps so close to its skin that it shows only nearby. */
export const LEVELS: Record<'cape' | 'kilt', LodDef> = {
  cape: { near: 4, distance: 50, offScreen: true },
  kilt: { near: 4, distance: 15, offScreen: true },
};

export function createClothes(knight: Knight): [cape: Mesh, kilt: Mesh] {
  return [createCape(knight, [12, 14]), createKilt(knight, [20, 5])];
}

/** Returns the cape's body. */
export function dress(
  billow: BillowScene,
  knight: Knight,
  [cape, kilt]: Mesh[],
  levels?: typeof LEVELS,
): Body {
  const { mesh, hips, chest, legs } = knight;
  billow.addCapsules(mesh, {
    bones: [hips, chest, ...legs.flatMap((leg) => leg.slice(0, 2))],
    friction: 0.1,
  });
  const body = billow.addCloth(cape, { ...CAPE_DEF, lod: levels?.cape });
  billow.addCloth(kilt, { ...KILT_DEF, lod: levels?.kilt });
  return body;
}

export function place(knight: Knight, index: number, time: number): void {
  const angle = (2 * Math.PI * (index - (index % FILES))) / KNIGHTS + (SPEED * time) / RADIUS;
  const radius = RADIUS + GAP * (index % FILES);
  knight.mesh.position.set(radius * Math.sin(angle), 0, RADIUS - radius * Math.cos(angle));
  knight.mesh.rotation.y = Math.PI / 2 - angle;
  stride(knight, 9 * time + index, 0.6);
}
