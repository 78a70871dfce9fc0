/** Each of the gauntlet's checks passes a sound scene, and fails the same scene when it is sabotaged. */
import { query } from 'bitecs';
import { expect, test } from 'vitest';
import { fabrics, grid } from '../../src/index.js';
import { straight } from './builder.js';
import { events } from './events.js';
import { laws } from './laws/index.js';
import type { Deformable, Rigid } from './parts.js';
import { play, report } from './play.js';
import type { Scene, Thing } from './scene.js';
import { sphere } from './shapes.js';
import { addScenery, drop } from './things.js';

const SEED = 2;

const bodyOf = ({ parts }: Thing) => (parts[0] as Deformable).body;

function dropSheet(scene: Scene, side: number, pins: (vertex: number) => boolean = () => false) {
  const mesh = grid({
    origin: [-side / 2, 0.5, -side / 2],
    u: [side, 0, 0],
    v: [0, 0, side],
    points: [8, 8],
  });
  const held = Array.from({ length: 64 }, (_, i) => i).filter(pins);
  const body = bodyOf(
    drop(scene, 'sheet', (make) => make.cloth('sheet', { mesh, fabric: fabrics.denim, pins: held })),
  );
  body.set({ tearing: false });
  return body;
}

const border = (vertex: number) => (vertex % 8) % 7 === 0 || Math.floor(vertex / 8) % 7 === 0;

function dropBall(scene: Scene) {
  const { parts } = drop(scene, 'ball', (make) => make.shapedWeight([0, 0.1, 0], sphere(0.1)));
  return (parts[0] as Rigid).collider;
}

/** Pushes every particle along x, by this acceleration in m/s². */
function push({ simulation }: Scene, acceleration: (time: number) => number): void {
  function run() {
    const { Particle } = simulation.components;
    for (const particle of query(simulation.elements, [Particle]))
      Particle.force[4 * particle] += Particle.mass[particle] * acceleration(simulation.time);
  }
  simulation.addSystem({ name: 'push', run }, { after: 'forces' });
}

/** One rope, and when sabotaged a second that does not hang from it. */
function dropRopes(scene: Scene, sabotaged: boolean): Thing {
  return drop(scene, 'ropes', (make) => {
    for (const z of sabotaged ? [0, 0.2] : [0]) make.rope(straight([-0.5, 1, z], [0.5, 1, z]), 0);
  });
}

const scripts: Record<string, (scene: Scene, sabotaged: boolean) => void> = {
  finite(scene, sabotaged) {
    dropSheet(scene, 1);
    if (sabotaged) push(scene, () => NaN);
    scene.run(0.1);
  },
  energy(scene, sabotaged) {
    const ball = dropBall(scene);
    // A solid ball's spin holds m r² ω² / 5, which is 0.2 J/kg: some 5% of what its height does.
    if (sabotaged) ball.set({ angularVelocity: [0, 10, 0] });
    scene.run(1);
  },
  floor(scene, sabotaged) {
    dropSheet(scene, 1).set({ mask: sabotaged ? 0 : 1 });
    scene.run(2);
  },
  solidity(scene, sabotaged) {
    addScenery(scene, 'table');
    dropBall(scene).set({ mask: sabotaged ? 0 : 1 });
    scene.run(1);
  },
  surfaces(scene, sabotaged) {
    dropSheet(scene, 1.2, border);
    // The larger sheet hangs down round the border, which is no passing through.
    dropSheet(scene, 1.8).set({ mask: sabotaged ? 0 : 1 });
    scene.run(2);
  },
  ropes(scene, sabotaged) {
    const [lower, upper] = [
      [1, 0],
      [0, 1],
    ].map(([x, z], i) =>
      drop(scene, 'rope', (make) => {
        // Given in the world's frame, so that the two cross at a right angle.
        const rope = make.rope(straight([-0.7, 0, 0], [0.7, 0, 0]), i ? 0 : 2);
        const line = straight([-0.7 * x, 1 + 0.1 * i, -0.7 * z], [0.7 * x, 1 + 0.1 * i, 0.7 * z]);
        rope.body.teleport(line(0.5), [0, Math.SQRT1_2 * z, 0, z ? Math.SQRT1_2 : 1]);
        rope.read();
      }),
    );
    for (const thing of [lower, upper]) bodyOf(thing).set({ tearing: false, mask: sabotaged ? 0 : 1 });
    scene.run(1);
  },
  rest(scene, sabotaged) {
    dropSheet(scene, 0.4, (vertex) => vertex < 8);
    if (sabotaged) push(scene, (time) => 3 * Math.sin(7 * time));
    scene.leaveAlone();
  },
  waiting: (scene, sabotaged) => events.disable.happen(scene, dropRopes(scene, sabotaged)),
  teleporting(scene, sabotaged) {
    const ropes = dropRopes(scene, sabotaged);
    for (let i = 0; i < 5; i++) events.teleport.happen(scene, ropes);
  },
};

test.each([...Object.keys(laws), 'waiting', 'teleporting'])(
  'the check "%s" tells right from wrong',
  (law) => {
    const outcome = (sabotaged: boolean) =>
      play(SEED, (scene) => scripts[law](scene, sabotaged), law in laws ? { [law]: laws[law] } : {});
    expect(outcome(false)).toBeUndefined();
    expect(outcome(true)).toMatchObject({ law });
  },
);

test('a failure tells its seed, its time and its story', () => {
  const failure = play(SEED, (scene) => scripts.floor(scene, true))!;
  expect(failure.time).toBeGreaterThan(0.3);
  expect(report(failure)).toMatch(
    /Seed 2 breaks "floor" at \d\.\d\d s.*\n.*0\.00 s: sheet.*\n.*GAUNTLET_SEED=2 /,
  );
});
