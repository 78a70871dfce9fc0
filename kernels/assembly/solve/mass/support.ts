/**
 * A particle that lies on a collider is supported: against a push into that collider, its solver mass is the collider's.
 * So a crate rests on a rug at once, and so does a jelly, with no mass added to the rug (shock propagation; Guendelman et
 * al. 2003). Supports are found anew in each substep.
 */
import { INTO_SUPPORT_COSINE } from '../../../tolerances/solve';
import { BodyRecord } from '../../layout/body';
import { PairRecord } from '../../layout/collider';
import { addProduct, dot, splat, xyz } from '../../math/vector';
import { growList } from '../../memory';

export const IMMOVABLE = 2;
/** A pin of another surface supports too. It has no collider, so it gets an empty record, which nothing may write. */
export const ON_PIN: usize = memory.data(offsetof<PairRecord>(), 16);

/** Starts the substep's list, unless that has been done. */
export function beginSupports(body: BodyRecord): void {
  const masses = body.solverMass;
  if (masses.hasSupports) return;
  masses.supports = growList(body, masses.supports, body.particles.count);
  masses.supportNormals = growList(body, masses.supportNormals, body.particles.count);
  masses.supports.fillBytes(0, body.particles.count);
  masses.hasSupports = true;
}

/** Notes that a particle lies on the pair's collider, or on something that does. `normal` points at the particle. */
// @inline
export function addSupport(body: BodyRecord, particle: u32, pair: PairRecord, normal: v128): void {
  const masses = body.solverMass;
  if (pair.dynamic && masses.supports[particle]) return;
  masses.supports[particle] = changetype<usize>(pair);
  masses.supportNormals[particle] = normal;
}

// @inline
export function supportPairOf(body: BodyRecord, particle: u32): PairRecord {
  return changetype<PairRecord>(body.solverMass.supports[particle]);
}

/** The PairRecord of the collider that holds a particle against a push along a unit direction, or 0. */
export function supportAgainst(body: BodyRecord, particle: u32, direction: v128): usize {
  const masses = body.solverMass;
  const support = masses.hasSupports ? masses.supports[particle] : 0;
  return support && dot(masses.supportNormals[particle], direction) < INTO_SUPPORT_COSINE ? support : 0;
}

/** A move of a particle, less the part that goes into a collider without a mass that it lies on. */
export function alongSupport(body: BodyRecord, particle: u32, move: v128): v128 {
  const masses = body.solverMass;
  if (!masses.hasSupports || firmnessOf(masses.supports[particle]) !== IMMOVABLE) return move;
  const normal = xyz(masses.supportNormals[particle]);
  return addProduct(move, normal, splat(-min<f32>(0, dot(move, normal))));
}

/** How firmly a support holds: 0 for none, 1 for a collider with a mass, and IMMOVABLE for one without. */
// @inline
export function firmnessOf(support: usize): i32 {
  return support ? (changetype<PairRecord>(support).dynamic ? 1 : IMMOVABLE) : 0;
}
