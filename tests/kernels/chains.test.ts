import { query, removeEntity } from 'bitecs';
import { expect, test } from 'vitest';
import { grid } from '../../src/index.js';
import { along, largestGap, PLAIN, steps, weightless } from '../support/sheets.js';
import { add, dot, jiggled, massesOf, noise, norm, points, solveDense, sub, times } from './scalar.js';

const H = 1 / 60;
/** Seven threads are two batches, the second of them padded. */
const [THREADS, POINTS, LINK] = [7, 6, 0.1];
const links = Array.from({ length: POINTS - 1 }, (_, i) => i);
const sheet = () =>
  grid({ u: [LINK * (POINTS - 1), 0, 0], v: [0, 0, LINK * (THREADS - 1)], points: [POINTS, THREADS] });

/** A sheet with its cross threads removed, so that the order in which the rest are solved cannot matter. */
function loneThreads(simulation, fabric) {
  const body = simulation.addCloth({ mesh: sheet(), fabric: { ...PLAIN, ...fabric } });
  const { Spring } = simulation.components;
  for (const spring of [...query(simulation.elements, [Spring])])
    if (Math.abs(Spring.ends[2 * spring] - Spring.ends[2 * spring + 1]) !== 1)
      removeEntity(simulation.elements, spring);
  return body;
}

/** One thread's substep, with dense matrices in doubles. `w` is h²/m, and `implicit` the force densities applied first. */
function solveThread(x, w, compliance, implicit) {
  const coupling = (i, j) => (i === j ? w[i] + w[i + 1] : Math.abs(i - j) === 1 ? -w[Math.max(i, j)] : 0);
  const byAxis = [0, 1, 2].map((k) =>
    solveDense(
      (i, j) => Number(i === j) + coupling(i, j) * implicit[j],
      links.map((i) => x[i + 1][k] - x[i][k]),
    ),
  );
  const spans = links.map((i) => byAxis.map((parts) => parts[i]));
  const lengths = spans.map(norm);
  const remainder = solveDense(
    (i, j) => (coupling(i, j) + (i === j ? compliance : 0)) * dot(spans[i], spans[j]),
    lengths.map((length, i) => length * (length - LINK - compliance * implicit[i] * length)),
  );
  const pull = (i) => (spans[i] ? times(spans[i], remainder[i] + implicit[i]) : [0, 0, 0]);
  return { remainder, moved: x.map((point, p) => add(point, times(sub(pull(p), pull(p - 1)), w[p]))) };
}

/** Pulls the threads to `stretch` times their length, and compares a substep with the scalar one. Returns its most tries. */
function compareThreads(structural, stretch) {
  const simulation = weightless({ substeps: 1 });
  const body = loneThreads(simulation, { density: 50, structural });
  const start = jiggled(times([...body.positions()], stretch), 0.03 * (stretch - 1), noise(17));
  body.setPositions(start);
  const masses = massesOf(simulation, body);
  const threads = Array.from({ length: THREADS }, (_, thread) => {
    const own = (list) => list.slice(thread * POINTS, (thread + 1) * POINTS);
    const w = own(masses).map((mass) => (H * H) / mass);
    const limits = links.map((i) => 0.5 / Math.max(w[i], w[i + 1]));
    return { x: own(points(start)), w, limits, implicit: links.map(() => 0), moved: [], remainder: [] };
  });
  // The threads of a batch are solved again together, while any of them is past its limit. Here all are, or none.
  let tries = 0;
  do {
    for (const thread of threads) {
      if (tries > 0)
        thread.implicit = links.map((i) =>
          Math.max(0, thread.remainder[i] + thread.implicit[i] - 0.4 * thread.limits[i]),
        );
      Object.assign(thread, solveThread(thread.x, thread.w, 1 / structural, thread.implicit));
    }
    tries++;
  } while (threads.some(({ remainder, limits }) => remainder.some((q, i) => q > limits[i])));
  simulation.step();
  const expected = threads.flatMap(({ moved }) => moved.flat());
  expect(largestGap(expected, start)).toBeGreaterThan(1e-3);
  expect(largestGap(body.positions(), expected)).toBeLessThan(2e-3 * largestGap(expected, start));
  return tries;
}

test.each([2e3, 1e5])('lightly loaded threads of %d N/m match the dense solve', (structural) => {
  expect(compareThreads(structural, 1.02)).toBe(1);
});

test('heavily loaded threads match the dense solve with geometric stiffness', () => {
  expect(compareThreads(1e5, 1.5)).toBeGreaterThan(1);
});

test('bending along the threads matches backward Euler on a beam', () => {
  const [flexuralRigidity, density] = [0.05, 1];
  const simulation = weightless({ substeps: 1 });
  const body = simulation.addCloth({
    mesh: sheet(),
    fabric: { ...PLAIN, structural: 1e-3, flexuralRigidity, density },
  });
  const random = noise(29);
  const heights = Array.from({ length: POINTS }, () => 2e-3 * random());
  body.setPositions(points(body.positions()).flatMap(([x, , z], p) => [x, heights[p % POINTS], z]));
  // For each metre of width, (M + h² K) y′ = M y, with an energy of ½ B (second difference)² / l³ at each inner point.
  const mass = (p) => density * LINK * (p === 0 || p === POINTS - 1 ? 0.5 : 1);
  const stencil = (center, p) => [-2, 1][Math.abs(p - center)] ?? 0;
  const stiffness = (i, j) =>
    links.slice(1).reduce((sum, center) => sum + stencil(center, i) * stencil(center, j), 0) *
    (flexuralRigidity / LINK ** 3);
  const expected = solveDense(
    (i, j) => (i === j ? mass(i) : 0) + H * H * stiffness(i, j),
    heights.map((height, p) => mass(p) * height),
  );
  simulation.step();
  const moved = largestGap(expected, heights);
  expect(moved).toBeGreaterThan(5e-4);
  const everywhere = Array.from({ length: THREADS }, () => expected).flat();
  expect(largestGap(along(body.positions(), 1), everywhere)).toBeLessThan(2e-3 * moved);
});

// The soft strip's bending is held as a force for several substeps, and the stiff one's is solved in each.
test.each([1e-4, 1e-2])(
  'a clamped strip of %f N·m swings at its first natural frequency',
  (flexuralRigidity) => {
    const [cell, density] = [0.025, 0.2];
    const simulation = weightless({ sleeping: false });
    const body = simulation.addCloth({
      mesh: grid({ u: [16 * cell, 0, 0], v: [0, 0, 2 * cell], points: [17, 3] }),
      pins: (p) => p.x < 1.5 * cell,
      fabric: { ...PLAIN, density, flexuralRigidity },
    });
    // The clamp acts midway between the two pinned rows.
    const length = 15.5 * cell;
    const mode = (s) => Math.cosh(s) - Math.cos(s) - 0.7341 * (Math.sinh(s) - Math.sin(s));
    const height = (x) => (x < 1.5 * cell ? 0 : 2e-3 * mode((1.875 * (x - cell / 2)) / length));
    body.setPositions(points(body.positions()).flatMap(([x, , z]) => [x, height(x), z]));
    const period = (2 * Math.PI) / (3.516 * Math.sqrt(flexuralRigidity / (density * length ** 4)));
    const tip = () => body.positions()[3 * 16 + 1] / height(16 * cell);
    steps(simulation, Math.round(60 * period));
    expect(tip()).toBeGreaterThan(0.85);
    expect(tip()).toBeLessThan(1.03);
    steps(simulation, Math.round(75 * period) - Math.round(60 * period));
    expect(Math.abs(tip())).toBeLessThan(0.2);
  },
);
