/** The manual's adapter for a third engine, word for word. */
import { Body, Box, Vec3, World } from 'cannon-es';
import { expect, test } from 'vitest';
import { createSimulation, line } from '../../src/index.js';
import { runExample } from '../support/examples.js';
import { addNet, GRAVITY } from './scenes.js';

async function connect() {
  const [simulation, world] = [createSimulation(), new World({ gravity: new Vec3(0, -GRAVITY, 0) })];
  const [link, step] = await runExample('docs/rigid-bodies.md', 'cannon-es', { simulation, world }, [
    'link',
    'step',
  ]);
  function addCrate(mass: number, x: number, y: number) {
    const body = new Body({ mass, position: new Vec3(x, y, 0), shape: new Box(new Vec3(0.25, 0.1, 0.25)) });
    world.addBody(body);
    return body;
  }
  return { simulation, link, step, addCrate };
}

test('a crate of cannon-es swings on a rope, and never climbs', async () => {
  const { simulation, link, step, addCrate } = await connect();
  const [crate, point] = [addCrate(20, 1, 1.9), [1, 2, 0] as const];
  const rope = simulation.addRope({ mesh: line({ from: [0, 4, 0], to: point, points: 9 }), pins: [0] });
  simulation.attach({ a: { to: rope, point }, b: { to: link.colliderOf(crate.id), point } });
  const path = Array.from({ length: 300 }, () => (step(), crate.position.clone()));
  expect(Math.max(...path.map(({ y }) => y))).toBeLessThan(1.905);
  expect(Math.min(...path.map(({ x }) => x))).toBeLessThan(-0.95);
});

test('a net sags under a light crate and a heavy one as under one of their weight', async () => {
  const [{ simulation, step, addCrate }, alone] = [await connect(), createSimulation()];
  for (const each of [simulation, alone]) addNet(each);
  const [lower, upper] = [addCrate(3, 0, 2.11), addCrate(27, 0, 2.31)];
  const one = alone.addCollider({ shape: 'box', size: [0.5, 0.2, 0.5], mass: 30, position: [0, 2.11, 0] });
  for (let tick = 0; tick < 240; tick++) {
    step();
    alone.step();
  }
  expect((2.1 - lower.position.y) / (2.1 - one.position.y)).toBeCloseTo(1, 1);
  expect(upper.position.y - lower.position.y).toBeCloseTo(0.2, 1);
});
