/** Ready-made functions of time for a wind's `velocity`. They are pure, and give the same bits on every machine. */
import * as v from 'valibot';
import type { Point, Vec3 } from './types/geometry.js';
import { fields, integer, number, parse, velocity } from './validate.js';

/** What `shiftingWind` takes. */
export interface ShiftingWindDef {
  /** In m/s. Required. */
  maxSpeed: number;
  /** The time from one direction and strength to the next, in s. Default: 3. */
  every?: number;
  /** An integer that picks the sequence. Default: 0. */
  seed?: number;
}

/** What `alternatingWind` takes. */
export interface AlternatingWindDef {
  /** At its strongest, in m/s. Required. */
  velocity: Vec3;
  /** The time to blow there and back, in s. Required. */
  period: number;
}

const seed = integer(-0x80000000, 0xffffffff);
const duration = number(1e-3);
const anyTime = number(-1e12, 1e12);
const shiftingDef = fields({ maxSpeed: number(0, 1e4), every: v.optional(duration), seed: v.optional(seed) });
const alternatingDef = fields({ velocity, period: duration });

/** sin(2π turns) to 1e-7, by its series: `Math.sin` differs between engines. */
function sine(turns: number): number {
  const centred = turns - Math.round(turns);
  const x = 2 * Math.PI * (Math.abs(centred) > 0.25 ? Math.sign(centred) * 0.5 - centred : centred);
  let sum = 1;
  for (let n = 11; n > 1; n -= 2) sum = 1 - (sum * x * x) / (n * (n - 1));
  return x * sum;
}

/** A number from 0 to 1 for each pair of integers. */
function noise(first: number, second: number): number {
  let bits = Math.imul(first, 0x9e3779b1) + Math.imul(second + 1, 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 0x100000000;
}

/** A level wind that takes a new random direction and strength every few seconds, and eases from each to the next. */
export function shiftingWind(def: ShiftingWindDef): (time: number) => Point {
  const { maxSpeed, every = 3, seed: chosen = 0 } = parse(shiftingDef, def, 'shiftingWind');
  const part = (spell: number, phase: number): number =>
    maxSpeed * (0.25 + 0.75 * noise(chosen, 2 * spell)) * sine(noise(chosen, 2 * spell + 1) + phase);
  return (time) => {
    const spells = parse(anyTime, time, 'shiftingWind', 'time') / every;
    const spell = Math.floor(spells);
    const t = spells - spell;
    const eased = t * t * (3 - 2 * t);
    const blend = (phase: number): number =>
      part(spell, phase) * (1 - eased) + part(spell + 1, phase) * eased;
    return { x: blend(0.25), y: 0, z: blend(0) };
  };
}

/** A wind that blows to and fro: `velocity` times sin(2π time / period). */
export function alternatingWind(def: AlternatingWindDef): (time: number) => Point {
  const {
    velocity: [x, y, z],
    period,
  } = parse(alternatingDef, def, 'alternatingWind');
  return (time) => {
    const share = sine(parse(anyTime, time, 'alternatingWind', 'time') / period);
    return { x: x * share, y: y * share, z: z * share };
  };
}
