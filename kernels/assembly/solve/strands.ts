/**
 * A rope that stands for bones. Its chains keep the bones' lengths, as any rope's do. Before them, one pass from the roots to
 * the tips does what a bone does and a link does not. After them, the joints are kept out of their own character.
 */
import { MIN_AXIS_LENGTH, MIN_LINK_FACING, MIN_TURN_SCALAR, STRAND_MIDDLE } from '../../tolerances/strands';
import { localMotion, localPosition, setFrame, toBody } from '../collide/frame';
import { distanceOf, isRound, probeShape } from '../collide/shapes';
import { frameVelocityAt } from '../integrate/frame';
import { BodyRecord } from '../layout/body';
import { PairRecord } from '../layout/collider';
import { fromSegment, nearestAlong } from '../math/closest';
import { multiplyRotations, rotate, unitQuaternion } from '../math/quaternion';
import {
  add,
  addProduct,
  capped,
  clamp,
  cross,
  dot,
  greater,
  length,
  lesser,
  mix,
  scale,
  splat,
  sub,
  TINY,
  xyz,
} from '../math/vector';
import { Rows, skip } from '../memory';
import { isLimited, limitToGuide, trueInverseMass } from './bone-limits';
import { solveChainBending } from './chain-bending';
import { posedAt } from './skin';

/**
 * A joint's offset d is its posed one, turned as the bone above has turned. With the stiffness k and the damping c, a joint at x
 * moves as VRM's spring bones do: Δx = (g + k d) h² − c h (x − x′). Before that, its bone is kept within its angle of the
 * offset, and afterwards at no less than its length. It moves joints as if they had their true masses.
 */
export function guideStrands(body: BodyRecord, substeps: u32): void {
  const h = body.params.step;
  const position = body.particles.position;
  const turns = body.strands.turns;
  for (let p: u32 = 0; p < body.strands.jointCount; p++) {
    const joint = body.strands.joints[p];
    const carried = (turns[p] = joint.guide < 0 ? f32x4(0, 0, 0, 1) : turns[u32(joint.guide)]);
    if (joint.parent < 0 || !(body.particles.inverseMass[p] > 0)) continue;
    const posed = sub(posedAt(body, p, substeps), posedAt(body, u32(joint.parent), substeps));
    let offset = rotate(carried, posed);
    if (joint.guide >= 0 && isLimited(body, p)) limitToGuide(body, p, substeps);
    let from = position[u32(joint.parent)];
    if (joint.rides === 0) {
      let moved = sub(position[p], body.particles.previous[p]);
      if (body.frame.fraction > 0) moved = addProduct(moved, frameVelocityAt(body, p), splat(-h));
      const pull = scale(addProduct(joint.gravity, offset, splat(joint.stiffness)), h * h);
      const arm = addProduct(
        add(sub(position[p], from), pull),
        moved,
        splat(-min<f32>(1, joint.damping * h)),
      );
      const rest = length(posed) + TINY;
      const reach = length(arm) + TINY;
      const axis = scale(offset, 1 / rest);
      const direction = scale(arm, 1 / reach);
      const arc = f32x4.replace_lane(
        cross(axis, direction),
        3,
        max<f32>(1 + dot(axis, direction), MIN_TURN_SCALAR),
      );
      turns[p] = multiplyRotations(unitQuaternion(arc), carried);
      offset = scale(direction, max<f32>(reach * joint.pulls, rest));
      // A crushed bone pushes both its ends. Moving one alone would give it energy for nothing.
      if (joint.pulls > 0 && reach < rest) {
        const above = trueInverseMass(body, u32(joint.parent));
        const recoil = ((reach - rest) * above) / (above + trueInverseMass(body, p));
        position[u32(joint.parent)] = from = addProduct(from, direction, splat(recoil));
      }
    }
    position[p] = add(from, offset);
  }
}

function shiftByPose(body: BodyRecord, substeps: u32, sign: f32): void {
  const position = body.particles.position;
  for (let p: u32 = 0; p < body.strands.jointCount; p++)
    position[p] = addProduct(position[p], posedAt(body, p, substeps), splat(sign));
}

/** A chain's bend is linear in its positions. Taken of their offsets from the pose, it is 0 for the modelled curl. */
export function bendStrands(body: BodyRecord, substeps: u32): void {
  shiftByPose(body, substeps, -1);
  solveChainBending(body);
  shiftByPose(body, substeps, 1);
}

/** Keeps the point at `t` from a to b a radius off the collider's surface. An overlap that it did not move into gives it no speed. */
function keepOff(pair: PairRecord, a: u32, b: u32, t: f32, radius: f32, side: f32): void {
  const particles = pair.body.particles;
  const point = mix(particles.position[a], particles.position[b], t);
  const probe = probeShape(pair.collider, localPosition(pair, point));
  const depth = radius - side * distanceOf(probe);
  if (!(depth > 0)) return;
  const normal = scale(xyz(probe), side);
  const motion = localMotion(pair, mix(particles.previous[a], particles.previous[b], t), point);
  const sinking = -dot(motion, normal);
  const reaction = clamp(sinking, 0, depth);
  const friction = capped(addProduct(motion, normal, splat(sinking)), pair.friction * reaction);
  const push = toBody(pair, sub(scale(normal, depth), friction));
  const lift = toBody(pair, scale(normal, depth - reaction));
  const first: f32 = (1 - t) * particles.inverseMass[a];
  const second = t * particles.inverseMass[b];
  const total: f32 = (1 - t) * first + t * second + TINY;
  for (let end = 0; end < 2; end++) {
    const p = end ? b : a;
    const weight = splat((end ? second : first) / total);
    particles.position[p] = addProduct(particles.position[p], push, weight);
    particles.previous[p] = addProduct(particles.previous[p], lift, weight);
  }
}

/** Each segment is tried at its second end, and at the point of its middle that is nearest to the collider's axis. */
export function collideStrands(body: BodyRecord, substep: u32, substeps: u32): void {
  const strands = body.strands;
  const position = body.particles.position;
  const cells = body.topology.cells;
  const count = min(strands.segmentCount, body.topology.cellCount);
  const firstLink = strands.segmentCount - strands.linkCount;
  for (let i: u32 = 0; i < strands.pairCount; i++) {
    const pair = changetype<Rows<PairRecord>>(strands.pairs)[i];
    setFrame(pair, substep, substeps);
    const radii = skip(strands.radii, 2 * strands.segmentCount * pair.slot);
    if (strands.sides[pair.slot] < 0) {
      // The shape is convex, so a bone is inside it if its ends are.
      for (let cell: u32 = 0; cell < count; cell++)
        keepOff(pair, cells[2 * cell], cells[2 * cell + 1], 1, radii[2 * cell], -1);
      continue;
    }
    const margin = splat(strands.greatestRadius - pair.sweep);
    const lower = sub(pair.lower, margin);
    const upper = add(pair.upper, margin);
    const reach: f32 = isRound(pair.collider) ? pair.collider.radius + strands.greatestRadius : Infinity;
    const bottom = addProduct(pair.center, pair.axisY, splat(pair.collider.bottom));
    const axis = scale(pair.axisY, max<f32>(pair.collider.top - pair.collider.bottom, MIN_AXIS_LENGTH));
    for (let cell: u32 = 0; cell < count; cell++) {
      const a = cells[2 * cell];
      const b = cells[2 * cell + 1];
      const from = position[a];
      const to = position[b];
      if (i32x4.bitmask(v128.or(f32x4.gt(lesser(from, to), upper), f32x4.lt(greater(from, to), lower))) & 7)
        continue;
      const t = nearestAlong(sub(from, bottom), sub(to, from), axis);
      const near = fromSegment(sub(mix(from, to, t), bottom), axis);
      if (dot(near, near) > reach * reach) continue;
      // A leg that has got out between two chains would otherwise keep their link behind it for ever.
      if (cell >= firstLink) {
        const normal = xyz(probeShape(pair.collider, localPosition(pair, mix(from, to, t))));
        if (dot(normal, strands.normals[strands.linkCount * pair.slot + cell - firstLink]) < MIN_LINK_FACING)
          continue;
      }
      // Next to a pin, a push would be levered into a far greater move of the other end.
      const least: f32 = body.particles.inverseMass[a] > 0 ? STRAND_MIDDLE : 0.5;
      if (t > 0 && t < 1) keepOff(pair, a, b, clamp(t, least, 1 - STRAND_MIDDLE), radii[2 * cell + 1], 1);
      keepOff(pair, a, b, 1, radii[2 * cell], 1);
    }
  }
}
