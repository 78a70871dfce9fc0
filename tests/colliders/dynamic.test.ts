/** Dynamic colliders: bodies catch and carry them, and they land on other colliders. */
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import type { ColliderDef } from '../../src/index.js';
import { addNet, addSheet, G, gapOf, meanForce, meanOf, pointsOf, run } from './scenes.js';
import { SHAPES, turnOf, vectorOf, vectorsOf } from './shapes.js';

const ball = { shape: 'sphere', radius: 0.05, mass: 0.2 } as const;

test('a ball falls at its gravity scale, and turns at its angular velocity', () => {
  const simulation = createSimulation();
  const collider = simulation.addCollider({ ...ball, gravityScale: 0.5, angularVelocity: [0, 2, 0] });
  run(simulation, 1);
  expect(collider.position.y).toBeCloseTo(-G / 4, 1);
  expect(turnOf(collider).y).toBeCloseTo(Math.sin(1), 3);
});

test.each([5, 20, 50])(
  'a net stops a 0.2 kg ball at %i m/s, and reports the momentum that it took',
  (speed) => {
    const simulation = createSimulation({ gravity: [0, 0, 0] });
    addNet(simulation, 32);
    const collider = simulation.addCollider({
      ...ball,
      position: [0.01, 0.1, 0.02],
      velocity: [0, -speed, 0],
    });
    const impulse = meanForce(simulation, collider, 0.25).scale(0.25);
    expect(collider.velocity.y).toBeGreaterThanOrEqual(0);
    expect(collider.velocity.y).toBeLessThan(speed);
    expect(impulse.y / (0.2 * (collider.velocity.y + speed))).toBeCloseTo(1, 2);
  },
);

test.each([
  [0.01, 0.01],
  [0.2, 0.05],
  [5, 0.1],
])('a ball of %f kg and radius %f m sleeps in a hammock that carries its weight', (mass, radius) => {
  const simulation = createSimulation();
  const hammock = addSheet(simulation, 1, 12, 0, {
    pins: ({ x }) => Math.abs(x) > 0.499,
    fabric: { damping: 2 },
  });
  const collider = simulation.addCollider({
    shape: 'sphere',
    mass,
    radius,
    position: [0.01, radius + 0.01, 0],
  });
  for (let tick = 0; tick < 1200 && !hammock.asleep; tick++) simulation.step();
  simulation.step();
  expect(collider.impulse.y / ((mass * G) / 60)).toBeCloseTo(1, 1);
  expect(collider.position.y - radius).toBeGreaterThan(-0.35);
  expect(hammock.asleep).toBe(true);
  hammock.remove();
  run(simulation, 0.5);
  expect(collider.velocity.y).toBeCloseTo(-G / 2, 1);
});

test('a canvas hammock without tethers sleeps under 70 kg', () => {
  const simulation = createSimulation();
  const fabric = { structural: 1e5, shear: 2e3, density: 0.6, damping: 2 };
  const hammock = addSheet(simulation, 1, 12, 0, {
    pins: ({ x }) => Math.abs(x) > 0.499,
    fabric,
    tethers: false,
  });
  const collider = simulation.addCollider({
    shape: 'sphere',
    mass: 70,
    radius: 0.25,
    position: [0.01, 0.26, 0],
  });
  for (let tick = 0; tick < 1200 && !hammock.asleep; tick++) simulation.step();
  simulation.step();
  expect(collider.impulse.y / ((70 * G) / 60)).toBeCloseTo(1, 1);
  expect(hammock.asleep).toBe(true);
});

test('a net catches a soft ball', () => {
  const simulation = createSimulation();
  addNet(simulation, 16);
  const jelly = simulation.addSoftBody({
    mesh: box({ center: [0, 0.3, 0], size: [0.1, 0.1, 0.1], points: [3, 3, 3] }),
  });
  run(simulation, 1.5, () => expect(meanOf(pointsOf(jelly)).y).toBeGreaterThan(-0.4));
});

test.each(Object.entries(SHAPES))(
  'a %s that hits a floating sheet shares its momentum with it',
  (_, shape) => {
    const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0 });
    const cloth = addSheet(simulation, 1, 10, 0, { fabric: { damping: 0 } });
    const collider = simulation.addCollider({
      ...shape,
      mass: 0.1,
      position: [0.1, 0.35, 0],
      velocity: [0.5, -2, 0],
    });
    run(simulation, 0.4);
    const { Particle } = simulation.components;
    const masses = [...Particle.mass].filter((mass) => mass > 0);
    const momentum = vectorsOf(cloth.velocities()).reduce(
      (sum, v, p) => sum.add(v.scale(masses[p])),
      vectorOf(collider.velocity).scale(0.1),
    );
    expect(collider.velocity.y).toBeGreaterThan(-1.5);
    expect(momentum.subtractFromFloats(0.05, -0.2, 0).length()).toBeLessThan(1e-3);
  },
);

test.each(Object.entries(SHAPES))('a tumbling %s comes to rest on a floor', (_, shape) => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const collider = simulation.addCollider({
    ...shape,
    mass: 1,
    position: [0, 1, 0],
    angularVelocity: [1, 0, 2],
  });
  run(simulation, 6);
  expect(collider.position.y).toBeGreaterThan(0.09);
  expect(collider.position.y).toBeLessThan(0.302);
  expect(vectorOf(collider.velocity).length()).toBeLessThan(0.002);
});

test.each<ColliderDef>([
  { shape: 'plane', position: [0, 0.3, 0] },
  SHAPES.box,
  SHAPES.cylinder,
  { shape: 'mesh', mesh: { positions: [-1, 0.3, -1, 1, 0.3, -1, 0, 0.3, 1], indices: [0, 1, 2] } },
])('a ball at 30 m/s bounces off a $shape, and then rests on it', (def) => {
  const simulation = createSimulation();
  simulation.addCollider(def);
  const collider = simulation.addCollider({ ...ball, position: [0, 0.7, 0], velocity: [0, -30, 0] });
  simulation.step();
  expect(collider.velocity.y).toBeCloseTo(0.4 * 30, 0);
  run(simulation, 6);
  expect(collider.position.y).toBeCloseTo(0.35, 3);
});

test('a sliding ball ends up rolling at 5/7 of its speed', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const collider = simulation.addCollider({ ...ball, position: [0, 0.05, 0], velocity: [7, 0, 0] });
  run(simulation, 0.5);
  // Rolling resistance has taken a little more.
  expect(collider.velocity.x).toBeGreaterThan(4.8);
  expect(collider.velocity.x).toBeLessThan(5);
});

test('a heavy ball rests on top of a cloth on the floor, which feels both', () => {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane' });
  const cloth = addSheet(simulation, 0.5, 21, 0.005);
  const collider = simulation.addCollider({ ...ball, radius: 0.2, mass: 10, position: [0, 0.3, 0] });
  run(simulation, 1);
  expect(gapOf(cloth, collider)).toBeGreaterThan(0.003);
  expect(-meanForce(simulation, floor, 0.5).y / ((10 + cloth.mass) * G)).toBeCloseTo(1, 1);
});

test('a dynamic ball driven by moveTo follows its targets with no fall, and yields to a net', () => {
  const simulation = createSimulation();
  addNet(simulation, 12);
  const collider = simulation.addCollider({ ...ball, mass: 0.01, position: [0, 0.5, 0] });
  for (const y of [0.4, 0.3, 0.2]) {
    collider.moveTo([0, y, 0]);
    simulation.step();
    expect(collider.position.y).toBeCloseTo(y, 5);
  }
  collider.moveTo([0, -0.4, 0]);
  simulation.step();
  expect(collider.position.y).toBeGreaterThan(-0.3);
  expect(collider.impulse.y).toBeGreaterThan(0);
  collider.teleport([0, 5, 0]);
  expect(collider.velocity).toEqual({ x: 0, y: 0, z: 0 });
});

test('a body that goes non-finite leaves the ball on it finite', () => {
  const simulation = createSimulation();
  addNet(simulation, 8);
  const collider = simulation.addCollider({ ...ball, radius: 0.2, position: [0, 0.2, 0] });
  run(simulation, 0.2);
  const spoil = () => void simulation.components.Particle.position.fill(NaN, 4 * 28, 4 * 28 + 3);
  simulation.addSystem({ name: 'spoil', run: spoil }, { after: 'solve' });
  simulation.step();
  expect(vectorOf(collider.position).add(vectorOf(collider.impulse)).length()).toBeLessThan(1);
});

test('a snapshot replays a ball, a mesh and a net bit for bit', () => {
  const simulation = createSimulation();
  const net = addNet(simulation, 12);
  simulation.addCollider({ ...SHAPES.mesh, position: [0.1, -0.33, 0] });
  const collider = simulation.addCollider({ ...ball, position: [0, 0.3, 0], velocity: [0.5, -6, 0] });
  run(simulation, 0.05);
  const snapshot = simulation.snapshot();
  const play = () => (run(simulation, 0.5), [net.positions(), collider.position, collider.impulse]);
  const first = play();
  simulation.restore(snapshot);
  expect(play()).toEqual(first);
});
