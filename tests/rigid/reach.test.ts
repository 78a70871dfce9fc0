/** Teleports of a body that ropes or cloth hold. */
import { describe, expect, test } from 'vitest';
import { line } from '../../src/index.js';
import { add, distance, length, mix, type Vector } from '../gauntlet/vectors.js';
import { havok } from './havok.js';
import { rapier } from './rapier.js';
import { addNet, addSwing, GRAVITY, hang, start } from './scenes.js';
import { cuboid, play, type Engine, type EngineBody, type World } from './world.js';

/** Returns where it has got to. From there it may have only the speed of its fall to `restHeight`. */
function teleport(world: World, body: EngineBody, to: Vector, restHeight: number): Vector {
  play(world, 0.3);
  body.teleport(to);
  world.frame(1 / 60);
  const place = body.position();
  const fall = Math.max(0, place[1] - restHeight) + 0.01;
  play(world, 1, 60, () => expect(length(body.velocity())).toBeLessThan(Math.sqrt(2 * GRAVITY * fall)));
  return place;
}

describe.each(Object.entries<Engine>({ rapier, havok }))('on %s', (_, engine) => {
  test.each<Vector>([
    [0, 0.8, 0],
    [5, 3.8, 0],
    [20, 2, 3],
    [1, 2.1, 0],
  ])(
    'a tied crate that is teleported to %d, %d, %d goes as far as its rope lets it, and is not flung',
    (...to) => {
      const world = start(engine);
      const place = teleport(world, hang(world).crate, to, 1.8);
      const center: Vector = [0, 3.8, 0];
      expect(distance(place, mix(center, to, Math.min(1, 2 / distance(center, to))))).toBeLessThan(0.01);
    },
  );

  test('a seat on four ropes is kept within the reach of all of them', () => {
    const world = start(engine);
    const { seat, load } = addSwing(world, 0);
    load.remove();
    const place = teleport(world, seat, [3, 2, 0], 2);
    expect(distance(add(place, [0.25, 0.025, 0]), [0, 4, 0])).toBeCloseTo(Math.hypot(0.25, 1.975), 1.7);
  });

  test('a net does not catapult a crate that is tied to it and teleported below it', () => {
    const world = start(engine);
    const crate = world.add({ shapes: cuboid(0.2, 0.2, 0.2), mass: 5, position: [0, 1.89, 0] });
    addNet(world.simulation).pin([60], crate.collider);
    play(world, 1.5);
    const rest = crate.position();
    expect(distance(teleport(world, crate, [0, -3, 0], rest[1]), rest)).toBeLessThan(0.03);
  });

  test('its rope stays on a pulley', () => {
    const world = start(engine);
    const { simulation } = world;
    simulation.addCollider({
      shape: 'capsule',
      radius: 0.2,
      height: 2,
      position: [0, 4, 0],
      rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
    });
    const radius = 0.215;
    const side = (x: number, y: number, step: number) =>
      Array.from({ length: 10 }, (_, i) => [x, y + step * i, 0]);
    const arc = Array.from({ length: 8 }, (_, i) => [
      -radius * Math.cos((i * Math.PI) / 7),
      4 + radius * Math.sin((i * Math.PI) / 7),
      0,
    ]);
    const positions = [...side(-radius, 3, 0.1), ...arc, ...side(radius, 3.9, -0.1)].flat();
    const rope = simulation.addRope({ mesh: { positions }, pins: [0] });
    const crate = world.add({ shapes: cuboid(0.3, 0.3, 0.3), mass: 20, position: [radius, 2.85, 0] });
    const point = [radius, 3, 0] as const;
    simulation.attach({ a: { to: rope, point }, b: { to: crate.collider, point } });
    teleport(world, crate, [4, 1, 0], 2.85);
    expect(rope.drawnBounds().max.y).toBeCloseTo(4 + radius, 1);
  });

  test('a rope that nothing else holds goes the whole way', () => {
    const world = start(engine);
    const crate = world.add({ shapes: cuboid(0.2, 0.2, 0.2), mass: 5, position: [0, 0, 0] });
    const point = [0, 0.1, 0] as const;
    const rope = world.simulation.addRope({ mesh: line({ from: point, to: [0, 1, 0], points: 5 }) });
    world.simulation.attach({ a: { to: rope, point }, b: { to: crate.collider, point } });
    world.frame(1 / 60);
    crate.teleport([30, 0, 0]);
    play(world, 0.1);
    expect([crate.position()[0], rope.motion().position.x]).toEqual([expect.closeTo(30), expect.closeTo(30)]);
  });
});
