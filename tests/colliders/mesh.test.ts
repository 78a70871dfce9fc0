/** Mesh colliders: open, hollow, untidy and large. */
import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import { addSheet, meanOf, pointsOf, run, surfaceOf } from './scenes.js';
import { ballMesh, pierces, vectorOf } from './shapes.js';

function terrain(size: number, points: number, height: (x: number, z: number) => number) {
  const flat = grid({
    origin: [-size / 2, 0, -size / 2],
    u: [size, 0, 0],
    v: [0, 0, size],
    points: [points, points],
  });
  const xyz = flat.positions;
  return {
    indices: flat.indices,
    positions: Float64Array.from(xyz, (part, at) => (at % 3 === 1 ? height(xyz[at - 1], xyz[at + 1]) : part)),
  };
}

test('cloth lies on a landscape of 30,000 triangles', () => {
  const height = (x: number, z: number) => 0.05 * Math.sin(4 * x) * Math.cos(3 * z);
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'mesh', mesh: terrain(4, 124, height) });
  const cloth = addSheet(simulation, 1, 12, 0.2, { fabric: { damping: 3 } });
  run(simulation, 4);
  const gaps = pointsOf(cloth).map(({ x, y, z }) => y - height(x, z));
  expect(Math.min(...gaps)).toBeCloseTo(0.005, 3);
  expect(cloth.asleep).toBe(true);
});

test('cloth comes to rest in a steep valley', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'mesh', mesh: terrain(2, 3, (x) => 2 * Math.abs(x)), friction: 0.05 });
  const cloth = addSheet(simulation, 0.4, 9, 0.6, { fabric: { damping: 3 } });
  run(simulation, 5);
  for (const { x, y } of pointsOf(cloth)) expect((y - 2 * Math.abs(x)) / Math.sqrt(5)).toBeGreaterThan(0.004);
  expect(cloth.asleep).toBe(true);
});

test('a spike on a flat mesh does not poke between particles', () => {
  const simulation = createSimulation();
  simulation.addCollider({
    shape: 'mesh',
    mesh: terrain(1, 51, (x, z) => (Math.hypot(x, z) < 0.01 ? 0.03 : 0)),
  });
  const cloth = addSheet(simulation, 0.6, 4, 0.1, { position: [0.03, 0, 0.01] });
  run(simulation, 1);
  const [tip, sky] = [0.03, 1].map((y) => vectorOf({ x: 0, y, z: 0 }));
  expect(surfaceOf(cloth).some((corners) => pierces(tip, sky, corners))).toBe(true);
});

test('a closed mesh keeps in what starts inside it', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'mesh', mesh: ballMesh(0.5, 8) });
  const cloth = addSheet(simulation, 0.3, 8, 0, { velocity: [8, 0, 0] });
  run(simulation, 2, () =>
    expect(Math.max(...pointsOf(cloth).map((point) => point.length()))).toBeLessThan(0.5),
  );
  expect(meanOf(pointsOf(cloth)).y).toBeLessThan(-0.35);
});

test('loose, doubled, flipped and empty triangles make a floor like any other', () => {
  const [a, b, c, d] = [
    [-1, 0, -1],
    [1, 0, -1],
    [1, 0, 1],
    [-1, 0, 1],
  ];
  const middle = [0, 0, 0];
  const positions = [a, b, c, a, c, b, a, middle, d, d, c, middle, a, a, a, a, middle, c, [9, 9, 9]].flat();
  const simulation = createSimulation({ airDensity: 0 });
  simulation.addCollider({
    shape: 'mesh',
    mesh: { positions, indices: Array.from({ length: 18 }, (_, i) => i) },
    friction: 0,
  });
  const cloth = addSheet(simulation, 0.3, 6, 0.005, {
    position: [-0.5, 0, 0],
    velocity: [1, 0, 0],
    fabric: { damping: 0 },
  });
  run(simulation, 1);
  expect(meanOf(pointsOf(cloth)).x).toBeCloseTo(0.5, 2);
  for (const { y } of pointsOf(cloth)) expect(y).toBeCloseTo(0.005, 3);
});

test('a particle that is pushed just inside a closed mesh comes out within the same tick', () => {
  const simulation = createSimulation({ gravity: [0, 0, 0] });
  const mesh = {
    positions: [-2, 0, -2, 2, 0, -2, 0, 0, 2, 0, -2, 0],
    indices: [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3],
  };
  simulation.addCollider({ shape: 'mesh', mesh });
  const cloth = addSheet(simulation, 0.5, 2, 0.005);
  const { Body, Particle } = simulation.components;
  let substep = 0;
  const push = () =>
    substep++ === 0 && (Particle.position[4 * Body.firstParticle[cloth.entity] + 1] -= 0.008);
  simulation.addSystem({ name: 'push', run: push }, { after: 'selfCollide' });
  simulation.step();
  expect(pointsOf(cloth)[0].y).toBeGreaterThan(0.002);
});
