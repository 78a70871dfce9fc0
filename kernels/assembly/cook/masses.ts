/** Shares each cell's mass among its corners, so that a body's mass depends on neither its resolution nor its tears. */
import { HUB_MASS_FRACTION, MIN_MASS_FRACTION } from '../../tolerances/solve';
import { Family } from '../../../components/enums';
import { BodyRecord, cookedOf, isRope } from '../layout/body';
import { div, dot, lane0, lane1, lane2, lane3, length, mix, scale, sub, sum, zero } from '../math/vector';
import { densityScale } from '../solve/material';
import { isChained } from './chains';
import { inPiece } from './pieces';

/** The most triangles that meet at a point of a grid. A point of woven cloth with more is a hub. */
const GRID_FAN: u32 = 8;

// @inline
function isHub(body: BodyRecord, p: u32): bool {
  return body.surface.fanStarts[p + 1] - body.surface.fanStarts[p] > GRID_FAN;
}

/**
 * The fractions of a triangle's mass that its corners get. The threads that meet at a hub, such as the pole of a sphere,
 * are solved one after another. Each would move a light hub and undo the one before, and the cloth round it would
 * flutter. So a hub takes most of the mass of its triangles.
 */
function hubFractions(body: BodyRecord, a: u32, b: u32, c: u32, byArea: v128): v128 {
  const hubs = f32x4(f32(isHub(body, a)), f32(isHub(body, b)), f32(isHub(body, c)), 0);
  if (!v128.any_true(hubs)) return byArea;
  // Each corner's `densityScale` is applied afterwards, and the triangle's whole mass must stay the same.
  const scales = f32x4(densityScale(body, a), densityScale(body, b), densityScale(body, c), 1);
  return mix(byArea, div(scale(hubs, dot(byArea, scales) / sum(hubs)), scales), HUB_MASS_FRACTION);
}

export function cookMasses(body: BodyRecord): void {
  const cells = body.topology.cells;
  const rest = body.particles.rest;
  const mass = body.particles.mass;
  const corners = body.topology.corners;
  mass.fillBytes(0, body.particles.count);
  let hasHubs = false;
  for (let p: u32 = 0; p < body.particles.count; p++)
    if (isHub(body, p)) hasHubs = isChained(body, Family.structural);
  for (let cell: u32 = 0, i: u32 = 0; cell < body.topology.cellCount; cell++, i += corners) {
    const a = cells[i];
    const b = cells[i + 1];
    if (isRope(body)) {
      const half: f32 = 0.5 * body.params.density * length(sub(rest[a], rest[b]));
      mass[a] += half;
      mass[b] += half;
    } else {
      const c = cells[i + 2];
      const measures = cookedOf(body).measures[cell];
      const fractions = hasHubs ? hubFractions(body, a, b, c, measures) : measures;
      const masses = scale(fractions, body.params.density * lane3(measures));
      mass[a] += lane0(masses);
      mass[b] += lane1(masses);
      mass[c] += lane2(masses);
    }
  }
  let total: f64 = 0;
  for (let p: u32 = 0; p < body.particles.count; p++) total += mass[p] *= densityScale(body, p);
  body.particles.totalMass = total;
}

/** A pin has no inverse mass, and nor has a particle that is in no cell. */
export function cookInverseMasses(body: BodyRecord): void {
  const mass = body.particles.mass;
  const inverseMass = body.particles.inverseMass;
  const least = max<f32>(
    (MIN_MASS_FRACTION * f32(body.particles.totalMass)) / f32(body.particles.count),
    1e-24,
  );
  let pins: u32 = 0;
  body.particles.absentCount = 0;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    if (!inPiece(body, p)) {
      inverseMass[p] = 0;
      body.particles.absentCount++;
      body.particles.velocity[p] = zero();
      continue;
    }
    pins += body.particles.pinned[p];
    inverseMass[p] = body.particles.pinned[p] ? 0 : 1 / (mass[p] > least ? mass[p] : least);
  }
  body.particles.pinCount = pins;
}
