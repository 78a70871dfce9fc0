/** What lies on an engine's body, or between two of them. */
import { describe, expect, test } from 'vitest';
import { havok } from './havok.js';
import { rapier } from './rapier.js';
import { addFloor, GRAVITY, sheet, start } from './scenes.js';
import { ball, cuboid, play, type Engine, type World } from './world.js';

/** Of a crate on the floor and of its load, in kg. */
const MASSES = [
  [5, 5],
  [5, 10],
  [1, 20],
];

function addCrate(world: World, mass: number) {
  addFloor(world);
  return world.add({ shapes: cuboid(0.6, 0.2, 0.6), mass, position: [0, 0.1, 0] });
}

describe.each(Object.entries<Engine>({ rapier, havok }))('on %s', (_, engine) => {
  test.each(MASSES)("a crate of %i kg under %i kg of Billow's does not hop", (mass, loadMass) => {
    const world = start(engine);
    const crate = addCrate(world, mass);
    const load = world.simulation.addCollider({
      shape: 'box',
      size: [0.4, 0.2, 0.4],
      mass: loadMass,
      position: [0, 0.4, 0],
    });
    play(world, 1.5);
    play(world, 0.3, 60, () => expect(Math.abs(load.velocity.y)).toBeLessThan(0.01));
    expect(load.position.y - crate.position()[1]).toBeCloseTo(0.2, 2);
  });

  test.each(MASSES)('cloth holds a crate of %i kg and one of %i kg on it apart', (mass, loadMass) => {
    const world = start(engine);
    const crate = addCrate(world, mass);
    const cloth = world.simulation.addCloth({ mesh: sheet(0.21, 0.55) });
    const load = world.add({ shapes: cuboid(0.4, 0.2, 0.4), mass: loadMass, position: [0, 0.4, 0] });
    play(world, 1.8);
    expect(load.position()[1] - crate.position()[1]).toBeCloseTo(
      0.2 + 2 * cloth.settings.fabric!.thickness,
      2,
    );
    expect(Math.hypot(...load.velocity())).toBeLessThan(0.01);
  });

  test('a ball bounces on a rug as it does on the floor under it', () => {
    const world = start(engine);
    world.add({ shapes: cuboid(9, 1, 9), mass: 0, position: [0, -0.5, 0], restitution: 0.8 });
    world.simulation.addCloth({ mesh: sheet(0.005, 1, 12) });
    const body = world.add({ shapes: ball(0.1), mass: 1, position: [0.02, 1.11, 0.01], restitution: 0.8 });
    play(world, 0.8);
    expect(body.position()[1] - 0.11 + body.velocity()[1] ** 2 / (2 * GRAVITY)).toBeCloseTo(0.8 ** 2, 1);
  });
});
