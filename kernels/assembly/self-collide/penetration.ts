/**
 * Depenetrates what lies inside a solid, where surface contact alone would lock the two together. Each such vertex is
 * paired with a corner of the tetrahedron round it, and all must move the same way: the one that shrinks the overlap
 * fastest.
 */
import { INSIDE_ROUNDING, MIN_ESCAPE_AGREEMENT, SOLID_ESCAPE_SPEED } from '../../tolerances/self-collide';
import { isSolid } from '../layout/body';
import { ContactPair } from '../layout/contact-pair';
import { Search } from '../layout/search';
import { isFiltered } from '../layout/filters';
import {
  add,
  addProduct,
  dot,
  length,
  normalize,
  scale,
  sixVolumes,
  splat,
  sub,
  vector,
  zero,
} from '../math/vector';

/** Keeps the vertices that began the substep inside a tetrahedron. */
export function filterPenetrating(pair: ContactPair, search: Search): void {
  const cells = pair.second.topology.cells;
  const at = pair.second.particles.previous;
  for (let i: u32 = 0; i < search.overlapCount; i++) {
    const vertex = pair.first.contact.vertices[search.overlaps[2 * i]];
    if (isFiltered(pair.first.filters, pair.firstFilterBit, vertex)) continue;
    const corner = 4 * search.overlaps[2 * i + 1];
    const x = add(pair.first.particles.previous[vertex], pair.offset);
    const a = at[cells[corner]];
    const b = at[cells[corner + 1]];
    const c = at[cells[corner + 2]];
    const d = at[cells[corner + 3]];
    const whole = sixVolumes(a, b, c, d);
    const parts = f32x4(
      sixVolumes(x, b, c, d),
      sixVolumes(a, x, c, d),
      sixVolumes(a, b, x, d),
      sixVolumes(a, b, c, x),
    );
    if (!i32x4.all_true(f32x4.gt(parts, splat(-INSIDE_ROUNDING * whole))) || !(whole > 0)) continue;
    const row = pair.candidates[pair.count++];
    row.a = vertex;
    row.c = cells[corner + (ctz<u32>(i32x4.bitmask(f32x4.ge(parts, splat(whole / 5)))) & 3)];
  }
}

/**
 * The direction of escape is the first of these that is well defined: against the penetrating surface's normals; away
 * from the solid's centre; up, for the newer body.
 */
export function findExitDirection(pair: ContactPair): void {
  if (pair.count === 0) return;
  const first = pair.first;
  const solid = pair.second.contact;
  const middle = scale(add(solid.lower, solid.upper), 0.5);
  let inwards = zero();
  let places = zero();
  for (let i: u32 = 0; i < pair.count; i++) {
    const vertex = pair.candidates[i].a;
    if (isSolid(first)) inwards = sub(inwards, first.contact.normals[vertex]);
    places = add(places, sub(add(first.particles.previous[vertex], pair.offset), middle));
  }
  const least = MIN_ESCAPE_AGREEMENT * f32(pair.count);
  if (length(inwards) > least) pair.exitDirection = normalize(inwards);
  else if (length(places) > least * length(sub(solid.upper, middle))) pair.exitDirection = normalize(places);
  else pair.exitDirection = vector(0, first === pair.owner ? -1 : 1, 0);
}

export function solvePenetrating(pair: ContactPair): void {
  const first = pair.first;
  const second = pair.second;
  for (let i: u32 = 0; i < pair.count; i++) {
    const a = pair.candidates[i].a;
    const c = pair.candidates[i].c;
    const moved = sub(
      sub(first.particles.position[a], first.particles.previous[a]),
      sub(second.particles.position[c], second.particles.previous[c]),
    );
    const shortfall = SOLID_ESCAPE_SPEED * pair.step - dot(moved, pair.exitDirection);
    const inverseEffectiveMass = first.particles.inverseMass[a] + second.particles.inverseMass[c];
    if (!(shortfall > 0 && inverseEffectiveMass > 0)) continue;
    const impulse = scale(pair.exitDirection, shortfall / inverseEffectiveMass);
    first.particles.position[a] = addProduct(
      first.particles.position[a],
      impulse,
      splat(first.particles.inverseMass[a]),
    );
    second.particles.position[c] = addProduct(
      second.particles.position[c],
      impulse,
      splat(-second.particles.inverseMass[c]),
    );
  }
}
