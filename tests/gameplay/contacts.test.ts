/** What a game is told of contacts. */
import { expect, test } from 'vitest';
import { box, createSimulation, grid, line } from '../../src/index.js';
import type { Simulation } from '../../src/index.js';
import { expectNear, turnAbout } from './shapes.js';

const G = 9.81;
const run = (simulation: Simulation, ticks: number) => {
  for (let tick = 0; tick < ticks; tick++) simulation.step();
};
const cube = (simulation: Simulation, position, def = {}, side = 0.3) =>
  simulation.addSoftBody({ mesh: box({ size: [side, side, side], points: [4, 4, 4] }), position, ...def });
const sheet = (simulation: Simulation, y: number, points = 12) =>
  simulation.addCloth({
    mesh: grid({ origin: [-0.4, y, -0.4], u: [0.8, 0, 0], v: [0, 0, 0.8], points: [points, points] }),
  });
const shareOfWeight = ({ force }, mass: number) => force / (mass * G);

function floored() {
  const simulation = createSimulation();
  return { simulation, floor: simulation.addCollider({ shape: 'plane' }) };
}

function record(simulation: Simulation, names: Map<object, string>) {
  const log: string[] = [];
  for (const name of ['contactStart', 'contactEnd'] as const)
    simulation.on(name, ({ body, other }) => log.push(`${name} ${names.get(body)} ${names.get(other)}`));
  return log;
}

test("a resting jelly's contact carries its weight on every frame at 144 a second, awake and asleep", () => {
  const { simulation, floor } = floored();
  const jelly = cube(simulation, [2, 0.16, 1]);
  run(simulation, 60);
  const states = new Set();
  for (let frame = 0; frame < 3 * 144; frame++) {
    simulation.advance(1 / 144);
    const [contact, ...others] = jelly.contacts();
    expect([contact.body, contact.other, others]).toEqual([jelly, floor, []]);
    expect(Math.abs(shareOfWeight(contact, jelly.mass) - 1)).toBeLessThan(0.1);
    expectNear(contact.normal, [0, 1, 0]);
    expectNear(contact.point, [2, 0, 1], 0.02);
    states.add(jelly.asleep);
  }
  expect(states.size).toBe(2);
});

test.each([
  ['plane', {}],
  ['box', { size: [2, 1e-1, 2] }],
  ['mesh', { mesh: grid({ origin: [-1, 0, -1], u: [2, 0, 0], v: [0, 0, 2], points: [4, 4] }) }],
  ['heightfield', { heights: new Array(16).fill(0), points: [4, 4], size: [2, 2] }],
])("on a sloping %s the normal is the slope's, and the force is m g cos θ", (shape, def) => {
  const simulation = createSimulation();
  const rotation = turnAbout([0, 0, 1], 0.3);
  const up = [-Math.sin(0.3), Math.cos(0.3), 0];
  simulation.addCollider({ shape, ...def, rotation, friction: 2 } as any);
  const jelly = cube(
    simulation,
    up.map((part) => 0.21 * part),
    { rotation, solid: { stiffness: 2e5 } },
  );
  run(simulation, 150);
  const [contact] = jelly.contacts();
  expectNear(contact.normal, up, 0.01);
  expect(shareOfWeight(contact, jelly.mass)).toBeCloseTo(Math.cos(0.3), 1);
});

test('in a stack, each contact carries what is above it, and both sides see the same', () => {
  const { simulation, floor } = floored();
  const solid = { stiffness: 1e5 };
  const upper = cube(simulation, [5, 0.58, 0], { solid });
  const lower = cube(simulation, [5, 0.21, 0], { solid }, 0.4);
  run(simulation, 180);
  const [[ground, load], [support]] = [lower.contacts(), upper.contacts()];
  expect([ground.other, load.other, support.other]).toEqual([floor, upper, lower]);
  expect(shareOfWeight(ground, upper.mass + lower.mass)).toBeCloseTo(1, 1);
  expect(shareOfWeight(support, upper.mass)).toBeCloseTo(1, 1);
  expect([load.force, load.point]).toEqual([support.force, support.point]);
  expectNear(support.normal, [0, 1, 0], 0.05);
  expectNear(load.normal, [0, -1, 0], 0.05);
  expectNear(load.point, [5, 0.4, 0], 0.04);
});

test.each(['jelly', 'ball'])('a rug on the floor feels the weight of a %s', (kind) => {
  const { simulation } = floored();
  const rug = sheet(simulation, 0.01);
  const load =
    kind === 'ball'
      ? simulation.addCollider({ shape: 'sphere', radius: 0.15, position: [0, 0.18, 0], mass: 27 })
      : cube(simulation, [0, 0.18, 0]);
  run(simulation, 150);
  const contact = rug.contacts().find(({ other }) => other === load)!;
  expectNear(contact.normal, [0, -1, 0], 0.1);
  expect(Math.abs(shareOfWeight(contact, 'mass' in load ? load.mass : 27) - 1)).toBeLessThan(0.1);
});

test('a coarse cloth rests on a pole by a triangle alone, and a rope on a bar', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'capsule', radius: 0.05, height: 1, position: [0, -0.5, 0], friction: 2 });
  const cloth = sheet(simulation, 0.02, 6);
  const rotation = turnAbout([1, 0, 0], Math.PI / 2);
  simulation.addCollider({ shape: 'cylinder', radius: 0.1, height: 1, position: [3, -0.1, 0], rotation });
  const rope = simulation.addRope({ mesh: line({ from: [2.5, 0.02, 0], to: [3.5, 0.02, 0], points: 21 }) });
  simulation.settle();
  run(simulation, 60);
  for (const body of [cloth, rope]) {
    const [contact] = body.contacts();
    expect(Math.abs(shareOfWeight(contact, body.mass) - 1)).toBeLessThan(0.1);
    expect(contact.normal.y).toBeGreaterThan(0.95);
  }
});

test('a landing starts one contact, a jump ends it, and the forces between add up to the momentum', () => {
  const { simulation, floor } = floored();
  const jelly = cube(simulation, [0, 0.16, 0], { solid: { viscosity: 4000, damping: 0 } });
  const log = record(
    simulation,
    new Map<object, string>([
      [jelly, 'jelly'],
      [floor, 'floor'],
    ]),
  );
  let impulse = 0;
  for (let tick = 0; tick < 60; tick++) {
    simulation.step();
    impulse += (jelly.contacts()[0]?.force ?? 0) / 60;
  }
  expect(impulse / (jelly.mass * (G + jelly.motion().velocity.y))).toBeCloseTo(1, 2);
  run(simulation, 120);
  expect([jelly.asleep, log]).toEqual([true, ['contactStart jelly floor']]);
  jelly.applyImpulse([0, 4 * jelly.mass, 0]);
  run(simulation, 20);
  expect([jelly.contacts(), log.slice(1)]).toEqual([[], ['contactEnd jelly floor']]);
});

test('a jelly that bounces starts and ends a contact each time, and the forces add up to the momentum', () => {
  const { simulation, floor } = floored();
  const jelly = cube(simulation, [0, 0.65, 0], { solid: { damping: 0, drag: 0, skinDrag: 0 } });
  const log = record(
    simulation,
    new Map<object, string>([
      [jelly, 'jelly'],
      [floor, 'floor'],
    ]),
  );
  let gained = 0;
  for (let tick = 0; tick < 120; tick++) {
    simulation.step();
    gained += ((jelly.contacts()[0]?.force ?? 0) / jelly.mass - G) / 60;
    expect(gained).toBeCloseTo(jelly.motion().velocity.y, 1);
  }
  expect(log.length).toBeGreaterThan(4);
  expect(log).toEqual(log.map((_, i) => `contact${i % 2 ? 'End' : 'Start'} jelly floor`));
});

test.each(['remove', 'disable'])('two bodies that touch fire once, and end when we %s one', (how) => {
  const { simulation, floor } = floored();
  const [lower, upper] = [cube(simulation, [0, 0.21, 0], {}, 0.4), cube(simulation, [0, 0.58, 0])];
  const log = record(
    simulation,
    new Map<object, string>([
      [lower, 'lower'],
      [upper, 'upper'],
      [floor, 'floor'],
    ]),
  );
  simulation.settle();
  run(simulation, 5);
  expect(log.splice(0)).toEqual(['contactStart lower floor', 'contactStart lower upper']);
  if (how === 'remove') lower.remove();
  else lower.set({ enabled: false });
  simulation.step();
  expect([upper.contacts(), log]).toEqual([[], ['contactEnd lower floor', 'contactEnd lower upper']]);
});

test('a snapshot holds the contacts of sleeping bodies, whoever listens, and restoring it fires nothing', () => {
  const [heard, unheard] = [floored(), floored()];
  const log = record(heard.simulation, new Map());
  for (const { simulation } of [heard, unheard]) {
    cube(simulation, [0, 0.16, 0]);
    run(simulation, 200);
  }
  const { simulation } = heard;
  const [jelly] = simulation.bodies;
  const [bytes, before] = [simulation.snapshot(), jelly.contacts()];
  expect(unheard.simulation.snapshot()).toEqual(bytes);
  jelly.teleport([0, 5, 0]);
  simulation.step();
  log.length = 0;
  simulation.restore(bytes);
  simulation.step();
  expect([jelly.asleep, jelly.contacts(), log]).toEqual([true, before, []]);
  expect(before).toHaveLength(1);
});

test.each(['remove', 'dispose'])('a contact listener may %s', (how) => {
  const { simulation } = floored();
  const bodies = [0, 1].map((x) => cube(simulation, [x, 0.15, 0]));
  simulation.on('contactStart', () =>
    how === 'remove' ? bodies.forEach((body) => body.remove()) : simulation.dispose(),
  );
  const log = record(simulation, new Map());
  for (let tick = 0; tick < 10 && simulation.alive; tick++) simulation.step();
  expect(log.map((entry) => entry.split(' ')[0])).toEqual(
    how === 'remove' ? ['contactStart', 'contactStart', 'contactEnd', 'contactEnd'] : [],
  );
});
