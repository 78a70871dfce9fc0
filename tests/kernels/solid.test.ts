/** The cells' forces against the gradient of their energy, which is written here in plain doubles. */
import { expect, test } from 'vitest';
import { box } from '../../src/index.js';
import { largestGap, weightless } from '../support/sheets.js';
import { add, cross, dot, jiggled, massesOf, noise, points, solveDense, sub, times } from './scalar.js';

const H = 1 / 60;
/** Soft enough for one substep, so that nothing is fitted. K = ⅔ E + `volumeStiffness`. */
const SOLID = { density: 1000, stiffness: 2e4, volumeStiffness: 1e4, viscosity: 0, damping: 0 };
const BULK = (2 / 3) * SOLID.stiffness + SOLID.volumeStiffness;
const MU = (3 * BULK * SOLID.stiffness) / (9 * BULK - SOLID.stiffness);
const LAMBDA = BULK - (2 / 3) * MU;
const AXES = [0, 1, 2];

const determinant = ([a, b, c]) => dot(a, cross(b, c));
const edgesOf = (x, [first, ...others]) => others.map((p) => sub(x[p], x[first]));

/** The energy of one cell, in J: Neo-Hookean in its tetrahedra's mean F, and a spring to the affine shape that fits it best. */
function energyOf(x, rest, tetrahedra: number[][]): number {
  const volume = tetrahedra.reduce((sum, corners) => sum + determinant(edgesOf(rest, corners)) / 6, 0);
  // Row k of a tetrahedron's F takes its edges at rest to their k-th parts now.
  const F = AXES.map((k) =>
    tetrahedra
      .map((corners) => {
        const [before, now] = [edgesOf(rest, corners), edgesOf(x, corners)];
        const normal = (i, j) =>
          dot(
            before.map((edge) => edge[i]),
            before.map((edge) => edge[j]),
          );
        const row = solveDense(
          normal,
          AXES.map((i) =>
            dot(
              before.map((edge) => edge[i]),
              now.map((edge) => edge[k]),
            ),
          ),
        );
        return times(row, determinant(before) / 6 / volume);
      })
      .reduce(add),
  );
  const J = determinant(F as never);
  const logarithm = J > 1 ? Math.log(J) : J - 1 - (J - 1) ** 2 / 2;
  const density = (MU / 2) * (dot(F.flat(), F.flat()) - 3) - MU * logarithm + (LAMBDA / 2) * (J - 1) ** 2;

  const center = times(rest.reduce(add), 1 / rest.length);
  const basis = [rest.map(() => 1), ...AXES.map((k) => rest.map((place) => place[k] - center[k]))];
  let misfit = 0;
  for (const k of AXES) {
    const values = x.map((place) => place[k]);
    const fit = solveDense(
      (i, j) => dot(basis[i], basis[j]),
      basis.map((row) => dot(row, values)),
    );
    const residual = sub(values, basis.map((row, i) => times(row, fit[i])).reduce(add));
    misfit += dot(residual, residual);
  }
  const spread = dot(basis.slice(1).flat(), basis.slice(1).flat()) / rest.length;
  // Past 0.14 of the cell's radius, the spring is three times as stiff.
  const excess = Math.max(0, Math.sqrt(misfit) - 0.14 * Math.sqrt(spread));
  return volume * density + (MU / 2) * ((0.3125 * volume) / spread) * (misfit + 2 * excess ** 2);
}

const brick = box({ size: [1, 0.8, 1.3], points: [2, 2, 2] });
const tetrahedra = Array.from({ length: 5 }, (_, t) => [...brick.tetrahedra.subarray(4 * t, 4 * t + 4)]);

test.each([
  ['a box', [1, 1, 1], 0, 5],
  ['a mirrored box', [-1, 1, 1], 0, 5],
  ['a crooked cell of eight corners', [1, 1, 1], 0.1, 5],
  ['a cell of six corners', [1, 1, 1], 0.1, 3],
  ['a lone tetrahedron', [1, 1, 1], 0.1, 1],
])('%s is pushed down the gradient of its energy', (_, mirror, crookedness, count) => {
  const random = noise(count + 11);
  const kept = tetrahedra.slice(-count);
  const used = [...new Set(kept.flat())];
  const cells = kept.map(([a, b, c, d]) =>
    (mirror[0] < 0 ? [b, a, c, d] : [a, b, c, d]).map((p) => used.indexOf(p)),
  );
  const vertices = points(jiggled(brick.positions, crookedness, random));
  const rest = used.map((p) => vertices[p].map((part, k) => part * mirror[k]));
  for (const size of [0.96, 1.04]) {
    const simulation = weightless({ substeps: 1 });
    const body = simulation.addSoftBody({
      mesh: { positions: rest.flat(), tetrahedra: cells.flat() },
      solid: SOLID,
    });
    const start = jiggled(times(rest.flat(), size), 0.08, random);
    body.setPositions(start);
    const masses = massesOf(simulation, body);
    const energyWith = (i, by) =>
      energyOf(points(start.map((part, j) => part + (i === j ? by : 0))), rest, cells);
    const velocities = start.map(
      (_, i) => (H * (energyWith(i, -1e-5) - energyWith(i, 1e-5))) / 2e-5 / masses[Math.floor(i / 3)],
    );
    simulation.step();
    const fastest = Math.max(...velocities.map(Math.abs));
    expect(fastest).toBeGreaterThan(0.05);
    expect(largestGap(body.velocities(), velocities)).toBeLessThan(1e-3 * fastest);
  }
});
