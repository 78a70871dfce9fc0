/**
 * A slow edge or face meets a collider's feature as a linear contact: one of its points stays above one plane, until the
 * next search. That saves finding the nearest points in every substep, which is most of the cost of cloth at rest.
 */
import {
  MAX_CONTACT_LEVERAGE,
  MAX_LINEAR_ERROR_FRACTION,
  PARTICLE_SLOP,
  SWEEP_HIT_FRACTION,
} from '../../tolerances/collide';
import { FeatureCandidate } from '../layout/collide-state';
import { PairRecord } from '../layout/collider';
import { addLoad, loadOf } from '../layout/load';
import {
  add,
  addProduct,
  cross,
  dot,
  lane3,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  transform,
  vector,
  xyz,
} from '../math/vector';
import { growBlock } from './blocks';
import { toBody, toCollider } from './frame';
import { distanceOf } from './shapes';
import { greatest, loadTriangle, markGripped, pushPoint } from './triangle';

/**
 * Whether a candidate with this probe can be linear while its corners move by up to `margin`. An edge of length L then
 * slides by δ and tilts by 2δ/L at most, and the contact is out by their product.
 */
// @inline
export function staysLinear(pair: PairRecord, probe: v128, margin: f32): bool {
  return (
    !(pair.relaxed | pair.filterBit) &&
    !pair.body.collide.slipping &&
    distanceOf(probe) > SWEEP_HIT_FRACTION * pair.clearance &&
    margin * margin * 2 < MAX_LINEAR_ERROR_FRACTION * pair.clearance * pair.body.contact.spacing
  );
}

/** The law is that of `pushTriangle`, to which an overlap is left. */
// @inline
export function solveLinear(pair: PairRecord, candidate: FeatureCandidate): void {
  const body = pair.body;
  const position = body.particles.position;
  const previous = body.particles.previous;
  const fractions = candidate.weights;
  const a = position[candidate.a];
  const b = position[candidate.b];
  const c = position[candidate.c];
  const center = pair.center;
  const lever = transform(sub(a, center), sub(b, center), sub(c, center), fractions);
  const normal = toBody(pair, candidate.plane);
  const depth = lane3(candidate.plane) - dot(normal, lever);
  if (!(depth > 0)) return;
  const motion = sub(
    transform(
      sub(a, previous[candidate.a]),
      sub(b, previous[candidate.b]),
      sub(c, previous[candidate.c]),
      fractions,
    ),
    pair.stepDisplacement,
  );
  const approach = -dot(normal, motion);
  pair.particles = i32x4(candidate.a, candidate.b, candidate.c, 0);
  if (!(depth - approach <= PARTICLE_SLOP) || pair.turning || body.solverMass.needsSupports) {
    loadTriangle(pair);
    pair.weights = fractions;
    pushPoint(pair, candidate.feature, xyz(candidate.plane), depth);
    return;
  }
  const inverseMass = body.particles.inverseMass;
  const moves = mul(
    fractions,
    vector(inverseMass[candidate.a], inverseMass[candidate.b], inverseMass[candidate.c]),
  );
  const least = greatest(moves) / MAX_CONTACT_LEVERAGE;
  const weight = dot(fractions, moves);
  const stop = depth < approach ? depth : approach;
  if (!(weight > 0 && stop > 0)) return;
  const mass: f32 = 1 / (weight > least ? weight : least);
  const slide = addProduct(motion, normal, splat(approach));
  const slid = dot(slide, slide);
  const hold = pair.friction * stop;
  if (!(slid < Infinity)) return;
  const slips = slid > hold * hold;
  const reaction = scale(
    sub(scale(normal, stop), slips ? scale(slide, hold / sqrt<f32>(slid)) : slide),
    mass,
  );
  // An edge's c is its b, and has no weight.
  growBlock(body.collide, candidate.c, (position[candidate.c] = addProduct(c, reaction, spread2(moves))));
  growBlock(body.collide, candidate.b, (position[candidate.b] = addProduct(b, reaction, spread1(moves))));
  growBlock(body.collide, candidate.a, (position[candidate.a] = addProduct(a, reaction, spread0(moves))));
  pair.push = sub(pair.push, toCollider(pair, reaction));
  pair.torque = sub(pair.torque, toCollider(pair, cross(lever, reaction)));
  if (pair.sampled) addLoad(loadOf(pair), add(center, lever), normal, stop * mass);
  if (!slips) markGripped(pair);
}
