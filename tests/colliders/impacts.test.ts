/** Dynamic colliders in flight and in impacts: what is conserved, and how they bounce. */
import { describe, expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import type { ColliderDef } from '../../src/index.js';
import { energyOfBox, SLABS, speedOf, spinOfBox } from './rigid.js';
import { G, run } from './scenes.js';
import { SHAPES, vectorOf } from './shapes.js';
import type { Triple } from './shapes.js';

const weightless = () => createSimulation({ gravity: [0, 0, 0] });
const ball = { shape: 'sphere', radius: 0.1, mass: 1 } as const;

test.each<[Triple, Triple, number, boolean]>([
  [[0.4, 0.04, 0.86], [15, 1, 2], 10, false],
  [[0.4, 0.04, 0.86], [15, 1, 2], 10, true],
  [[0.01, 2, 0.02], [3, 100, 1], 1, true],
])(
  'a box of %j m that tumbles at %j rad/s keeps its energy and its angular momentum',
  (size, spin, substeps, inRoom) => {
    const simulation = createSimulation({ gravity: [0, 0, 0], substeps });
    // With something near, it is moved a substep at a time.
    if (inRoom)
      simulation.addCollider({
        shape: 'mesh',
        mesh: { positions: [-9, -9, 9, 9, 9, 9, 9, -9, -9], indices: [0, 1, 2] },
      });
    const box = simulation.addCollider({ shape: 'box', size, mass: 3, angularVelocity: spin });
    const [energy, momentum] = [energyOfBox(box, size), spinOfBox(box, size)];
    run(simulation, 60);
    expect(energyOfBox(box, size) / energy).toBeCloseTo(1, 2);
    expect(spinOfBox(box, size).subtract(momentum).length() / momentum.length()).toBeLessThan(0.005);
  },
);

test.each(Object.keys(SHAPES) as (keyof typeof SHAPES)[])(
  'a %s at 60 m/s hits every shape, and momentum is kept',
  (name) => {
    for (const shape of Object.values(SHAPES)) {
      const simulation = weightless();
      const fast = simulation.addCollider({
        ...SHAPES[name],
        mass: 2,
        velocity: [60, 0, 0],
        rotation: [1, 2, 3, 4],
      });
      const slow = simulation.addCollider({
        ...shape,
        mass: 1,
        position: [1.4, 0, 0],
        rotation: [3, 1, -2, 2],
      });
      run(simulation, 0.1);
      const momentum = vectorOf(fast.velocity).scale(2).add(vectorOf(slow.velocity));
      expect(momentum.subtractFromFloats(120, 0, 0).length()).toBeLessThan(0.01);
      expect(slow.velocity.x).toBeGreaterThan(10);
      expect(2 * speedOf(fast) ** 2 + speedOf(slow) ** 2).toBeLessThan(2 * 60 ** 2);
    }
  },
);

test.each([0, 0.5, 1])(
  'spinning boxes that collide with a restitution of %f gain no energy',
  (restitution) => {
    const size: Triple = [0.5, 0.05, 0.3];
    for (let k = 0; k < 12; k++) {
      const simulation = weightless();
      const boxes = [0, 1].map((i) =>
        simulation.addCollider({
          shape: 'box',
          size,
          mass: i ? 0.3 : 10,
          restitution,
          friction: k % 3,
          position: [0.7 * i, 0, 0],
          rotation: [Math.sin(k + i), Math.cos(3 * k), Math.sin(5 * k * i), 1],
          velocity: [-8 * i, 0, 0],
          angularVelocity: [k, 5 * i, -3],
        }),
      );
      const energy = () => 10 * energyOfBox(boxes[0], size) + 0.3 * energyOfBox(boxes[1], size);
      const before = energy();
      run(simulation, 0.3, () => expect(energy() / before).toBeLessThan(1.002));
      expect(speedOf(boxes[0])).toBeGreaterThan(0);
    }
  },
);

test('a ball that is hit hard does not go through the thin wall behind it', () => {
  const simulation = weightless();
  simulation.addCollider({
    shape: 'mesh',
    mesh: { positions: [1, -9, -9, 1, 9, -9, 1, 0, 9], indices: [0, 1, 2] },
  });
  const hit = simulation.addCollider({ ...ball, mass: 0.3, position: [0.5, 0, 0] });
  const heavy = simulation.addCollider({ ...ball, mass: 40, velocity: [50, 0, 0] });
  run(simulation, 0.2, () => {
    expect(hit.position.x).toBeLessThan(0.91);
    expect(heavy.position.x).toBeLessThan(hit.position.x - 0.18);
  });
});

test('colliders pass through one another where a mask says so', () => {
  const simulation = weightless();
  const moving = simulation.addCollider({ ...ball, velocity: [2, 0, 0], mask: 1 });
  simulation.addCollider({ ...ball, position: [0.5, 0, 0], layer: 2 });
  run(simulation, 0.5);
  expect(moving.position.x).toBeCloseTo(1, 5);
});

describe('restitution', () => {
  test.each([0, 0.3, 1])("of %f parts two balls as Newton's law says", (restitution) => {
    const simulation = weightless();
    const heavy = simulation.addCollider({ ...ball, mass: 3, restitution, velocity: [4, 0, 0] });
    const light = simulation.addCollider({ ...ball, restitution: 0, position: [0.5, 0, 0] });
    run(simulation, 0.2);
    expect(heavy.velocity.x).toBeCloseTo(3 - restitution, 3);
    expect(light.velocity.x).toBeCloseTo(3 + 3 * restitution, 3);
  });

  test.each<[ColliderDef, ColliderDef, number]>([
    [ball, { shape: 'plane' }, 0.4],
    [{ ...ball, restitution: 0 }, { shape: 'plane' }, 0],
    [SLABS.box, { shape: 'sphere', radius: 1, position: [0, -1, 0] }, 0],
    [SLABS.box, { shape: 'plane', restitution: 0.7 }, 0.7],
    [
      { ...SLABS.mesh, restitution: 0.5 },
      { ...SLABS.cylinder, position: [0, -0.1, 0], restitution: 0.2 },
      0.5,
    ],
  ])('is the greater of the two, case %#', (top, floor, restitution) => {
    const simulation = weightless();
    simulation.addCollider(floor);
    const collider = simulation.addCollider({ ...top, mass: 1, position: [0, 0.3, 0], velocity: [0, -5, 0] });
    run(simulation, 0.1);
    expect(collider.velocity.y).toBeCloseTo(5 * restitution, 1);
  });

  test('of 1 keeps a ball bouncing to the same height', () => {
    const simulation = createSimulation();
    simulation.addCollider({ shape: 'plane' });
    const collider = simulation.addCollider({ ...ball, restitution: 1, position: [0, 1, 0] });
    run(simulation, 60);
    expect(collider.position.y + speedOf(collider) ** 2 / (2 * G)).toBeCloseTo(1, 1);
  });

  test('is checked, can be set, and comes back with a snapshot', () => {
    const simulation = createSimulation();
    const collider = simulation.addCollider({ shape: 'sphere', radius: 0.1 });
    collider.set({ mass: 1 });
    expect(collider.settings.restitution).toBe(0.4);
    for (const restitution of [-0.1, 1.1, NaN])
      expect(() => collider.set({ restitution })).toThrow(/restitution/);
    for (const restitution of [0, 0.3]) {
      collider.set({ restitution });
      collider.set({ friction: 1 });
      const other = createSimulation();
      other.restore(simulation.snapshot());
      expect(other.colliders[0].settings.restitution).toBe(restitution);
    }
  });
});

test('a ball bounces on a rug as it does on the floor under it', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  simulation.addCloth({
    mesh: grid({ origin: [-0.5, 0.005, -0.5], u: [1, 0, 0], v: [0, 0, 1], points: [12, 12] }),
  });
  const dropped = simulation.addCollider({ ...ball, restitution: 0.8, position: [0.02, 1.11, 0.01] });
  run(simulation, 0.8);
  expect(dropped.position.y - 0.11 + dropped.velocity.y ** 2 / (2 * G)).toBeCloseTo(0.8 ** 2, 1);
});
