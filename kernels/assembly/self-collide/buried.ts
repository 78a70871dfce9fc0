/**
 * Eases out what lies inside a solid, where surfaces alone would lock the two together. Each buried vertex is tied to
 * a corner of the tetrahedron round it, and all must move the same way: the one that shrinks the overlap fastest.
 */
import { sixVolumes } from '../cook/masses';
import { add, addProduct, dot, length, normalize, scale, splat, sub, vector, zero } from '../vector';
import { Grid } from './hash';
import { isSolid, Link } from './records';

/** In m/s. */
const ESCAPE_SPEED: f32 = 0.25;
/** A vertex on a face is inside: this share of a tetrahedron's height allows for rounding. */
const ROUNDING: f32 = 1e-4;
/** Under this share of its greatest possible length, a sum of directions points nowhere. */
const DECISIVE: f32 = 0.15;

/** Keeps the vertices that began the substep inside a tetrahedron. */
export function siftBuried(link: Link, grid: Grid): void {
  const cells = link.second.cells;
  const at = link.second.previous;
  for (let i: u32 = 0; i < grid.overlapCount; i++) {
    const vertex = grid.overlaps[2 * i];
    const corner = 4 * grid.overlaps[2 * i + 1];
    const x = add(link.first.previous[vertex], link.offset);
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
    if (!i32x4.all_true(f32x4.gt(parts, splat(-ROUNDING * whole))) || !(whole > 0)) continue;
    const row = link.candidates[link.count++];
    row.a = vertex;
    row.c = cells[corner + (ctz<u32>(i32x4.bitmask(f32x4.ge(parts, splat(whole / 5)))) & 3)];
  }
}

/** Against the buried surface's normals; failing that, away from the solid's middle; and failing that, the younger body goes up. */
export function findWayOut(link: Link): void {
  if (link.count === 0) return;
  const first = link.first;
  const solid = link.second.contact;
  const middle = scale(add(solid.lower, solid.upper), 0.5);
  let inwards = zero();
  let places = zero();
  for (let i: u32 = 0; i < link.count; i++) {
    const vertex = link.candidates[i].a;
    if (isSolid(first)) inwards = sub(inwards, first.contact.normals[vertex]);
    places = add(places, sub(add(first.previous[vertex], link.offset), middle));
  }
  const least = DECISIVE * f32(link.count);
  if (length(inwards) > least) link.wayOut = normalize(inwards);
  else if (length(places) > least * length(sub(solid.upper, middle))) link.wayOut = normalize(places);
  else link.wayOut = vector(0, first === link.owner ? -1 : 1, 0);
}

export function solveBuried(link: Link): void {
  const first = link.first;
  const second = link.second;
  for (let i: u32 = 0; i < link.count; i++) {
    const a = link.candidates[i].a;
    const c = link.candidates[i].c;
    const moved = sub(sub(first.position[a], first.previous[a]), sub(second.position[c], second.previous[c]));
    const shortfall = ESCAPE_SPEED * link.step - dot(moved, link.wayOut);
    const mobility = first.inverseMass[a] + second.inverseMass[c];
    if (!(shortfall > 0 && mobility > 0)) continue;
    const impulse = scale(link.wayOut, shortfall / mobility);
    first.position[a] = addProduct(first.position[a], impulse, splat(first.inverseMass[a]));
    second.position[c] = addProduct(second.position[c], impulse, splat(-second.inverseMass[c]));
  }
}
