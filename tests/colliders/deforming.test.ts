import { describe, expect, it } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import { run } from './scenes.js';

/** Two level triangles, 4 m square. */
const slab = (x: number, y: number) => [-2 + x, y, -2, 2 + x, y, -2, 2 + x, y, 2, -2 + x, y, 2];

function clothOnSlab(friction = 0.5) {
  const simulation = createSimulation({ airDensity: 0, sleeping: true });
  const mesh = { positions: slab(0, 0), indices: [0, 2, 1, 0, 3, 2] };
  const collider = simulation.addCollider({ shape: 'mesh', mesh, friction });
  const cloth = simulation.addCloth({
    mesh: grid({ u: [0.5, 0, 0], v: [0, 0, 0.5], points: [6, 6] }),
    position: [0, 0.02, 0],
    fabric: { friction },
  });
  run(simulation, 1);
  const lowest = () => Math.min(...cloth.positions().filter((_, i) => i % 3 === 1));
  return { simulation, collider, cloth, lowest };
}

describe('a mesh collider that deforms', () => {
  it('wakes cloth and sweeps it along at 30 m/s', () => {
    const { simulation, collider, cloth, lowest } = clothOnSlab();
    run(simulation, 2);
    expect(cloth.asleep).toBe(true);
    collider.moveVerticesTo(slab(0, 1));
    simulation.advance(2 / 60);
    expect(lowest()).toBeGreaterThan(1);
    expect(cloth.motion().velocity.y).toBeCloseTo(30, 0);
  });

  it('drags cloth at the acceleration μg', () => {
    const { simulation, collider, cloth } = clothOnSlab(0.3);
    for (let tick = 1; tick <= 15; tick++) {
      collider.moveVerticesTo(slab((3 * tick) / 60, 0));
      simulation.step();
    }
    expect(cloth.motion().velocity.x).toBeCloseTo(0.3 * 9.81 * 0.25, 1);
  });

  it('is still once it has arrived, and jumps when it is teleported', () => {
    const { simulation, collider, cloth, lowest } = clothOnSlab();
    collider.moveVerticesTo(slab(0.001, 0));
    run(simulation, 2);
    expect(cloth.asleep).toBe(true);
    collider.moveVerticesTo(slab(0, 1));
    collider.teleport([0, 0, 0]);
    run(simulation, 0.2);
    expect(lowest()).toBeLessThan(0);
    expect(collider.settings).toMatchObject({ mesh: { positions: Float64Array.from(slab(0, 1)) } });
  });

  it('replays bit for bit from a snapshot taken before or during the motion', () => {
    const { simulation, collider, cloth } = clothOnSlab();
    function play(from: number, to: number) {
      for (let tick = from; tick < to; tick++) {
        simulation.step();
        collider.moveVerticesTo(slab(0.01 * tick, 0.1 * Math.sin(tick / 5)));
      }
      return cloth.positions();
    }
    const before = simulation.snapshot();
    play(0, 10);
    const during = simulation.snapshot();
    const end = play(10, 30);
    simulation.restore(during);
    expect(play(10, 30)).toEqual(end);
    simulation.restore(before);
    expect(play(0, 30)).toEqual(end);
  });

  it('refuses another shape, another count and NaN', () => {
    const { simulation, collider } = clothOnSlab();
    const ball = simulation.addCollider({ shape: 'sphere', radius: 1 });
    expect(() => ball.moveVerticesTo([])).toThrow('shape must be "mesh"');
    expect(() => collider.moveVerticesTo([0, 0, 0])).toThrow('12 numbers, three a vertex');
    expect(() => collider.moveVerticesTo(slab(0, NaN))).toThrow('positions[1]');
  });
});
