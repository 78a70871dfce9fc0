/** Dynamic colliders rest on whatever is under them, however narrow, and on meshes that deform. */
import { expect, test } from 'vitest';
import { createSimulation, grid, line } from '../../src/index.js';
import type { ColliderDef } from '../../src/index.js';
import { addCrate, ALONG_X, ALONG_Z, blockMesh, SLABS, speedOf } from './rigid.js';
import { G, run } from './scenes.js';
import { SHAPES, vectorOf } from './shapes.js';

function pairsOf<A, B>(first: Record<string, A>, second: Record<string, B>) {
  return Object.entries(first).flatMap(([a, top]) =>
    Object.entries(second).map(([b, base]) => [a, b, top, base] as const),
  );
}

/** Each ends at y = 1. */
const POSTS: Record<string, ColliderDef> = {
  box: { shape: 'box', size: [0.1, 1, 0.1], position: [0, 0.5, 0] },
  cylinder: { shape: 'cylinder', radius: 0.05, height: 1, position: [0, 0.5, 0] },
  mesh: { shape: 'mesh', mesh: blockMesh([0.1, 1, 0.1]), position: [0, 0.5, 0] },
  heightfield: {
    shape: 'heightfield',
    heights: Array.from({ length: 25 }, (_, i) => Number(i % 5 > 0 && i % 5 < 4 && i > 5 && i < 20)),
    points: [5, 5],
    size: [0.2, 0.2],
  },
};

test.each(pairsOf(SLABS, POSTS))('a %s rests on a post that is a %s', (_, __, slab, post) => {
  const simulation = createSimulation({ sleeping: false });
  simulation.addCollider(post);
  const top = simulation.addCollider({
    ...slab,
    mass: 5,
    position: [0.01, 1.2, 0],
    rotation: [0, 0.2, 0, 1],
  });
  run(simulation, 1);
  expect(vectorOf(top.position).subtractFromFloats(0.01, 1.1, 0).length()).toBeLessThan(1e-3);
  expect(speedOf(top)).toBeLessThan(1e-3);
});

const LOGS: Record<string, ColliderDef> = {
  capsule: { shape: 'capsule', radius: 0.1, height: 1, rotation: ALONG_X },
  cylinder: { shape: 'cylinder', radius: 0.1, height: 1, rotation: ALONG_X },
  box: { shape: 'box', size: [1, 0.2, 0.2] },
  mesh: { shape: 'mesh', mesh: blockMesh([1, 0.2, 0.2]) },
};
/** Each runs along z, at the height of its position. */
const RAILS: Record<string, [ColliderDef, number]> = {
  capsule: [{ shape: 'capsule', radius: 0.02, height: 2, rotation: ALONG_Z }, -0.02],
  cylinder: [{ shape: 'cylinder', radius: 0.02, height: 2, rotation: ALONG_Z }, -0.02],
  "box's edge": [
    { shape: 'box', size: [0.1, 0.1, 2], rotation: [0, 0, Math.SQRT2 - 1, 1] },
    -0.1 * Math.SQRT1_2,
  ],
  "triangle's edge": [
    { shape: 'mesh', mesh: { positions: [0, 0, -1, 0, 0, 1, 0, -1, 0], indices: [0, 1, 2] } },
    0,
  ],
};

test.each(pairsOf(LOGS, RAILS))('a %s lies across two rails that are a %s', (_, __, log, [rail, y]) => {
  const simulation = createSimulation({ sleeping: false });
  for (const x of [-0.2, 0.25]) simulation.addCollider({ ...rail, position: [x, y, 0] });
  const top = simulation.addCollider({ ...log, mass: 5, position: [0, 0.2, 0] });
  run(simulation, 1);
  expect(vectorOf(top.position).subtractFromFloats(0, 0.1, 0).length()).toBeLessThan(1e-3);
});

test.each(Object.entries(LOGS))(
  'a %s stays on a beam under its centre, and tips off one that is not',
  (_, log) => {
    const heights = [0.03, 0.08].map((x) => {
      const simulation = createSimulation();
      simulation.addCollider({ shape: 'box', size: [0.1, 0.1, 2], position: [0, -0.05, 0] });
      const top = simulation.addCollider({ ...log, mass: 5, position: [x, 0.101, 0] });
      run(simulation, 2);
      return top.position.y;
    });
    expect(heights[0]).toBeCloseTo(0.1, 2);
    expect(heights[1]).toBeLessThan(-1);
  },
);

test('a ball sits in the corners of four boxes, at the height that geometry gives', () => {
  const simulation = createSimulation();
  const corner = Math.PI / 4;
  for (let k = 0; k < 4; k++) {
    const [x, z] = [Math.cos(2 * k * corner), Math.sin(2 * k * corner)];
    const distance = 0.06 + 0.05 * Math.SQRT2;
    const position = [distance * x, -0.05, distance * z] as const;
    simulation.addCollider({
      shape: 'box',
      size: [0.1, 0.1, 0.1],
      position,
      rotation: [0, Math.SQRT2 - 1, 0, 1],
    });
  }
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [0.005, 0.12, 0] });
  run(simulation, 2);
  expect(ball.position.y).toBeCloseTo(0.08, 3);
});

const floorMesh = () => grid({ origin: [-2, 0, -1], u: [4, 0, 0], v: [0, 0, 2], points: [13, 7] });
const FLOORS: Record<string, ColliderDef> = {
  box: { shape: 'box', size: [1000, 1, 1000], position: [0, -0.5, 0] },
  mesh: { shape: 'mesh', mesh: floorMesh() },
  heightfield: { shape: 'heightfield', heights: new Float32Array(91), points: [13, 7], size: [4, 2] },
};

test.each(pairsOf(SLABS, FLOORS))(
  'a %s that starts sunk in a %s comes out, and gains no speed',
  (_, __, slab, floor) => {
    const simulation = createSimulation();
    simulation.addCollider(floor);
    const top = simulation.addCollider({ ...slab, mass: 1, position: [0.03, 0.04, 0.02] });
    run(simulation, 0.5, () => expect(speedOf(top)).toBeLessThan(0.05));
    expect(top.position.y).toBeCloseTo(0.1, 2);
  },
);

test.each(pairsOf({ box: SLABS.box, mesh: SLABS.mesh }, FLOORS))(
  'a %s slides over a %s as far as friction lets it, and catches on no seam',
  (_, __, slab, floor) => {
    const simulation = createSimulation();
    simulation.addCollider(floor);
    const top = simulation.addCollider({
      ...slab,
      mass: 1,
      position: [-1.5, 0.1005, 0],
      velocity: [5, 0, 0],
    });
    run(simulation, 1.2);
    expect((top.position.x + 1.5) / (25 / G)).toBeCloseTo(1, 1);
  },
);

test.each(Object.entries(SLABS))('a mesh that rises and slides by its vertices carries a %s', (_, slab) => {
  const simulation = createSimulation();
  const mesh = floorMesh();
  const floor = simulation.addCollider({ shape: 'mesh', mesh });
  const top = simulation.addCollider({ ...slab, mass: 1, position: [0, 0.1005, 0] });
  run(simulation, 2.2, (time) => {
    const moved = (1 - Math.cos((Math.min(time, 2) * Math.PI) / 2)) / 2;
    floor.moveVerticesTo(Array.from(mesh.positions, (x, i) => (i % 3 < 2 ? x + moved : x)));
  });
  expect(vectorOf(top.position).subtractFromFloats(1, 1.1, 0).length()).toBeLessThan(0.005);
});

test('a crate rides on a turntable', () => {
  const simulation = createSimulation();
  const table = simulation.addCollider({ shape: 'cylinder', radius: 1, height: 0.2, position: [0, -0.1, 0] });
  const crate = addCrate(simulation, 2, 0.1005, 0.4);
  run(simulation, 2, (time) => table.moveTo([0, -0.1, 0], [0, Math.sin(time / 2), 0, Math.cos(time / 2)]));
  expect(crate.angularVelocity.y).toBeCloseTo(1, 1);
  expect(Math.hypot(crate.position.x, crate.position.z)).toBeCloseTo(Math.hypot(0.4, 0.2), 1);
});

test('a deformed mesh with a mass replays bit for bit in another simulation', () => {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: line({ from: [0, 2, 0], to: [0, 1, 0], points: 8 }), pins: [0] });
  const weight = simulation.addCollider({ ...SHAPES.mesh, mass: 2, position: [0.4, 1, 0] });
  simulation.addCollider({ shape: 'plane', position: [0, 0.4, 0] });
  simulation.attach({ a: { to: rope, point: [0, 1, 0] }, b: { to: weight, point: [0.1, 1, 0] } });
  simulation.step();
  weight.moveVerticesTo(Array.from(SHAPES.mesh.mesh.positions, (x, i) => (i % 3 === 1 ? 1.3 * x : x)));
  run(simulation, 0.1);
  const other = createSimulation();
  other.restore(simulation.snapshot());
  for (const each of [simulation, other]) run(each, 1);
  expect(other.colliders.map(({ settings }) => settings)).toEqual(
    simulation.colliders.map(({ settings }) => settings),
  );
});
