/** Where the coupling meets Billow's other features, on each engine. */
import { describe, expect, test } from 'vitest';
import { distance } from '../gauntlet/vectors.js';
import { havok } from './havok.js';
import { rapier } from './rapier.js';
import { addFloor, addNet, GRAVITY, hang, sheet, start } from './scenes.js';
import { cuboid, play, type Engine } from './world.js';

describe.each(Object.entries<Engine>({ rapier, havok }))('on %s', (_, engine) => {
  test.each([
    [{ blend: 0 }, { blend: 1 }],
    [{ enabled: false }, { enabled: true }],
  ])('a crate still hangs from a rope with %o, and after it', (off, on) => {
    const world = start(engine);
    const { crate, rope } = hang(world);
    for (const options of [on, off, on]) {
      rope.set(options);
      play(world, 0.5, 60, () => expect(distance(crate.position(), [0, 1.8, 0])).toBeLessThan(0.01));
    }
  });

  test('a crate waits in a faded net, and falls through once it is kicked', () => {
    const world = start(engine);
    const net = addNet(world.simulation);
    const crate = world.add({ shapes: cuboid(0.4, 0.2, 0.4), mass: 5, position: [0, 2.11, 0] });
    play(world, 2);
    const rest = crate.position();
    for (const blend of [0, 1, 0]) {
      net.set({ blend });
      play(world, 0.5);
      expect(distance(crate.position(), rest)).toBeLessThan(0.02);
    }
    crate.setVelocity([0, -2, 0]);
    play(world, 0.5);
    expect(crate.position()[1]).toBeLessThan(0.5);
  });

  test('a crate falls freely from a rope that is cut, and from a hook that its load breaks', () => {
    for (const isCut of [true, false]) {
      const world = start(engine);
      const { crate, rope, hook } = hang(world);
      rope.set({ tearing: 3 });
      play(world, 0.3);
      if (isCut) world.simulation.cut([-1, 3.1, -1], [1, 3.1, -1], [0, 3.1, 1]);
      else hook.set({ breakForce: 100 });
      play(world, 0.5);
      expect(crate.velocity()[1] / (-0.5 * GRAVITY)).toBeCloseTo(1, 1);
    }
  });

  test.each([60, 90])(
    'an anchor that tracks an animation keeps an even speed, at %i uneven frames a second',
    (rate) => {
      const world = start(engine);
      const { simulation } = world;
      hang(world);
      const cart = simulation.addCollider({ shape: 'sphere', radius: 0.1 });
      for (let frame = 0, time = 0; time < 2; frame++) {
        const seconds = (1 + 0.15 * Math.sin(7 * frame)) / rate;
        cart.track([3 * time, 0, 0]);
        world.frame(seconds);
        time += seconds;
        if (time > 1.5) expect(cart.velocity.x / 3).toBeCloseTo(1, 1);
      }
    },
  );

  test('a winch lifts a crate', () => {
    const world = start(engine);
    const { crate, rope } = hang(world);
    play(world, 1.5, 90, () => rope.setLength(2 - Math.min(0.5, world.simulation.time / 2)), 0.1);
    expect(crate.position()[1]).toBeCloseTo(2.3, 1.5);
  });

  test('settle() lays cloth on a floor that no step has seen yet', () => {
    const world = start(engine);
    addFloor(world);
    const cloth = world.simulation.addCloth({ mesh: sheet(1, 1, 5) });
    world.simulation.settle();
    expect(cloth.drawnBounds().min.y).toBeCloseTo(0.005, 2);
  });

  test('threads change no bit', async () => {
    const results = [];
    for (const threads of [1, 2]) {
      const world = start(engine, { threads });
      await world.simulation.threading;
      const { crate } = hang(world, 0.5);
      addNet(world.simulation).teleport([5, 2, 0]);
      play(world, 0.5, 75, undefined, 0.2);
      results.push(crate.position());
    }
    expect(results[1]).toEqual(results[0]);
  });

  test('removing a body removes its collider and its attachments, and frees their memory', () => {
    const world = start(engine);
    const { simulation } = world;
    const memory: number[] = [];
    for (let i = 0; i < 40; i++) {
      const { crate, rope, anchor, hook } = hang(world);
      const { collider } = crate;
      world.frame(1 / 60);
      crate.remove();
      world.frame(1 / 60);
      expect([collider.alive, hook.alive, simulation.colliders.length]).toEqual([false, false, 0]);
      for (const handle of [rope, anchor]) handle.remove();
      memory.push(simulation.stats.memory);
    }
    expect(memory.at(-1)).toBe(memory[1]);
  });

  test('a listener may remove a body, or dispose of the simulation, in the middle of a step', () => {
    const world = start(engine);
    const [first, second] = [0.5, -0.5].map((angle) => hang(world, angle));
    play(world, 0.2);
    world.simulation.on('break', () =>
      second.hook.alive ? first.crate.remove() : world.simulation.dispose(),
    );
    first.hook.set({ breakForce: 1 });
    play(world, 0.2);
    second.hook.set({ breakForce: 1 });
    world.frame(1 / 60);
    expect([world.simulation.alive, ...second.crate.settings()]).toEqual([false, 20, 1]);
  });

  test('a snapshot that is restored without the engine finds the bodies where they are', () => {
    const world = start(engine);
    const { crate, hook } = hang(world, 0.3);
    play(world, 0.1);
    const snapshot = world.simulation.snapshot();
    play(world, 0.3);
    hook.remove();
    world.simulation.restore(snapshot);
    play(world, 1, 60, () => expect(distance(crate.position(), [0, 4, 0])).toBeLessThan(2.25));
    expect(hook.alive).toBe(true);
    expect(world.simulation.colliders.length).toBe(1);
  });
});
