import { describe, expect, test } from 'vitest';
import { grid } from '../../src/index.js';
import { massesOf } from '../kernels/scalar.js';
import { G, PLAIN, steps, vacuum, weightless } from '../support/sheets.js';
import { along, fastest, minus, norm, points } from './measure.js';
import type { V } from './measure.js';
import { cube, MODES, sheet, withFloor } from './scenes.js';

function momentumOf(simulation, body): V {
  const masses = massesOf(simulation, body);
  return points(body.velocities()).reduce(
    (total, velocity, p) => along(total, velocity, masses[p]),
    [0, 0, 0],
  );
}

describe.each(MODES)('with selfCollision %s', (selfCollision) => {
  test.each([0.005, 0.08])('a flat sheet %s m thick feels nothing, and falls at g', (thickness) => {
    const [plain, colliding] = [false, selfCollision].map((setting) => {
      const simulation = vacuum();
      const fabric = { damping: 0, thickness };
      const body = simulation.addCloth({ mesh: sheet(12, 0.4), fabric, selfCollision: setting });
      steps(simulation, 60);
      return body;
    });
    expect(colliding.positions()).toEqual(plain.positions());
    expect(colliding.velocities()[1]).toBeCloseTo(-G, 2);
  });

  test('a sheet that folds onto itself keeps its momentum', () => {
    const fold = (setting) => {
      const simulation = weightless();
      const mesh = grid({ u: [0.9, 0, 0], v: [0, 0, 0.3], points: [25, 9] });
      const body = simulation.addCloth({ mesh, fabric: PLAIN, selfCollision: setting });
      body.setPositions(
        points(mesh.positions).flatMap(([x, , z]) => [0.97 * Math.abs(x - 0.45), 0.243 * (x - 0.45), z]),
      );
      body.applyImpulse([0.005, -0.03, 0], { point: [0.35, 0.09, 0.15], radius: 0.15 });
      steps(simulation, 20);
      return { momentum: momentumOf(simulation, body), end: points(body.positions())[4 * 25 + 2] };
    };
    const { momentum, end } = fold(selfCollision);
    expect(norm(minus(end, fold(false).end))).toBeGreaterThan(0.05);
    expect(norm(minus(momentum, [0.005, -0.03, 0]))).toBeLessThan(3e-4);
  });

  test('a cloth crushed into one point stays finite, with memory in step with its size', () => {
    const [small, large] = [16, 48].map((side) => {
      const simulation = weightless({ substeps: 2 });
      const body = simulation.addCloth({ mesh: sheet(side), selfCollision });
      body.setPositions(new Float32Array(3 * side * side).map((_, i) => 1e-5 * Math.sin(i * i)));
      simulation.on('fault', () => expect.unreachable());
      simulation.step();
      expect(fastest(body)).toBeLessThan(100);
      return simulation.components.Particle.position.buffer.byteLength / body.particleCount;
    });
    expect(large).toBeLessThan(1.5 * small);
  });

  test('a pile replays bit for bit from a snapshot', () => {
    const simulation = withFloor();
    const mesh = grid({ origin: [0, 0.05, 0], u: [0.3, 0, 0], v: [0, 0.6, 0.03], points: [10, 20] });
    simulation.addCloth({ mesh, selfCollision });
    simulation.addSoftBody({ mesh: cube(3, 0.1), position: [0.15, 0.9, 0] });
    steps(simulation, 20);
    const snapshot = simulation.snapshot();
    const play = () => {
      steps(simulation, 20);
      return simulation.bodies.map((body) => body.positions());
    };
    const first = play();
    simulation.restore(snapshot);
    expect(play()).toEqual(first);
  });
});

test('a jelly that strikes another, and a sheet, shares its momentum and loses none', () => {
  const simulation = weightless();
  const solid = { damping: 0 };
  const bodies = [
    simulation.addSoftBody({ mesh: cube(4, 0.2), position: [0.03, 0.5, 0], velocity: [0, -3, 0], solid }),
    simulation.addCloth({ mesh: sheet(12, 0.5, 0.25), fabric: { damping: 0 } }),
    simulation.addSoftBody({ mesh: cube(3, 0.3), rotation: [0.1, 0.2, 0, 1], solid }),
  ];
  steps(simulation, 30);
  const momenta = bodies.map((body) => momentumOf(simulation, body));
  const total = momenta.reduce((sum, part) => along(sum, part, 1));
  expect(momenta[2][1]).toBeLessThan(-12);
  expect(norm(minus(total, [0, -24, 0]))).toBeLessThan(0.05);
});
