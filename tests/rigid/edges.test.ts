/** What is unusual in an engine, or in how a game runs it. */
import { expect, test } from 'vitest';
import { connectRigidEngine, createSimulation, grid, line } from '../../src/index.js';
import { connectRapier } from '../../src/rapier/index.js';
import { havok } from './havok.js';
import { RAPIER, rapier } from './rapier.js';
import { cuboid, play } from './world.js';

const sheet = (y: number, x = 0) =>
  grid({ origin: [x - 0.2, y, -0.2], u: [0.4, 0, 0], v: [0, 0, 0.4], points: [4, 4] });
const hungRope = (simulation) =>
  simulation.addRope({ mesh: line({ from: [0, 2, 0], to: [0, 0, 0], points: 9 }), pins: [0] });

test('timeScale slows cloth among Havok bodies that are not dynamic, and those still move it', () => {
  const simulation = createSimulation({ timeScale: 0.25 });
  const world = havok(simulation);
  const lift = world.add({ shapes: cuboid(2, 0.2, 2), mass: 0, kinematic: true, position: [0, -0.1, 0] });
  const cloth = simulation.addCloth({ mesh: sheet(0.01) });
  let height = -0.1;
  play(world, 2, 60, () => lift.moveTo([0, (height += 0.002), 0]));
  expect(simulation.time).toBeCloseTo(0.5, 1);
  expect(cloth.motion().position.y).toBeCloseTo(height + 0.1, 1);
  world.dispose();
});

test('a tracked anchor replays bit for bit under uneven frames', () => {
  const simulation = createSimulation();
  const { world, link } = rapier(simulation);
  const [rope, anchor] = [hungRope(simulation), simulation.addAnchor({ position: [0, 2, 0] })];
  rope.pin([0], anchor);
  const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(0, -0.1, 0));
  world.createCollider(RAPIER.ColliderDesc.ball(0.1).setMass(5), body);
  simulation.attach({
    a: { to: rope, point: [0, 0, 0] },
    b: { to: link.colliderOf(body), point: [0, 0, 0] },
  });
  function frames(world, link, first: number) {
    for (let i = first; i < first + 30; i++) {
      const seconds = (world.timestep = (1 + 0.2 * Math.sin(7 * i)) / 90);
      anchor.track([0.03 * i, 2, 0]);
      link.beforeStep();
      world.step();
      link.afterStep();
      simulation.advance(seconds);
    }
    return rope.positions();
  }
  frames(world, link, 0);
  const saved = [simulation.snapshot(), world.takeSnapshot()];
  const original = frames(world, link, 30);
  link.dispose();
  simulation.restore(saved[0]);
  const restored = RAPIER.World.restoreSnapshot(saved[1]);
  expect(frames(restored, connectRapier(simulation, restored), 30)).toEqual(original);
});

test.each([
  ['an endless box', () => RAPIER.ColliderDesc.cuboid(1e7, 0.5, 1e7), 0.5],
  [
    'a height field',
    () =>
      RAPIER.ColliderDesc.heightfield(1, 3, Float32Array.of(0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5), {
        x: 6,
        y: 1,
        z: 6,
      }),
    0.5,
  ],
  [
    'its mirror image',
    () =>
      RAPIER.ColliderDesc.heightfield(1, 3, Float32Array.of(0.5, 0.5, 0.5, 0.5, 0, 0, 0, 0), {
        x: -6,
        y: 1,
        z: 6,
      }),
    0.5,
  ],
])('cloth lands on %s of Rapier', (_, ground, height) => {
  const simulation = createSimulation();
  const world = rapier(simulation);
  world.world.createCollider(ground());
  const cloth = simulation.addCloth({ mesh: sheet(0.6, 2) });
  play(world, 1);
  expect(cloth.motion().position.y).toBeCloseTo(height, 1);
});

function mockEngine(def, adjust = () => () => {}) {
  const simulation = createSimulation();
  const zero = { x: 0, y: 0, z: 0 };
  const link = connectRigidEngine(simulation, {
    timeStep: () => 1 / 60,
    gravity: () => ({ ...zero, y: -9.81 }),
    findBodies: () => [],
    describe: () => ({ shapes: [], mass: 1, inertia: { x: 1, y: 1, z: 1 }, ...def }),
    motionOf: () => ({ position: zero, rotation: { ...zero, w: 1 }, velocity: zero, angularVelocity: zero }),
    setVelocity() {},
    setPose() {},
    adjust,
  });
  return { simulation, link };
}

test.each([
  [{ mass: NaN }, /mass of body 7/],
  [{ inertia: undefined }, /inertia of body 7/],
  [{ gravityScale: NaN }, /gravityScale of body 7/],
])('a body that is described with %o is refused', (def, message) => {
  const { simulation, link } = mockEngine(def);
  expect(() => link.colliderOf(7)).toThrow(message);
  expect(simulation.colliders).toEqual([]);
});

test('a link goes on after its engine has thrown', () => {
  let fails = true;
  const { simulation, link } = mockEngine({}, () => {
    if (fails) throw new Error('once');
    return () => {};
  });
  simulation.attach({
    a: { to: hungRope(simulation), point: [0, 0, 0] },
    b: { to: link.colliderOf(0), point: [0, 0, 0] },
  });
  expect(() => link.beforeStep()).toThrow('once');
  fails = false;
  link.beforeStep();
  link.afterStep();
  expect(simulation.time).toBeCloseTo(2 / 60);
});
