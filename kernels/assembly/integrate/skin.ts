/**
 * A body's skin: where an animation would put each particle, in the frame of an anchor. These run once a tick or a
 * drawing; solve/skin.ts holds the particles to it in the substeps.
 */
import { BodyRecord, isLoose, isPresent } from '../layout/body';
import { axisOf, rotate } from '../math/quaternion';
import { add, mix, normalize, scale, splat, sub, transform, vector } from '../math/vector';
import { List, reserveList, reserveRows } from '../memory';
import { solveSkinLimits } from '../solve/skin';

/** Sets the anchor's pose: 0 at the start of the tick, 1 at its end, 2 as it is drawn. */
export function setSkinPose(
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
  const poses = changetype<List<v128>>(body.skin);
  poses[2 * which] = vector(x, y, z);
  poses[2 * which + 1] = f32x4(qx, qy, qz, qw);
}

/**
 * Moves the skin on towards its targets, leaving the fraction `left` of the distance, and lays out each particle's sweep.
 * A pin gets the velocity that takes it along, at `rate` ticks a second. Returns whether anything moves.
 */
export function sweepSkin(body: BodyRecord, points: u32, left: f32, rate: f32): bool {
  for (let i: u32 = 0; i < points; i++) {
    const point = body.skin.points[i];
    point.previous = point.point;
    point.point = mix(point.target, point.point, left);
    point.normal = mix(point.targetNormal, point.normal, left);
  }
  const skin = body.skin;
  const count = body.particles.count;
  const padded = (count + 3) & ~3;
  skin.sweeps = reserveRows(body, skin.sweeps, padded);
  skin.maxDistances = reserveList(body, skin.maxDistances, padded);
  skin.backstops = reserveList(body, skin.backstops, padded);
  skin.substep = 0;
  const fromX = axisOf(skin.fromRotation, 0);
  const fromY = axisOf(skin.fromRotation, 1);
  const fromZ = axisOf(skin.fromRotation, 2);
  const toX = axisOf(skin.toRotation, 0);
  const toY = axisOf(skin.toRotation, 1);
  const toZ = axisOf(skin.toRotation, 2);
  let moved = false;
  for (let p: u32 = 0; p < padded; p++) {
    const free = p < count && body.particles.inverseMass[p] > 0 && !isLoose(body, p);
    const point = body.skin.points[p < count ? body.particles.source[p] : 0];
    const sweep = skin.sweeps[p];
    const to = add(skin.toPosition, transform(toX, toY, toZ, point.point));
    const normal = normalize(point.normal);
    sweep.to = to;
    const from = add(skin.fromPosition, transform(fromX, fromY, fromZ, point.previous));
    sweep.from = from;
    sweep.toNormal = transform(toX, toY, toZ, normal);
    sweep.fromNormal = transform(fromX, fromY, fromZ, normal);
    skin.maxDistances[p] = free ? point.maxDistance : f32.POSITIVE_INFINITY;
    skin.backstops[p] = free ? point.backstop : f32.POSITIVE_INFINITY;
    if (v128.any_true(f32x4.ne(from, to))) moved = true;
    if (p < count && body.particles.pinned[p] && isPresent(body, p))
      body.particles.velocity[p] = scale(sub(to, body.particles.position[p]), rate);
  }
  return moved;
}

/** Puts the pins exactly at the ends of their sweeps. */
export function snapPinsToSkin(body: BodyRecord): void {
  for (let p: u32 = 0; p < body.particles.count; p++)
    if (body.particles.pinned[p]) body.particles.position[p] = body.skin.sweeps[p].to;
}

/** Brings every particle within its limits with no speed; or with `exactly`, puts each on its skin, at rest. */
export function snapToSkin(body: BodyRecord, exactly: bool): void {
  solveSkinLimits(body, 0);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const point = body.skin.points[body.particles.source[p]];
    point.previous = point.point;
    body.particles.start[p] = body.particles.position[p];
    if (!exactly && !body.particles.pinned[p]) continue;
    body.particles.start[p] = add(body.skin.fromPosition, rotate(body.skin.fromRotation, point.point));
    body.particles.position[p] = body.skin.sweeps[p].to;
    body.particles.velocity[p] = splat(0);
  }
}

/** Takes the skin to its targets at once, and puts every particle there, at rest. */
export function placeOnSkin(body: BodyRecord, points: u32): void {
  const skin = body.skin;
  for (let i: u32 = 0; i < points; i++) {
    const point = skin.points[i];
    point.previous = point.point = point.target;
    point.normal = point.targetNormal;
  }
  placeTargets(body, skin.toPosition, skin.toRotation, body.particles.position);
  body.particles.velocity.fillBytes(0, body.particles.count);
}

/** Writes each particle's target, for an anchor at this pose. */
export function placeTargets(body: BodyRecord, position: v128, rotation: v128, out: List<v128>): void {
  const x = axisOf(rotation, 0);
  const y = axisOf(rotation, 1);
  const z = axisOf(rotation, 2);
  const points = body.skin.points;
  const source = body.particles.source;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++)
    out[p] = isLoose(body, p)
      ? body.particles.position[p]
      : add(position, transform(x, y, z, points[source[p]].target));
}
