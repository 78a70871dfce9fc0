/** A banner, with a bar on its hem, a rope on the bar and a lantern on the rope. */
import { rotated } from '../../components/math/quaternion.js';
import { createSimulation, grid, line } from '../../src/index.js';
import { tripleOf } from '../../src/render/pose.js';

export type Holder = 'the world' | 'an anchor' | 'a skin' | 'attachments';
export const yaw = (angle: number): any => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
export const tie = (simulation, a, b, point) =>
  simulation.attach({ a: { to: a, point }, b: { to: b, point } });

export function addBanner(simulation, x = 0) {
  const mesh = grid({ origin: [x - 0.25, 3, 0], u: [0.5, 0, 0], v: [0, -1, 0], points: [5, 7] });
  return simulation.addCloth({ mesh, selfCollision: false });
}

export function chain(holder: Holder, hem: 'pins' | 'attachments' = 'pins') {
  const simulation = createSimulation({ airDensity: 0 });
  const [banner, anchor] = [addBanner(simulation), simulation.addAnchor()];
  const bar = simulation.addCollider({
    shape: 'box',
    size: [0.5, 0.04, 0.04],
    position: [0, 1.97, 0],
    mass: 0.4,
  });
  // The hem comes first, so that the first pin is not one that holds the banner.
  if (hem === 'pins') banner.pin((p) => p.y < 2.01, bar);
  else for (const x of [-0.25, 0.25]) tie(simulation, banner, bar, [x, 2, 0]);
  if (holder === 'a skin') banner.setSkin({ anchor, maxDistance: (p) => 3 - p.y });
  else if (holder === 'attachments')
    for (const x of [-0.25, 0, 0.25]) tie(simulation, banner, anchor, [x, 3, 0]);
  else banner.pin((p) => p.y === 3, holder === 'an anchor' ? anchor : undefined);
  const rope = simulation.addRope({ mesh: line({ from: [0, 1.94, 0], to: [0, 1.5, 0], points: 5 }) });
  const lantern = simulation.addCollider({
    shape: 'sphere',
    radius: 0.05,
    position: [0, 1.44, 0],
    mass: 0.3,
  });
  tie(simulation, rope, bar, [0, 1.94, 0]);
  tie(simulation, rope, lantern, [0, 1.5, 0]);
  /** x, y, z of every particle, and of both colliders. */
  const places = () => [
    ...banner.positions(),
    ...rope.positions(),
    ...[bar, lantern].flatMap(({ position }) => tripleOf(position)),
  ];
  const speeds = () => [
    ...banner.velocities(),
    ...rope.velocities(),
    ...[bar, lantern].flatMap(({ velocity }) => tripleOf(velocity)),
  ];
  return { simulation, anchor, banner, bar, rope, lantern, places, speeds };
}

/** The points, turned about the world's origin and then shifted. */
export function moved(points: number[], shift: number[], turn: any = [0, 0, 0, 1]) {
  return points.map(
    (_, i) => rotated(points.slice(i - (i % 3), i - (i % 3) + 3) as any, turn)[i % 3] + shift[i % 3],
  );
}
