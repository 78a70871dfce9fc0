import { query, removeEntity } from 'bitecs';
import { expect, test } from 'vitest';
import { box, createSimulation, fabrics } from '../../src/index.js';
import { largestGap, level, lowest, steps, topEdge, upright } from '../support/sheets.js';

function settle(simulation, body) {
  for (let tick = 0; tick < 1200 && !body.asleep; tick++) simulation.step();
  expect(body.asleep).toBe(true);
}

function curtain() {
  const simulation = createSimulation();
  const body = simulation.addCloth({ mesh: upright(8), fabric: { structural: 50 } });
  const anchor = simulation.addAnchor();
  body.pin(topEdge, anchor);
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.2, position: [0.5, -0.5, 3] });
  const wind = simulation.addWind({ velocity: [0, 0, 0] });
  settle(simulation, body);
  return { simulation, body, anchor, ball, wind };
}

function pushEveryParticle({ elements, components: { Particle } }) {
  for (const particle of query(elements, [Particle])) Particle.force[4 * particle + 2] += 0.05;
}

test.each<[string, (scene: any) => void]>([
  ['a touch', ({ ball }) => ball.moveTo([0.5, -0.5, 0.1])],
  [
    'a new collider',
    ({ simulation }) => simulation.addCollider({ shape: 'sphere', radius: 0.2, position: [0.5, -0.5, 0.1] }),
  ],
  [
    'another body',
    ({ simulation }) =>
      simulation.addCloth({
        mesh: upright(6),
        position: [0, 0.3, 0.2],
        velocity: [0, 0, -5],
        fabric: { density: 5 },
      }),
  ],
  ['a new wind', ({ simulation }) => simulation.addWind({ velocity: [0, 0, 3], turbulence: 0 })],
  ['a changed wind', ({ wind }) => wind.set({ velocity: [0, 0, 3] })],
  ['a gust', ({ wind }) => wind.gust({ delay: 0.1, duration: 0.4, velocity: [0, 0, 6] })],
  ['its anchor moving', ({ anchor }) => anchor.moveTo([0.1, 0, 0])],
  ['its anchor teleporting', ({ anchor }) => anchor.teleport([4, 0, 0])],
  ['its anchor going', ({ anchor }) => anchor.remove()],
  ['its own setting', ({ body }) => body.set({ fabric: { density: 2 } })],
  ['gravity changing', ({ simulation }) => simulation.set({ gravity: [0, 0, 9] })],
  ['an impulse', ({ body }) => body.applyImpulse([0, 0, 0.2])],
  [
    'losing its springs',
    ({ simulation: { elements, components } }) =>
      [...query(elements, [components.Spring])].forEach((spring) => removeEntity(elements, spring)),
  ],
  [
    "a game's system",
    ({ simulation }) => simulation.addSystem({ name: 'push', run: pushEveryParticle }, { after: 'forces' }),
  ],
])('a sleeping body wakes for %s', (_, change) => {
  const scene = curtain();
  const before = scene.body.positions();
  change(scene);
  steps(scene.simulation, 25);
  expect(scene.body.asleep).toBe(false);
  expect(largestGap(scene.body.positions(), before)).toBeGreaterThan(0.02);
});

test('a sleeping body stays put, and sleeps through what happens far away', () => {
  const { simulation, body, ball } = curtain();
  const before = body.positions();
  ball.moveTo([0.5, -0.5, 4]);
  simulation.addWind({ velocity: [9, 0, 0], region: { center: [10, 0, 0], radius: 2 } });
  simulation.addCloth({ mesh: level(4, [10, 0, 0]) });
  simulation.set({ profiling: true });
  steps(simulation, 10);
  expect([body.asleep, simulation.stats.awakeBodies]).toEqual([true, 1]);
  expect(body.positions()).toEqual(before);
});

test.each(['collider', 'body'])('a sleeping sheet falls when the %s under it is removed', (kind) => {
  const simulation = createSimulation();
  const support =
    kind === 'collider'
      ? simulation.addCollider({ shape: 'plane' })
      : simulation.addCloth({ mesh: level(6), pins: () => true });
  const body = simulation.addCloth({ mesh: level(6, [0, 0.05, 0]) });
  settle(simulation, body);
  expect(lowest(body)).toBeGreaterThan(0);
  support.remove();
  steps(simulation, 30);
  expect(lowest(body)).toBeLessThan(-0.3);
});

test('a body that a steady wind holds aside sleeps, and swings back when the wind goes', () => {
  const { simulation, body, wind } = curtain();
  wind.set({ velocity: [0, 0, 1], turbulence: 0 });
  simulation.step();
  settle(simulation, body);
  const held = body.positions();
  wind.remove();
  steps(simulation, 30);
  expect(largestGap(body.positions(), held)).toBeGreaterThan(0.05);
});

function inFaintWind(velocity: any = [0.5, 0, 0]) {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'plane' });
  const wind = simulation.addWind({ velocity });
  const rug = simulation.addCloth({ mesh: level(6, [0, 0.01, 0]), fabric: fabrics.denim });
  const mesh = box({ size: [0.4, 0.4, 0.4], points: [3, 3, 3] });
  const jelly = simulation.addSoftBody({ mesh, position: [-2, 0.205, 0] });
  settle(simulation, jelly);
  settle(simulation, rug);
  return { simulation, wind, rug, jelly };
}

test('a rug and a jelly sleep through a faint wind, though it is turbulent and varies', () => {
  const { simulation } = inFaintWind((time) => [0.4 + 0.1 * Math.sin(time), 0, 0]);
  for (let tick = 0; tick < 400; tick++) {
    simulation.step();
    expect(simulation.stats.awakeBodies).toBe(0);
  }
});

test.each<[string, (scene: any, tick: number) => void]>([
  ['at once', ({ wind }, tick) => tick === 0 && wind.set({ velocity: [25, 0, 0] })],
  ['little by little', ({ wind }, tick) => wind.set({ velocity: [0.5 + tick / 8, 0, 0] })],
  ['in a gust', ({ wind }, tick) => tick === 0 && wind.gust({ velocity: [25, 0, 0], duration: 5 })],
  ['in its eddies', ({ wind }, tick) => tick === 0 && wind.set({ velocity: [1, 0, 0], turbulence: 10 })],
])('they wake when it grows %s', (_, grow) => {
  const scene = inFaintWind();
  const before = scene.rug.positions();
  for (let tick = 0; tick < 200; tick++) {
    grow(scene, tick);
    scene.simulation.step();
  }
  expect([scene.rug.asleep, scene.jelly.asleep]).toEqual([false, false]);
  expect(largestGap(scene.rug.positions(), before)).toBeGreaterThan(0.02);
});

test.each([
  [0.3, 0, 0],
  [0, 0, 0.3],
])('a hung flag stirs in a breeze of [%d, %d, %d] m/s just as it does with sleeping off', (...velocity) => {
  const [flag, awake] = [true, false].map((sleeping) => {
    const simulation = createSimulation({ sleeping });
    simulation.addWind({ velocity: velocity as any });
    const body = simulation.addCloth({ mesh: upright(6), pins: topEdge });
    steps(simulation, 900);
    return body;
  });
  expect(flag.positions()).toEqual(awake.positions());
});

test('nothing sleeps with sleeping off', () => {
  const { simulation, body } = curtain();
  simulation.set({ sleeping: false });
  steps(simulation, 200);
  expect(body.asleep).toBe(false);
});
