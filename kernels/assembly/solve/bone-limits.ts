/**
 * Keeps each bone within its angle of the pose, and of the bone above. Moving only the bone's end would be a force with no
 * reaction: a curl would flutter for ever, and a load be thrown off. So an error is removed in two ways that add no energy:
 *
 * - A brake stops the bone's end from moving farther out, and the character takes the reaction. That is all that a strand
 *   needs which hangs at its limits, and it is stable however long the substep is.
 * - The rest is a damped XPBD constraint, which moves every joint that the angle depends on.
 *
 * Both are solved for the true masses, in a cooked sweep. So a limit holds the strand's own weight and swing, and gives way
 * to a load that is much heavier.
 */
import { LIMIT_RECOVERY_TIME, MIN_LIMIT_IMPULSE, MIN_TURN_SCALAR } from '../../tolerances/strands';
import { BodyRecord, isLoose } from '../layout/body';
import {
  add,
  addProduct,
  clamp,
  cross,
  dot,
  lane3,
  length,
  normalize,
  scale,
  splat,
  sub,
  TINY,
  xyz,
  zero,
} from '../math/vector';
import { posedAt } from './skin';

/** A piece that has been cut off has no pose to keep to. */
// @inline
export function isLimited(body: BodyRecord, p: u32): bool {
  const joint = body.strands.joints[p];
  return joint.cosine > -1 && joint.parent >= 0 && trueInverseMass(body, p) > 0 && !isLoose(body, p);
}

/** A rider is placed by the bone that carries it, so no force moves it. */
export function trueInverseMass(body: BodyRecord, p: u32): f32 {
  return body.particles.inverseMass[p] > 0 && body.strands.joints[p].rides === 0
    ? 1 / body.particles.mass[p]
    : 0;
}

function push(body: BodyRecord, p: u32, direction: v128, impulse: f32): void {
  const position = body.particles.position;
  position[p] = addProduct(position[p], direction, splat(impulse * trueInverseMass(body, p)));
}

/** The bone that ends at a joint. */
// @inline
function boneAt(body: BodyRecord, p: u32): v128 {
  return sub(body.particles.position[p], body.particles.position[u32(body.strands.joints[p].parent)]);
}

function posedDirection(body: BodyRecord, p: u32, substeps: u32): v128 {
  return normalize(
    sub(posedAt(body, p, substeps), posedAt(body, u32(body.strands.joints[p].parent), substeps)),
  );
}

/** How far a joint has moved in this substep, less the move of its pose. */
function moveOf(body: BodyRecord, p: u32, substeps: u32): v128 {
  const sweep = body.skin.sweeps[p];
  let move = sub(body.particles.position[p], body.particles.previous[p]);
  if (body.solverMass.offsetCount > 0) move = sub(move, body.solverMass.offsets[p]);
  return addProduct(move, sub(sweep.from, sweep.to), splat(1 / f32(substeps)));
}

function changeOfBone(body: BodyRecord, p: u32, substeps: u32): v128 {
  return sub(moveOf(body, p, substeps), moveOf(body, u32(body.strands.joints[p].parent), substeps));
}

/** The change that turns a bone the least into its cone round a unit axis. Its length is the error C, and its direction n. */
function intoCone(bone: v128, axis: v128, cosine: f32): v128 {
  const reach = length(bone);
  const along = dot(bone, axis);
  if (along >= cosine * reach) return zero();
  const across = normalize(addProduct(bone, axis, splat(-along)));
  const onCone = addProduct(scale(axis, cosine), across, splat(sqrt<f32>(1 - cosine * cosine)));
  return sub(scale(onCone, reach), bone);
}

/** What to remove of an error that has `shrunk` by so much in this substep: all that is new, and h / τ of the rest. */
function excessOf(body: BodyRecord, error: f32, shrunk: f32): f32 {
  return error - max<f32>(0, 1 - body.params.step / LIMIT_RECOVERY_TIME) * max<f32>(0, error + shrunk);
}

/** Removes what it can of an excess by stopping a bone's end from moving farther out. Returns the rest. */
function brake(body: BodyRecord, p: u32, normal: v128, excess: f32, substeps: u32): f32 {
  const braked = clamp(-dot(moveOf(body, p, substeps), normal), 0, excess);
  push(body, p, normal, braked * body.particles.mass[p]);
  return excess - braked;
}

/**
 * The limits against the pose, solved directly, so that the first bone holds the last in one substep. With w = 1/m, the
 * impulses λ of the bones that are at their limits solve a tridiagonal system, by the Thomas algorithm:
 *
 *   (wᵢ₋₁ + wᵢ) λᵢ − wᵢ₋₁ (nᵢ₋₁ · nᵢ) λᵢ₋₁ − wᵢ (nᵢ · nᵢ₊₁) λᵢ₊₁ = Cᵢ
 *
 * The pass from the roots moves each bone's end as it goes, and so finds which bones those are. Where nᵢ · nᵢ₊₁ < 0, the two
 * are solved one after the other instead, so that no λ is negative.
 */
export function limitToPose(body: BodyRecord, substeps: u32): void {
  const joints = body.strands.joints;
  // For each joint: λ n, and the pivot in the fourth lane; or 0 if its bone is free. The turns are found afterwards.
  const rows = body.strands.turns;
  let end: u32 = 0;
  for (let p: u32 = 0; p < body.strands.jointCount; p++) {
    rows[p] = zero();
    if (!isLimited(body, p)) continue;
    const start = u32(joints[p].parent);
    const correction = intoCone(boneAt(body, p), posedDirection(body, p, substeps), joints[p].cosine);
    if (!v128.any_true(correction)) continue;
    const normal = normalize(correction);
    const excess = excessOf(body, length(correction), dot(normal, changeOfBone(body, p, substeps)));
    if (!(excess > 0)) continue;
    const above = trueInverseMass(body, start);
    const coupling = above * max<f32>(0, dot(normal, normalize(xyz(rows[start]))));
    const pivot = trueInverseMass(body, p) + above - (coupling * coupling) / (lane3(rows[start]) + TINY);
    const impulse = max<f32>(MIN_LIMIT_IMPULSE, brake(body, p, normal, excess, substeps) / pivot);
    push(body, p, normal, impulse);
    rows[p] = f32x4.replace_lane(scale(normal, impulse), 3, pivot);
    end = p + 1;
  }
  for (let p = end; p-- > 0;) {
    if (!v128.any_true(rows[p])) continue;
    const start = u32(joints[p].parent);
    const impulse = xyz(rows[p]);
    const normal = normalize(xyz(rows[start]));
    const held =
      (trueInverseMass(body, start) * max<f32>(0, dot(impulse, normal))) / (lane3(rows[start]) + TINY);
    rows[start] = addProduct(rows[start], normal, splat(held));
    push(body, start, sub(scale(normal, held), impulse), 1);
  }
}

/**
 * The limit of the bone d that ends at p, round its posed direction as the bone e above has turned it: by the shortest arc, from
 * the unit a to the unit ê. That arc has no twist about m = (a + ê) / (1 + a · ê), so of the torque τ = d × n, the pose takes
 * (τ · ê) m, and e the rest. The gradient is n at the end of d, and e × (τ − (τ · ê) m) / e² at the end of e.
 */
export function limitToGuide(body: BodyRecord, p: u32, substeps: u32): void {
  const joint = body.strands.joints[p];
  const start = u32(joint.parent);
  const guideEnd = u32(joint.guide);
  const guideStart = u32(body.strands.joints[guideEnd].parent);
  const guide = boneAt(body, guideEnd);
  const from = posedDirection(body, guideEnd, substeps);
  const to = normalize(guide);
  const middle = scale(add(from, to), 1 / max<f32>(1 + dot(from, to), MIN_TURN_SCALAR));
  const posed = posedDirection(body, p, substeps);
  const axis = addProduct(scale(to, 2 * dot(posed, from)), add(from, to), splat(-dot(posed, middle)));
  const bone = boneAt(body, p);
  const correction = intoCone(bone, normalize(add(posed, axis)), joint.cosine);
  if (!v128.any_true(correction)) return;
  const normal = normalize(correction);
  const torque = cross(bone, normal);
  const lever = scale(
    cross(to, addProduct(torque, middle, splat(-dot(torque, to)))),
    1 / (length(guide) + TINY),
  );
  const shrunk =
    dot(normal, changeOfBone(body, p, substeps)) + dot(lever, changeOfBone(body, guideEnd, substeps));
  // The start of d is the end of e, or else a rider.
  const weight =
    trueInverseMass(body, p) +
    trueInverseMass(body, start) * (1 - 2 * dot(lever, normal)) +
    (trueInverseMass(body, guideEnd) + trueInverseMass(body, guideStart)) * dot(lever, lever);
  const impulse =
    brake(body, p, normal, max<f32>(0, excessOf(body, length(correction), shrunk)), substeps) / weight;
  push(body, p, normal, impulse);
  push(body, start, normal, -impulse);
  push(body, guideEnd, lever, impulse);
  push(body, guideStart, lever, -impulse);
}
