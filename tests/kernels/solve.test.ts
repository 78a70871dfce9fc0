import { query, removeEntity } from 'bitecs';
import { describe, expect, test } from 'vitest';
import { grid } from '../../src/index.js';
import { largestGap, PLAIN, weightless } from '../support/sheets.js';
import {
  add,
  copies,
  cross,
  dot,
  jiggled,
  massesOf,
  noise,
  norm,
  points,
  project,
  sub,
  times,
  unit,
} from './scalar.js';

const H = 1 / 60;
/** Not a multiple of four, so that the last batch is padded. */
const COUNT = 7;
const TRIANGLE = [
  [0, 0, 0],
  [1, 0, 0],
  [0.5, 0.9, 0],
];
const HINGE = [
  [0, 0, 0],
  [1, 0, 0],
  [0.5, 0.8, 0],
  [0.4, -0.9, 0],
];

const dihedral = (a, b, c, d) => {
  const edge = sub(b, a);
  const [left, right] = [unit(cross(edge, sub(c, a))), unit(cross(sub(d, a), edge))];
  return Math.atan2(dot(cross(right, left), unit(edge)), dot(left, right));
};
const area = (a, b, c) => norm(cross(sub(b, a), sub(c, a))) / 2;

/** Runs one substep from `start`, and checks it against the scalar version to within a fraction of the move. */
function compare(simulation, body, start, scalar, share = 2e-3) {
  body.setPositions(start);
  const x = points(start);
  scalar(x, massesOf(simulation, body));
  simulation.step();
  const moved = largestGap(x.flat(), start);
  expect(moved).toBeGreaterThan(1e-3);
  expect(largestGap(body.positions(), x.flat())).toBeLessThan(share * moved);
  expect(largestGap(body.velocities(), times(sub(x.flat(), start), 1 / H))).toBeLessThan((share * moved) / H);
}

function sweeps(iterations, x, masses, particles, constraint, compliance) {
  for (let i = 0, multiplier = 0; i < iterations; i++)
    multiplier = project(x, masses, particles, constraint, compliance / H / H, multiplier);
}

const groups = (size) =>
  Array.from({ length: COUNT }, (_, copy) => Array.from({ length: size }, (_, k) => size * copy + k));

/** Separate triangles that keep one spring each. */
function loneSprings(simulation, def, random) {
  const mesh = copies(TRIANGLE, [0, 1, 2], COUNT, random);
  const body = simulation.addCloth({ mesh, selfCollision: false, ...def });
  const springs = [...query(simulation.elements, [simulation.components.Spring])].sort((a, b) => a - b);
  springs.forEach((spring, i) => i % 3 > 0 && removeEntity(simulation.elements, spring));
  const rest = points(mesh.positions);
  const { ends } = body.springs();
  const list = groups(3).map((corners, i) => {
    const [a, b, c] = corners.map((p) => rest[p]);
    const weight =
      (3.75 * area(a, b, c)) /
      [sub(a, b), sub(b, c), sub(c, a)].reduce((sum, edge) => sum + dot(edge, edge), 0);
    const pair = [ends[2 * i], ends[2 * i + 1]];
    return {
      pair,
      length: norm(sub(rest[pair[0]], rest[pair[1]])),
      stiffness: weight * def.fabric.structural,
    };
  });
  return { body, list, start: jiggled(mesh.positions, 0.2, random) };
}

/** A grid of three columns that keeps only its bending spring along each row. Those are solved one by one. */
function rowSprings(simulation, fabric, random) {
  const mesh = grid({ u: [1, 0, 0], v: [0, 0, 3], points: [3, COUNT] });
  const body = simulation.addCloth({
    mesh,
    selfCollision: false,
    fabric: { ...PLAIN, structural: 0, ...fabric },
  });
  const { Spring } = simulation.components;
  for (const spring of [...query(simulation.elements, [Spring])])
    if (Spring.ends[2 * spring + 1] - Spring.ends[2 * spring] !== 2)
      removeEntity(simulation.elements, spring);
  return { body, pairs: groups(3).map(([a, , b]) => [a, b]), start: jiggled(mesh.positions, 0.2, random) };
}

describe.each([1, 4])('with %i iterations, the kernels match scalar XPBD for', (iterations) => {
  test.each([300, Infinity])('springs of %d N/m', (bending) => {
    const simulation = weightless({ substeps: 1, iterations });
    const { body, pairs, start } = rowSprings(simulation, { bending }, noise(11));
    compare(simulation, body, start, (x, masses) => {
      for (const pair of pairs)
        sweeps(iterations, x, masses, pair, (a, b) => norm(sub(a, b)) - 1, 1 / bending);
    });
  });

  test.each([
    ['flat', 0],
    ['curved', 0.5],
  ])('%s hinges', (_, curve) => {
    const random = noise(23);
    const simulation = weightless({ substeps: 1, iterations });
    const mesh = copies(HINGE, [0, 1, 2, 1, 0, 3], COUNT, random, [0.1, 0.1, curve]);
    const flexuralRigidity = 20;
    const body = simulation.addCloth({ mesh, fabric: { ...PLAIN, structural: 0, flexuralRigidity } });
    const rest = points(mesh.positions);
    const start = mesh.positions.map((part, i) => part + (i % 3 === 2 ? 0.02 * random() : 0));
    // The flat form is linear and the curved one takes the chord, so both match the angle only to second order.
    compare(
      simulation,
      body,
      start,
      (x, masses) => {
        for (const particles of groups(4)) {
          const [a, b, c, d] = particles.map((p) => rest[p]);
          const stiffness =
            (1.1 * flexuralRigidity * dot(sub(b, a), sub(b, a))) / (area(a, b, c) + area(a, b, d));
          sweeps(
            iterations,
            x,
            masses,
            particles,
            (p, q, r, s) => dihedral(p, q, r, s) - dihedral(a, b, c, d),
            1 / stiffness,
          );
        }
      },
      curve ? 2e-3 : 0.04,
    );
  });
});

test("force springs match Hooke's law, stepped by hand", () => {
  const simulation = weightless({ substeps: 1 });
  const { body, list, start } = loneSprings(
    simulation,
    { springs: 'force', fabric: { ...PLAIN, structural: 40 } },
    noise(5),
  );
  compare(simulation, body, start, (x, masses) => {
    for (const {
      pair: [a, b],
      length,
      stiffness,
    } of list) {
      const force = times(unit(sub(x[b], x[a])), stiffness * (norm(sub(x[b], x[a])) - length));
      x[a] = add(x[a], times(force, (H * H) / masses[a]));
      x[b] = sub(x[b], times(force, (H * H) / masses[b]));
    }
  });
});

test('the cap brings a weak spring straight back to it', () => {
  const simulation = weightless({ substeps: 1 });
  const { body, pairs, start } = rowSprings(simulation, { bending: 1e-6, maxStretch: 1.02 }, noise(7));
  compare(simulation, body, start, (x, masses) => {
    for (const pair of pairs) project(x, masses, pair, (a, b) => Math.max(0, norm(sub(a, b)) - 1.02), 1e-12);
  });
});
