/** Shares each cell's mass among its corners, so that a body's mass depends on neither its resolution nor its tears. */
import { BodyRecord } from '../records';
import { cross, dot, lane0, lane1, lane2, scale, sub, zero } from '../vector';
import { cornerShares, triangleArea } from './faces';

/** A particle that has only slivers round it moves as if it had this share of the mean mass. */
const LEAST_MASS: f32 = 1e-3;

/** Six times the signed volume. */
// @inline
export function sixVolumes(a: v128, b: v128, c: v128, d: v128): f32 {
  return dot(sub(b, a), cross(sub(c, a), sub(d, a)));
}

export function cookMasses(body: BodyRecord): void {
  const cells = body.cells;
  const rest = body.rest;
  const mass = body.mass;
  const inverseMass = body.inverseMass;
  const corners = body.corners;
  mass.fillBytes(0, body.particleCount);
  inverseMass.fillBytes(0, body.particleCount);
  for (let i: u32 = 0; i < body.cellCount * corners; i += corners) {
    const a = cells[i];
    const b = cells[i + 1];
    const c = cells[i + 2];
    if (corners === 3) {
      const masses = scale(
        cornerShares(rest[a], rest[b], rest[c]),
        body.density * triangleArea(rest[a], rest[b], rest[c]),
      );
      mass[a] += lane0(masses);
      mass[b] += lane1(masses);
      mass[c] += lane2(masses);
    } else {
      const quarter =
        (body.density * abs<f32>(sixVolumes(rest[a], rest[b], rest[c], rest[cells[i + 3]]))) / 24;
      for (let k: u32 = 0; k < 4; k++) mass[cells[i + k]] += quarter;
    }
    for (let k: u32 = 0; k < corners; k++) inverseMass[cells[i + k]] = 1;
  }
  let total: f64 = 0;
  for (let p: u32 = 0; p < body.particleCount; p++) total += mass[p];
  const least = max<f32>((LEAST_MASS * f32(total)) / f32(body.particleCount), 1e-24);
  let pins: u32 = 0;
  body.absentCount = 0;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (inverseMass[p] === 0) {
      body.absentCount++;
      body.velocity[p] = zero();
      continue;
    }
    pins += body.pinned[p];
    inverseMass[p] = body.pinned[p] ? 0 : 1 / (mass[p] > least ? mass[p] : least);
  }
  body.totalMass = total;
  body.pinCount = pins;
}

/** Whether a particle is in some cell. An unused vertex, or one of a removed piece, is not, and stays where it is. */
// @inline
export function isPresent(body: BodyRecord, particle: u32): bool {
  return body.inverseMass[particle] > 0 || body.mass[particle] > 0;
}
