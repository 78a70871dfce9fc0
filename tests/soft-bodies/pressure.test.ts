import { expect, test } from 'vitest';
import { createSimulation, fabrics, grid } from '../../src/index.js';
import { join, moved, sphere } from '../geometry/shapes.js';
import { along, enclosedVolume, mean, run, topSpeed } from '../support/deformation.js';

const ball = sphere(0.3, [0, 0, 0], 16);
const panel = grid({ origin: [-1, 0, -1], u: [2, 0, 0], v: [0, 0, 2], points: [11, 11] });
/** Two nearly flat panels, 0.6 m square, sewn round the edge. */
const cushion = join(
  ...[1, -1].map((side) =>
    moved({ positions: Array.from(panel.positions), indices: Array.from(panel.indices) }, ([x, , z]) => [
      0.3 * x,
      0.03 * side * (1 - x * x) * (1 - z * z),
      0.3 * z,
    ]),
  ),
);

function onFloor(def) {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  return { simulation, body: simulation.addCloth({ position: [0, 0.35, 0], ...def }) };
}

test.each([10, 200, 5e3, 1e6])(
  'a balloon at %i Pa swells, and neither drifts, spins nor blows up',
  (pressure) => {
    const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0 });
    const body = simulation.addCloth({ mesh: ball, pressure });
    const before = enclosedVolume(body);
    run(simulation, 3);
    expect(enclosedVolume(body) / before).toBeGreaterThan(1);
    expect(enclosedVolume(body) / before).toBeLessThan(1.05 * fabrics.cotton.maxStretch ** 3);
    expect(topSpeed(body)).toBeLessThan(0.02);
    for (const axis of [0, 1, 2]) expect(Math.abs(mean(along(body.positions(), axis)))).toBeLessThan(0.01);
  },
);

test('a rubber balloon grows with its pressure', () => {
  const sizes = [20, 100, 250].map((pressure) => {
    const simulation = createSimulation({ gravity: [0, 0, 0] });
    const body = simulation.addCloth({ mesh: ball, fabric: fabrics.rubber, pressure });
    run(simulation, 1);
    return enclosedVolume(body);
  });
  expect(sizes[1] / sizes[0]).toBeGreaterThan(1.1);
  expect(sizes[2] / sizes[1]).toBeGreaterThan(1.2);
});

test.each([
  ['rubber', 12, fabrics.rubber, 120],
  ['thin rubber', 16, { ...fabrics.rubber, density: 0.06 }, 60],
  ['thin rubber', 32, { ...fabrics.rubber, density: 0.06 }, 60],
  ['cotton', 16, fabrics.cotton, 200],
])('a %s balloon of %i segments has no spikes at its poles', (_, segments, fabric, pressure) => {
  const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0 });
  const mesh = sphere(0.3, [0, 0, 0], segments);
  const body = simulation.addCloth({ mesh, fabric, pressure });
  run(simulation, 1);
  const positions = body.positions();
  const radiusAt = (ring) => {
    const particle = body.particleOf(ring * (segments + 1));
    return Math.hypot(...positions.subarray(3 * particle, 3 * particle + 3));
  };
  expect(Math.abs(radiusAt(0) / radiusAt(1) - 1)).toBeLessThan(0.01);
  expect(Math.abs(radiusAt(segments) / radiusAt(segments - 1) - 1)).toBeLessThan(0.01);
});

test.each([50, 5e3])('a cushion at %i Pa fills out, settles and falls asleep', (pressure) => {
  const { simulation, body } = onFloor({ mesh: cushion, pressure });
  const before = enclosedVolume(body);
  run(simulation, 8);
  expect(enclosedVolume(body) / before).toBeGreaterThan(3);
  expect(body.asleep).toBe(true);
});

test('a cushion bears a load, and lets it down when the pressure goes', () => {
  const { simulation, body } = onFloor({ mesh: cushion, pressure: 200, position: [0, 0.15, 0] });
  run(simulation, 1);
  const load = simulation.addCollider({
    shape: 'box',
    size: [0.5, 0.1, 0.5],
    mass: 1,
    position: [0, 0.42, 0],
  });
  run(simulation, 2);
  expect(load.position.y - 0.05).toBeGreaterThan(0.15);
  body.set({ pressure: 0 });
  run(simulation, 1.5);
  expect(load.position.y - 0.05).toBeLessThan(0.05);
});

// With self-collision, the layers of a coarse mesh lie more than a cell apart.
test.each([
  [16, false],
  [24, 'auto'],
])(
  'a nicked balloon of %i segments, with selfCollision %s, goes flat, and a reset fills it again',
  (segments, selfCollision) => {
    const mesh = sphere(0.3, [0, 0, 0], segments);
    const { simulation, body } = onFloor({
      mesh,
      fabric: fabrics.rubber,
      pressure: 60,
      tearing: true,
      selfCollision,
    });
    const height = () => body.drawnBounds().max.y;
    run(simulation, 1);
    expect(height()).toBeGreaterThan(0.5);
    simulation.cut([0.01, 0.4, 0], [0.01, 2, 0.5], [0.01, 2, -0.5]);
    run(simulation, 3);
    expect(height()).toBeLessThan(0.25);
    body.reset();
    run(simulation, 1);
    expect(height()).toBeGreaterThan(0.5);
  },
);

test('a tearable balloon bursts when it is blown up too far', () => {
  const { simulation, body } = onFloor({
    mesh: ball,
    fabric: fabrics.rubber,
    pressure: 2000,
    tearing: true,
  });
  const { particleCount } = body;
  run(simulation, 3);
  expect(body.particleCount).toBeGreaterThan(particleCount);
  expect(body.drawnBounds().max.y).toBeLessThan(0.3);
});
