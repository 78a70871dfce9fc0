/** Contact between particles. Each is a sphere so large that no other slips between it and its neighbours. */
import {
  COINCIDENT_PARTICLE_FRACTION,
  FOLD_DISTANCE_FACTOR,
  JAMMED_FRACTION,
  LINKED_ADDED_MASS,
  PARTICLE_NEAR_FACTOR,
  SEPARATION_SPEED,
  SLOW_PAIR_FRACTION,
} from '../../tolerances/self-collide';
import { BodyRecord } from '../layout/body';
import { ContactPair, ContactScope } from '../layout/contact-pair';
import { ParticlePair } from '../layout/patches';
import { isFiltered } from '../layout/filters';
import {
  add,
  addProduct,
  div,
  dot,
  greater,
  lane0,
  mul,
  scale,
  splat,
  squaredLengths,
  sub,
  vector,
  zero,
} from '../math/vector';
import { growList, List, next } from '../memory';
import { addUnresolved, hasRoomForContact, nextContact } from './contacts';
import { correction, targetOf } from './response';

// @inline
export function candidateAt(pair: ContactPair, index: u32): ParticlePair {
  return changetype<ParticlePair>(pair.candidates[index]);
}

// @inline
function between(first: List<v128>, second: List<v128>, offset: v128, a: u32, b: u32): v128 {
  return add(sub(first[a], second[b]), offset);
}

/** The fraction of the substep at which |from + time × moved| first falls to `distance`; over 1 if it does not. */
function timeOfTouch(from: v128, moved: v128, distance: f32): f32 {
  const outside = dot(from, from) - distance * distance;
  if (outside <= 0) return 0;
  const closing = -dot(from, moved);
  const discriminant = closing * closing - dot(moved, moved) * outside;
  return closing > 0 && discriminant > 0 ? outside / (closing + sqrt<f32>(discriminant)) : 2;
}

/**
 * Pushes two particles apart along the line on which they first touched, so that no speed takes one through the
 * other.
 */
// @inline
function separate(pair: ContactPair, first: BodyRecord, second: BodyRecord, candidate: ParticlePair): void {
  const a = candidate.a;
  const b = candidate.b;
  if (
    isFiltered(first.filters, pair.firstFilterBit, a) &&
    isFiltered(second.filters, pair.secondFilterBit, b)
  )
    return;
  // Torn scraps can be linked as a chain is. Holding them apart stretches them, and would keep them whirling for ever.
  const addedMass = first.particles.addedMass;
  if (pair.scope === ContactScope.otherPieces && addedMass[a] + addedMass[b] > LINKED_ADDED_MASS) return;
  const distance = candidate.distance;
  const to = between(first.particles.position, second.particles.position, pair.offset, a, b);
  let touching = between(first.particles.previous, second.particles.previous, pair.offset, a, b);
  const moved = sub(to, touching);
  if (!(dot(moved, moved) < SLOW_PAIR_FRACTION * SLOW_PAIR_FRACTION * distance * distance)) {
    const time = timeOfTouch(touching, moved, distance);
    if (!(time <= 1)) return;
    touching = addProduct(touching, moved, splat(time));
  }
  const before = sqrt<f32>(dot(touching, touching));
  const inverseEffectiveMass = first.particles.inverseMass[a] + second.particles.inverseMass[b];
  if (!(inverseEffectiveMass > 0 && before >= 0)) return;
  // Particles in the very same place part along a line that no grid follows.
  const normal =
    before > COINCIDENT_PARTICLE_FRACTION * distance
      ? div(touching, splat(before))
      : vector(0.48, -0.64, 0.6);
  if (before < JAMMED_FRACTION * distance) first.contact.isJammed = true;
  const target = targetOf(pair, distance, before);
  const depth = lane0(greater(zero(), splat(target - dot(normal, to))));
  const atRest = sub(first.particles.rest[a], second.particles.rest[b]);
  const piece = first.topology.piece;
  const isFold =
    dot(atRest, atRest) < FOLD_DISTANCE_FACTOR * FOLD_DISTANCE_FACTOR * distance * distance &&
    piece[a] === piece[b];
  const change = isFold ? scale(normal, depth) : correction(pair, normal, depth, moved);
  const fraction = first.particles.inverseMass[a] / inverseEffectiveMass;
  const otherFraction = -second.particles.inverseMass[b] / inverseEffectiveMass;
  first.particles.position[a] = addProduct(first.particles.position[a], change, splat(fraction));
  second.particles.position[b] = addProduct(second.particles.position[b], change, splat(otherFraction));
  if (!(target - before > SEPARATION_SPEED * pair.step)) return;
  const contact = nextContact(pair);
  contact.particles = i32x4(a, b, b, b);
  contact.weights = vector(1, 0, -1);
  contact.moves = vector(fraction, 0, otherFraction);
  contact.normal = normal;
  contact.recovered = 1;
  if (!hasRoomForContact(pair)) return;
  addUnresolved(pair, pair.contactCount++);
}

export function solveParticles(pair: ContactPair): void {
  const first = pair.first;
  const second = pair.second;
  const here = first.particles.position;
  const there = second.particles.position;
  const offset = pair.offset;
  const touching = (first.contact.touching = growList(first, first.contact.touching, pair.count + 4));
  pair.contactCount = 0;
  let found: u32 = 0;
  for (let i: u32 = 0, count = pair.count; i < count; i += 4) {
    const a = candidateAt(pair, i);
    const b = next(a);
    const c = next(b);
    const d = next(c);
    const squared = squaredLengths(
      between(here, there, offset, a.a, a.b),
      between(here, there, offset, b.a, b.b),
      between(here, there, offset, c.a, c.b),
      between(here, there, offset, d.a, d.b),
    );
    const reach = scale(f32x4(a.distance, b.distance, c.distance, d.distance), PARTICLE_NEAR_FACTOR);
    // A pair that touched on its way ends the substep within √(reach² + motion²).
    const motion = f32x4(a.patches.motion, b.patches.motion, c.patches.motion, d.patches.motion);
    const near: u32 =
      i32x4.bitmask(f32x4.lt(squared, addProduct(mul(motion, motion), reach, reach))) &
      ((1 << min<u32>(4, count - i)) - 1);
    touching[found] = i;
    touching[(found += near & 1)] = i + 1;
    touching[(found += (near >> 1) & 1)] = i + 2;
    touching[(found += (near >> 2) & 1)] = i + 3;
    found += near >> 3;
  }
  for (let i: u32 = 0; i < found; i++) separate(pair, first, second, candidateAt(pair, touching[i]));
}
