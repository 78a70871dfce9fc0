/**
 * A body's skin: where an animation would put each particle, in the frame of an anchor. These run once a tick or a
 * drawing; solve/skin.ts holds the particles to it in the substeps.
 */
import { isPresent } from './cook/masses';
import { List, reserveList, reserveRows, Rows } from './memory';
import { BodyRecord } from './records';
import { confine, SkinSweep } from './solve/skin';
import {
  add,
  addProduct,
  cross,
  lane0,
  lane1,
  mul,
  normalize,
  scale,
  splat,
  spread3,
  sub,
  vector,
} from './vector';

/** A particle that may stray this far, in m, is drawn with none of its skin's latest change. */
const LOOSE: f32 = 0.3;

/** One for each particle of the untorn mesh. This is state, which snapshots store: see components/skin.ts. */
@unmanaged
export class SkinPoint {
  /** The maximum distance and the backstop, in m. */
  limits: v128;
  /** As of the tick before last, and of the last. */
  previous: v128;
  point: v128;
  normal: v128;
  target: v128;
  targetNormal: v128;
}

/** A cache. The anchor's poses are measured from the body's origin. */
@unmanaged
export class Skin {
  fromPosition: v128;
  fromRotation: v128;
  toPosition: v128;
  toRotation: v128;
  drawnPosition: v128;
  drawnRotation: v128;
  /** For each of today's particles, padded to a multiple of four. */
  sweeps: Rows<SkinSweep>;
  maxDistances: List<f32>;
  backstops: List<f32>;
  /** How many of this tick's substeps are done. */
  substep: u32;
}

/** q v q⁻¹. */
function turned(q: v128, v: v128): v128 {
  const twice = scale(cross(q, v), 2);
  return f32x4.replace_lane(add(addProduct(v, twice, spread3(q)), cross(q, twice)), 3, 0);
}

// @inline
function mix(from: v128, to: v128, share: f32): v128 {
  return addProduct(from, sub(to, from), splat(share));
}

/** Sets the anchor's pose: 0 at the start of the tick, 1 at its end, 2 as it is drawn. */
export function poseSkin(
  body: BodyRecord,
  which: u32,
  x: f32,
  y: f32,
  z: f32,
  qx: f32,
  qy: f32,
  qz: f32,
  qw: f32,
): void {
  if (!body.skin) body.skin = changetype<Skin>(reserveRows(body, changetype<Rows<Skin>>(0), 1));
  const poses = changetype<List<v128>>(body.skin);
  poses[2 * which] = vector(x, y, z);
  poses[2 * which + 1] = f32x4(qx, qy, qz, qw);
}

/**
 * Moves the skin on towards its targets, leaving the share `left` of the way, and lays out each particle's sweep.
 * A pin gets the velocity that takes it along, at `rate` ticks a second. Returns whether anything moves.
 */
export function sweepSkin(body: BodyRecord, points: u32, left: f32, rate: f32): bool {
  for (let i: u32 = 0; i < points; i++) {
    const point = body.skinPoints[i];
    point.previous = point.point;
    point.point = mix(point.target, point.point, left);
    point.normal = mix(point.targetNormal, point.normal, left);
  }
  const skin = body.skin;
  const count = body.particleCount;
  const padded = (count + 3) & ~3;
  skin.sweeps = reserveRows(body, skin.sweeps, padded);
  skin.maxDistances = reserveList(body, skin.maxDistances, padded);
  skin.backstops = reserveList(body, skin.backstops, padded);
  skin.substep = 0;
  let moved = false;
  for (let p: u32 = 0; p < padded; p++) {
    const free = p < count && body.inverseMass[p] > 0;
    const point = body.skinPoints[p < count ? body.source[p] : 0];
    const sweep = skin.sweeps[p];
    const to = add(skin.toPosition, turned(skin.toRotation, point.point));
    const normal = normalize(point.normal);
    sweep.to = to;
    sweep.from = add(skin.fromPosition, turned(skin.fromRotation, point.previous));
    sweep.toNormal = turned(skin.toRotation, normal);
    sweep.fromNormal = turned(skin.fromRotation, normal);
    skin.maxDistances[p] = free ? lane0(point.limits) : f32.POSITIVE_INFINITY;
    skin.backstops[p] = free ? lane1(point.limits) : f32.POSITIVE_INFINITY;
    if (v128.any_true(f32x4.ne(sweep.from, to))) moved = true;
    if (p < count && body.pinned[p] && isPresent(body, p))
      body.velocity[p] = scale(sub(to, body.position[p]), rate);
  }
  return moved;
}

/** Puts the pins exactly at the ends of their sweeps. */
export function landOnSkin(body: BodyRecord): void {
  for (let p: u32 = 0; p < body.particleCount; p++)
    if (body.pinned[p]) body.position[p] = body.skin.sweeps[p].to;
}

/** Brings every particle within its limits with no speed; or with `exactly`, puts each on its skin, at rest. */
export function snapToSkin(body: BodyRecord, exactly: bool): void {
  confine(body, 0);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const point = body.skinPoints[body.source[p]];
    point.previous = point.point;
    body.start[p] = body.position[p];
    if (!exactly && !body.pinned[p]) continue;
    body.start[p] = add(body.skin.fromPosition, turned(body.skin.fromRotation, point.point));
    body.position[p] = body.skin.sweeps[p].to;
    body.velocity[p] = splat(0);
  }
}

/**
 * Blends the last two ticks in the anchor's frame, and draws that where the anchor is drawn. What is held close to its
 * skin also takes the change that the ticks have not caught up with, so it never slips on the character.
 */
export function drawSkin(body: BodyRecord): void {
  const skin = body.skin;
  const conjugate = f32x4(-1, -1, -1, 1);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const point = body.skinPoints[body.source[p]];
    const now = turned(mul(skin.toRotation, conjugate), sub(body.position[p], skin.toPosition));
    const before = turned(mul(skin.fromRotation, conjugate), sub(body.start[p], skin.fromPosition));
    const pending = sub(point.target, mix(point.point, point.previous, body.lag));
    const closeness = max<f32>(0, 1 - lane0(point.limits) / LOOSE);
    const place = body.pinned[p]
      ? point.target
      : addProduct(mix(now, before, body.lag), pending, splat(closeness));
    body.drawn[p] = add(skin.drawnPosition, turned(skin.drawnRotation, place));
  }
}
