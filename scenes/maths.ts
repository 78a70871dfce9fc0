/** The few geometry functions that scenes need, in arithmetic that gives the same bits on every machine. */
import { alternatingWind } from '../src/index.js';
import type { Triple } from './types.js';

const unitWave = alternatingWind({ velocity: [1, 0, 0], period: 360 });

/** Of an angle in degrees. `Math.sin` differs between engines; the wind's own sine does not. */
export const sine = (degrees: number): number => unitWave(degrees).x;
export const cosine = (degrees: number): number => sine(degrees + 90);

/** `from` + `times` × `step`. */
export function along(from: Triple, step: Triple, times: number = 1): Triple {
  return [from[0] + times * step[0], from[1] + times * step[1], from[2] + times * step[2]];
}

/** A level vector, turned from +x towards +z by some degrees. */
export function level(degrees: number, length: number): Triple {
  return [length * cosine(degrees), 0, length * sine(degrees)];
}

/** The quaternion of a turn by some degrees about a unit axis. */
export function turn([x, y, z]: Triple, degrees: number): [number, number, number, number] {
  const share = sine(degrees / 2);
  return [x * share, y * share, z * share, cosine(degrees / 2)];
}

/** 0 before `start`, 1 after `end`, and smooth between. */
export function ease(start: number, end: number, time: number): number {
  const t = Math.min(1, Math.max(0, (time - start) / (end - start)));
  return t * t * (3 - 2 * t);
}

/** A source of repeatable numbers from 0 to 1: Park and Miller's generator. */
export function seeded(seed: number): () => number {
  let state = (seed * 1_234_567 + 89) % 2_147_483_647;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Maps a point of the square from −1 to 1 onto the unit disc. */
export function onDisc(u: number, v: number): [number, number] {
  return [u * Math.sqrt(1 - (v * v) / 2), v * Math.sqrt(1 - (u * u) / 2)];
}
