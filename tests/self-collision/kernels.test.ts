/** The contact kernels against plain scalar versions, on loose particles in one substep. */
import { query } from 'bitecs';
import { expect, test } from 'vitest';
import { massesOf } from '../kernels/scalar.js';
import { largestGap, PLAIN, weightless } from '../support/sheets.js';
import { along, cross, dot, minus, nearestOnSegment, norm, points } from './measure.js';
import type { V } from './measure.js';

const H = 1 / 60;
const FRICTION = 0.4;
const LOOSE = { ...PLAIN, structural: 0, friction: FRICTION };
const ZERO: V = [0, 0, 0];
const times = (a: V, k: number) => along(ZERO, a, k);
const unit = (a: V) => times(a, 1 / norm(a));

function seeded(seed: number) {
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  return { random, direction: () => unit([random() - 0.5, random() - 0.5, random() - 0.5]) };
}

/** Pushes the weighted sum of the particles out to `gap` along the normal, with Coulomb friction. */
function resolve(from: V[], to: V[], masses: number[], weights: number[], normal: V, gap: number): V[] {
  const weigh = (at: V[]) => at.reduce((sum, point, i) => along(sum, point, weights[i]), ZERO);
  const depth = Math.max(0, gap - dot(normal, weigh(to)));
  const moved = minus(weigh(to), weigh(from));
  const slid = along(moved, normal, -dot(moved, normal));
  const change = along(times(normal, depth), slid, -Math.min(1, (FRICTION * depth) / norm(slid)));
  const mobility = weights.reduce((sum, weight, i) => sum + (weight * weight) / masses[i], 0);
  return to.map((point, i) => along(point, change, weights[i] / masses[i] / mobility));
}

test('particle contact finds every pair that a search of all pairs finds, and resolves it alike', () => {
  const { random, direction } = seeded(7);
  const count = 600;
  // Right triangles far apart at rest, so that every two particles of different ones keep twice the thickness.
  const positions = Array.from({ length: count }, (_, p) => [
    0.5 * Math.floor(p / 3),
    0.01 * ((p % 3) & 1),
    0.01 * ((p % 3) >> 1),
  ]).flat();
  const simulation = weightless({ substeps: 1 });
  const mesh = { positions, indices: Array.from({ length: count }, (_, p) => p) };
  const body = simulation.addCloth({ mesh, fabric: { ...LOOSE, thickness: 0.02 }, selfCollision: true });
  // Particles p and p + 300 start near a site of their own.
  const site = (p: number): V => [0.4 * (p % 7), 0.4 * (Math.floor(p / 7) % 7), 0.4 * Math.floor(p / 49)];
  const placed = Array.from({ length: count / 2 }, (_, p) => along(site(p), direction(), 0.05));
  placed.push(...placed.map((point) => along(point, direction(), 0.041 + 0.03 * random())));
  body.setPositions(placed.flat());
  const from = points(body.positions());
  const velocities = from.map((point, p) =>
    along(times(direction(), 1), minus(from[(p + count / 2) % count], point), 70 * random()),
  );
  const { Particle } = simulation.components;
  query(simulation.elements, [Particle]).forEach((entity, p) =>
    Particle.velocity.set(velocities[p], 4 * entity),
  );

  const masses = massesOf(simulation, body);
  const expected = from.map((point, p) => along(point, velocities[p], H));
  let touches = 0;
  for (let a = 0; a < count; a++) {
    for (let b = a + 1; b < count; b++) {
      const start = minus(from[a], from[b]);
      const moved = minus(minus(expected[a], expected[b]), start);
      const [square, linear, constant] = [
        dot(moved, moved),
        dot(start, moved),
        dot(start, start) - 0.04 * 0.04,
      ];
      const time = (-linear - Math.sqrt(linear * linear - square * constant)) / square;
      if (!(time >= 0 && time <= 1)) continue;
      touches++;
      const pair = <T>(list: T[]) => [list[a], list[b]];
      [expected[a], expected[b]] = resolve(
        pair(from),
        pair(expected),
        pair(masses),
        [1, -1],
        unit(along(start, moved, time)),
        0.04,
      );
    }
  }
  simulation.step();
  expect(touches).toBeGreaterThan(150);
  expect(largestGap(body.positions(), expected.flat())).toBeLessThan(2e-5);
});

/** Throws one loose triangle at another, and compares the outcome with that of one contact of these weights. */
function compare(first: V[], second: V[], velocity: V, weights: number[], normal: V, gap: number) {
  const simulation = weightless({ substeps: 1 });
  const add = (corners: V[], def) =>
    simulation.addCloth({ mesh: { positions: corners.flat(), indices: [0, 1, 2] }, ...def });
  const bodies = [
    add(first, { velocity, fabric: LOOSE }),
    add(second, { fabric: { ...LOOSE, density: 0.5 } }),
  ];
  const from = [...first, ...second];
  const to = from.map((point, p) => along(point, velocity, p < 3 ? H : 0));
  const masses = bodies.flatMap((body) => Array.from<number>(massesOf(simulation, body)));
  const expected = resolve(from, to, masses, weights, normal, gap).flat();
  simulation.step();
  expect(largestGap(expected, to.flat())).toBeGreaterThan(1e-4);
  expect(
    largestGap(
      bodies.flatMap((body) => [...body.positions()]),
      expected,
    ),
  ).toBeLessThan(2e-6);
}

test('vertex–triangle contact matches the scalar version, over the face and beyond each side', () => {
  const { random, direction } = seeded(11);
  for (let trial = 0; trial < 40; trial++) {
    const x = direction();
    const up = unit(cross(x, direction()));
    const corners: V[] = [ZERO, times(x, 0.5), along(times(x, 0.4 * random() + 0.05), cross(up, x), 0.4)];
    const shares = [0, 1, 2].map((k) => (k === trial % 4 ? 0 : 0.5 + random()));
    const weights = shares.map((share) => share / (shares[0] + shares[1] + shares[2]));
    const foot = corners.reduce((sum, corner, k) => along(sum, corner, weights[k]), ZERO);
    const far = corners[trial % 4];
    const [a, b] = corners.filter((corner) => corner !== far);
    const line = far && unit(minus(b, a));
    const inwards = far && along(minus(far, a), line, -dot(minus(far, a), line));
    const normal = far ? unit(along(up, unit(inwards), -0.7)) : times(up, trial % 8 < 4 ? 1 : -1);
    const tip = along(foot, normal, 0.0105);
    if (far) expect(norm(minus(nearestOnSegment(tip, a, b), foot))).toBeLessThan(1e-9);
    const spike = [tip, ...[1, 2].map(() => along(along(tip, normal, 0.4), direction(), 0.15))];
    const velocity = along(times(normal, -0.15), direction(), 0.04);
    compare(spike, corners, velocity, [1, 0, 0, ...weights.map((weight) => -weight)], normal, 0.01);
  }
});

test('edge–edge contact matches the scalar version, at two fifths of the gap', () => {
  const { random, direction } = seeded(13);
  for (let trial = 0; trial < 30; trial++) {
    const x = direction();
    const normal = unit(cross(x, direction()));
    const other = unit(along(cross(normal, x), x, random() - 0.5));
    const [s, t] = [0.2 + 0.6 * random(), 0.2 + 0.6 * random()];
    const blade = (at: V, side: V, share: number, away: number): V[] => [
      along(at, side, -0.5 * share),
      along(at, side, 0.5 * (1 - share)),
      along(at, normal, away),
    ];
    const velocity = along(times(normal, -0.15), direction(), 0.04);
    compare(
      blade(times(normal, 0.0045), x, s, 0.3),
      blade(ZERO, other, t, -0.3),
      velocity,
      [1 - s, s, 0, t - 1, -t, 0],
      normal,
      0.004,
    );
  }
});
