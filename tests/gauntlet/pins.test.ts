/** A pin holds what is pressed on to it, as scenery does. */
import { expect, onTestFinished, test } from 'vitest';
import { box, createSimulation, grid } from '../../src/index.js';

/** Short ropes, which hang from pins at a height of 0. */
function withPins(places: [x: number, z: number][]) {
  const simulation = createSimulation();
  onTestFinished(() => simulation.dispose());
  for (const [x, z] of places)
    simulation.addRope({ mesh: { positions: [x, 0, z, x, -0.1, z] }, pins: [0], cord: 'bungee' });
  return simulation;
}

test.each([3, 40])('a %i kg ball does not press a sheet through a pin', (mass) => {
  const simulation = withPins([[0.01, 0.02]]);
  const mesh = grid({ origin: [-0.5, 0.03, -0.5], u: [1, 0, 0], v: [0, 0, 1], points: [8, 8] });
  const sheet = simulation.addCloth({ mesh, fabric: 'rubber', pins: [0, 7, 56, 63] });
  simulation.addCollider({ shape: 'sphere', radius: 0.12, mass, position: [0, 0.6, 0] });
  for (let tick = 0; tick < 40; tick++) {
    simulation.step();
    // Just beside the pin, from 0.5 m below it.
    const hit = simulation.raycast([0.018, -0.5, 0.02], [0, 1, 0]);
    if (hit?.body === sheet) expect(hit.distance).toBeGreaterThan(0.5);
  }
  expect(simulation.raycast([0.03, -0.5, 0.02], [0, 1, 0])?.body).toBe(sheet);
});

test('a jelly that lands on a light box does not press it on to the pins under it', () => {
  const sides = [-0.08, 0.08];
  const simulation = withPins(sides.flatMap((x) => sides.map((z): [number, number] => [x, z])));
  const crate = simulation.addCollider({
    shape: 'box',
    size: [0.3, 0.2, 0.3],
    mass: 0.3,
    position: [0, 0.106, 0],
  });
  const mesh = box({ size: [0.25, 0.25, 0.25], points: [4, 4, 4] });
  simulation.addSoftBody({ mesh, position: [0, 0.65, 0], solid: 'jelly' });
  for (let tick = 0; tick < 50; tick++) {
    simulation.step();
    expect(crate.position.y).toBeGreaterThan(0.1);
  }
});
