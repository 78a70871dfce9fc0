/**
 * Contact between particles and a convex collider without a mass, four particles at a time. It is the law of
 * `solveContact`, for a particle that began the substep outside and ends it within a thickness of the surface.
 */
import { Shape } from '../../../components/enums';
import { PARTICLE_SLOP, SUPPORT_RANGE, SWEEP_HIT_FRACTION } from '../../tolerances/collide';
import { PairRecord } from '../layout/collider';
import { addLoad, loadOf } from '../layout/load';
import { backs, determinant, dots, fronts, high, low, xs, ys, zs, spreadOf } from '../math/lanes';
import {
  add,
  addProduct,
  div,
  greater,
  lesser,
  mul,
  splat,
  sub,
  sums,
  total,
  vector,
  zero,
} from '../math/vector';
import { List } from '../memory';
import { addSupport } from '../solve/mass/support';
import { BLOCK, blockEnd } from './blocks';
import { toCollider } from './frame';
import { along, probeLanes } from './lane-probe';

/** One lane of three values that lie in a row in the pair, as a vector. */
// @inline
function laneOf(pair: PairRecord, field: usize, lane: u32): v128 {
  const values = changetype<List<f32>>(changetype<usize>(pair) + field);
  return vector(values[lane], values[4 + lane], values[8 + lane]);
}

// @inline
function driftAlong(pair: PairRecord, axis: v128): v128 {
  return sums(mul(axis, pair.driftX), mul(axis, pair.driftY), mul(axis, pair.driftZ), zero());
}

/**
 * Solves the particles of the first `blockCount` near blocks. Those that are fast or overlapping, or all that may touch unless
 * the contact `isPlain`, are left in the body's `closeParticles`. Returns how many those are.
 */
export function collideResting(pair: PairRecord, blockCount: u32, isPlain: bool): u32 {
  const body = pair.body;
  const state = body.collide;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const inverseMass = body.particles.inverseMass;
  const range = isPlain ? pair.thickness : SUPPORT_RANGE * pair.thickness;
  // Nothing can pass through a half-space.
  const least: f32 = pair.collider.shape === Shape.plane ? -f32.MAX_VALUE : 0;
  const solves = i32x4.splat(isPlain && pair.collider.shape !== Shape.tetrahedron ? -1 : 0);
  const notes = body.solverMass.needsSupports || pair.sampled;
  if (pair.turning) {
    // The rows of the matrix that takes a point to its move against the collider.
    pair.local0 = driftAlong(pair, pair.inverseX);
    pair.local1 = driftAlong(pair, pair.inverseY);
    pair.local2 = driftAlong(pair, pair.inverseZ);
  }
  let pushX = zero();
  let pushY = zero();
  let pushZ = zero();
  let torqueX = zero();
  let torqueY = zero();
  let torqueZ = zero();
  let left: u32 = 0;
  for (let i: u32 = 0; i < blockCount; i++) {
    const first = state.nearBlocks[i];
    for (let p = first, last = blockEnd(body, first) - 1; p <= last; p += 4) {
      // Past the body's end, the lanes repeat its last particle, and move it by nothing.
      const q = min<u32>(p + 1, last);
      const r = min<u32>(p + 2, last);
      const s = min<u32>(p + 3, last);
      const used = i32x4.le_s(i32x4(0, 1, 2, 3), i32x4.splat(last - p));
      const a = sub(position[p], pair.center);
      const b = sub(position[q], pair.center);
      const c = sub(position[r], pair.center);
      const d = sub(position[s], pair.center);
      let x = xs(a, b, c, d);
      let y = ys(a, b, c, d);
      let z = zs(a, b, c, d);
      const distance = probeLanes(pair, x, y, z);
      const e = sub(position[p], previous[p]);
      const f = sub(position[q], previous[q]);
      const g = sub(position[r], previous[r]);
      const h = sub(position[s], previous[s]);
      let motionX = sub(xs(e, f, g, h), spreadOf(pair, offsetof<PairRecord>('stepDisplacement'), 0));
      let motionY = sub(ys(e, f, g, h), spreadOf(pair, offsetof<PairRecord>('stepDisplacement'), 1));
      let motionZ = sub(zs(e, f, g, h), spreadOf(pair, offsetof<PairRecord>('stepDisplacement'), 2));
      if (pair.turning) {
        const leverX = sub(x, motionX);
        const leverY = sub(y, motionY);
        const leverZ = sub(z, motionZ);
        motionX = add(motionX, along(pair, offsetof<PairRecord>('local0'), leverX, leverY, leverZ));
        motionY = add(motionY, along(pair, offsetof<PairRecord>('local1'), leverX, leverY, leverZ));
        motionZ = add(motionZ, along(pair, offsetof<PairRecord>('local2'), leverX, leverY, leverZ));
      }
      const rise = dots(motionX, motionY, motionZ, pair.normalX, pair.normalY, pair.normalZ);
      const before = sub(distance, rise);
      // The shape lies behind the probe's plane, and the whole path before it.
      const isClear = v128.and(
        f32x4.ge(distance, splat(range)),
        f32x4.gt(before, splat(SWEEP_HIT_FRACTION * pair.thickness + least)),
      );
      const isNear = v128.andnot(used, isClear);
      if (!v128.any_true(isNear)) continue;

      const slideX = sub(motionX, mul(pair.normalX, rise));
      const slideY = sub(motionY, mul(pair.normalY, rise));
      const slideZ = sub(motionZ, mul(pair.normalZ, rise));
      const slid = dots(slideX, slideY, slideZ, slideX, slideY, slideZ);
      const thickness = splat(pair.thickness);
      const isResting = v128.and(
        v128.and(f32x4.le(sub(thickness, before), splat(PARTICLE_SLOP)), f32x4.gt(distance, splat(least))),
        v128.and(f32x4.lt(slid, splat(Infinity)), solves),
      );
      for (let lanes = i32x4.bitmask(v128.andnot(isNear, isResting)); lanes; lanes &= lanes - 1)
        state.closeParticles[left++] = p + ctz(lanes);
      const stop = lesser(sub(thickness, distance), f32x4.neg(rise));
      const weights = v128.load(inverseMass.addressOf(p));
      const isPushed = v128.and(v128.and(isNear, isResting), f32x4.gt(lesser(stop, weights), zero()));
      const grip = lesser(splat(1), div(mul(splat(pair.friction), stop), f32x4.sqrt(slid)));
      const moveX = v128.and(determinant(pair.normalX, stop, slideX, grip), isPushed);
      const moveY = v128.and(determinant(pair.normalY, stop, slideY, grip), isPushed);
      const moveZ = v128.and(determinant(pair.normalZ, stop, slideZ, grip), isPushed);
      const masses = v128.and(div(splat(1), weights), isPushed);
      const toP = add(position[p], fronts(low(moveX, moveY), low(moveZ, zero())));
      const toQ = add(position[q], backs(low(moveX, moveY), low(moveZ, zero())));
      const toR = add(position[r], fronts(high(moveX, moveY), high(moveZ, zero())));
      const toS = add(position[s], backs(high(moveX, moveY), high(moveZ, zero())));
      position[s] = toS;
      position[r] = toR;
      position[q] = toQ;
      position[p] = toP;
      const at = 2 * (first / BLOCK);
      state.blocks[at] = lesser(state.blocks[at], lesser(lesser(toP, toQ), lesser(toR, toS)));
      state.blocks[at + 1] = greater(state.blocks[at + 1], greater(greater(toP, toQ), greater(toR, toS)));
      pushX = addProduct(pushX, moveX, masses);
      pushY = addProduct(pushY, moveY, masses);
      pushZ = addProduct(pushZ, moveZ, masses);
      x = v128.and(mul(x, masses), isPushed);
      y = v128.and(mul(y, masses), isPushed);
      z = v128.and(mul(z, masses), isPushed);
      torqueX = add(torqueX, determinant(y, moveZ, z, moveY));
      torqueY = add(torqueY, determinant(z, moveX, x, moveZ));
      torqueZ = add(torqueZ, determinant(x, moveY, y, moveX));
      if (!notes) continue;
      pair.weights = mul(stop, masses);
      for (let lanes = i32x4.bitmask(isPushed); lanes; lanes &= lanes - 1) {
        const lane = ctz<u32>(lanes);
        const normal = laneOf(pair, offsetof<PairRecord>('normalX'), lane);
        if (body.solverMass.needsSupports) addSupport(body, p + lane, pair, normal);
        const impulse = load<f32>(changetype<usize>(pair) + 4 * lane, offsetof<PairRecord>('weights'));
        if (pair.sampled) addLoad(loadOf(pair), position[p + lane], normal, impulse);
      }
    }
  }
  pair.push = sub(pair.push, toCollider(pair, vector(total(pushX), total(pushY), total(pushZ))));
  pair.torque = sub(pair.torque, toCollider(pair, vector(total(torqueX), total(torqueY), total(torqueZ))));
  return left;
}
