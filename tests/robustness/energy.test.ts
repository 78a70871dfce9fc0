/** With no wind and nothing moving it from outside, a body never has more energy than it began with. */
import { query } from 'bitecs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { Game, runs } from './calls.js';
import { all, between, both, definitions } from './definitions.js';

/** Kinetic and gravitational, in J. The body starts unstrained, so whatever strain holds later comes out of this. */
function energyOf(simulation, body): number {
  const { Particle } = simulation.components;
  const entities = [...query(simulation.elements, [Particle])].sort((a, b) => a - b);
  const [x, v] = [body.positions(), body.velocities()];
  const g = Object.values<number>(simulation.settings.gravity).map(
    (part) => part * body.settings.gravityScale,
  );
  const perKilogram = (p) => g.reduce((sum, part, k) => sum + v[3 * p + k] ** 2 / 2 - part * x[3 * p + k], 0);
  return entities.reduce((sum, entity, p) => sum + Particle.mass[entity] * perKilogram(p), 0);
}

/**
 * With force springs, velocities are those of half a substep ago (leapfrog), and overshoot in a fast vibration. Returns a
 * function that steps, and gives the energy by which they overshot before that step: −Σ (h/2) F · v − (h²/8) F²/m, in J.
 */
function watchOvershoot(simulation): () => number {
  let overshoot: number | undefined;
  const run = (_, h) => {
    const { Particle } = simulation.components;
    if (overshoot !== undefined) return;
    overshoot = 0;
    for (const p of query(simulation.elements, [Particle])) {
      for (let at = 4 * p; at < 4 * p + 3; at++) {
        const impulse = Particle.inverseMass[p] > 0 ? (h / 2) * Particle.force[at] : 0;
        overshoot -= impulse * (Particle.velocity[at] + (impulse * Particle.inverseMass[p]) / 2);
      }
    }
  };
  if (simulation.bodies[0].settings.springs === 'force')
    simulation.addSystem({ name: 'watch', run }, { after: 'forces' });
  return () => {
    overshoot = undefined;
    simulation.step();
    return Math.max(0, overshoot ?? 0);
  };
}

const random = definitions(false);
const unpressured = all({ pressure: fc.constant(0), enabled: fc.constant(true) });
const body = fc.oneof(
  fc.tuple(fc.constant('addCloth'), both(random.clothDef, unpressured)),
  fc.tuple(fc.constant('addSoftBody'), random.softBodyDef),
);

test('a body that swings, falls, tears and lands gains no energy', () => {
  const passive = fc.property(
    random.settings,
    body,
    fc.option(both(random.shape, all({ friction: between(0, 1) }))),
    (settings, call, shape) => {
      const game = new Game(settings);
      const { simulation } = game;
      fc.pre(game.play(call as any));
      const [added] = simulation.bodies;
      // Growing is work too.
      added.set({ restScale: 1 });
      // Clear of the body, since pushing it out of an overlap would be work done on it.
      if (shape)
        game.play([
          'addCollider',
          { ...shape, ...(shape.normal && { normal: [0, 1, 0] }), position: [0, -2.8, 0] },
        ]);
      const start = energyOf(simulation, added);
      const step = watchOvershoot(simulation);
      for (let tick = 0; tick <= 60; tick++) {
        const energy = energyOf(simulation, added) - step();
        // Rounding, and no more: a millimetre's lift.
        expect((energy - start) / added.mass, `J/kg at tick ${tick}`).toBeLessThan(0.01);
      }
      simulation.dispose();
    },
  );
  fc.assert(passive, runs(60));
});

test('force springs gain no energy in the scraps that a tear leaves', () => {
  const game = new Game({ gravity: [-12, -12, -12] });
  const mesh = { kind: 'grid', size: 0.813, points: [3, 3, 2] };
  const place = { rotation: [-0.072, -1, -0.386, 0.8533], velocity: [-3, -2.946, 1.794] };
  game.play(['addCloth', { mesh, tearing: 1.05, springs: 'force', pins: [1], ...place }]);
  const { simulation } = game;
  const [cloth] = simulation.bodies;
  const start = energyOf(simulation, cloth);
  for (let tick = 0; tick < 120; tick++) {
    simulation.step();
    expect(energyOf(simulation, cloth)).toBeLessThan(start);
  }
  expect(cloth.particleCount).toBeGreaterThan(9);
});

test('a solid that its own weight tears to pieces is not thrown apart by them', () => {
  const simulation = createSimulation({ tickRate: 128 });
  const mesh = box({ size: [0.84, 0.84, 0.84], points: [3, 2, 4] });
  const jelly = simulation.addSoftBody({ mesh, tearing: 1.1, velocity: [-2.8, -1.5, -2.6], pins: [0, 1] });
  const start = energyOf(simulation, jelly);
  for (let tick = 0; tick < 60; tick++) {
    simulation.step();
    expect(energyOf(simulation, jelly)).toBeLessThan(start);
  }
  expect(jelly.pieces().length).toBeGreaterThan(3);
});

const RUBBER = { density: 1100, stiffness: 1e6, volumeStiffness: 2e7, viscosity: 2000 };

test.each([
  [
    'strain its new cells more',
    { tickRate: 30 },
    { points: [3, 2, 2], size: 0.3 },
    {
      tearing: 1.05,
      substeps: 3,
      gravityScale: -1,
      solid: RUBBER,
      rotation: [-1, -1, -1, 0.1],
      velocity: [-2.97, -3, -3],
      densityScale: [3.7712, 0.2],
      stiffnessScale: [0.2, 2.9216],
      pins: [1],
    },
  ],
  [
    'move mass from its pins to where it is fast',
    { gravity: [-1.1, 0.4, 5.8], tickRate: 190 },
    { points: [6, 6, 4], size: 0.6735 },
    {
      tearing: 1.0656,
      substeps: 1,
      rotation: [0.586, -0.356, 0.772, 0.1018],
      velocity: [1.698, 0.192, 1.626],
      densityScale: [0.5168, 3.6128],
      stiffnessScale: [3.872, 0.2384],
      pins: [0, 3],
    },
  ],
])('a solid gains no energy from tears that %s', (_, settings, mesh, def) => {
  const game = new Game(settings);
  game.play(['addSoftBody', { mesh: { kind: 'box', ...mesh }, ...def }]);
  const { simulation } = game;
  const [solid] = simulation.bodies;
  const start = energyOf(simulation, solid);
  for (let tick = 0; tick < 20; tick++) {
    simulation.step();
    expect(energyOf(simulation, solid)).toBeLessThan(start);
  }
  expect(solid.pieces().length).toBeGreaterThan(2);
});

test.each([1, 10])(
  'tears leave the centre of mass of a solid where it was, with one end %d times as dense',
  (dense) => {
    const simulation = createSimulation();
    const mesh = box({ size: [0.3, 0.3, 0.3], points: [4, 4, 4] });
    const densityScale = Array.from({ length: 64 }, (_, p) => (p < 32 ? 1 : dense));
    const jelly = simulation.addSoftBody({ mesh, tearing: 1.05, densityScale, pins: [3] });
    const { Particle } = simulation.components;
    const centerAtRest = (): number[] => {
      const entities = [...query(simulation.elements, [Particle])].sort((a, b) => a - b);
      const rest = jelly.restPositions();
      return [0, 1, 2].map(
        (k) =>
          entities.reduce((sum, entity, p) => sum + Particle.mass[entity] * rest[3 * p + k], 0) / jelly.mass,
      );
    };
    const before = centerAtRest();
    for (let tick = 0; tick < 20; tick++) {
      simulation.step();
      centerAtRest().forEach((part, k) => expect(Math.abs(part - before[k])).toBeLessThan(1e-4));
    }
    expect(jelly.particleCount).toBeGreaterThan(70);
  },
);
