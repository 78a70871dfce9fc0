/** Dragging, with pointers that look straight along z. tests/browser has real ones. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { expect, test } from 'vitest';
import { tetrahedron } from '../../scenes/meshes.js';
import { vectorOf } from '../colliders/shapes.js';
import { box, grid, line } from '../../src/index.js';
import { pointerIn, stage, vectors, WEIGHTLESS, worldVertices } from './stage.js';

function withPointer() {
  const set = stage(WEIGHTLESS);
  return { ...set, ...pointerIn(set.scene) };
}

function withCurtain() {
  const set = withPointer();
  const mesh = set.sheet(10);
  mesh.rotation.x = -Math.PI / 2;
  const body = set.billow.addCloth(mesh);
  return { ...set, mesh, body, undo: set.makeDraggable(mesh) };
}

test.each(['followed', 'shown'])(
  'a flick between two frames moves a %s collider, drawn where cloth sees it',
  (how) => {
    const { meshOf, billow, simulation, makeDraggable, frames, down, move, up } = withPointer();
    const own = how === 'followed' ? meshOf(CreateSphereVertexData({ diameter: 0.4 })) : undefined;
    const collider = own
      ? billow.addCollider(own, { shape: 'sphere' })
      : simulation.addCollider({ shape: 'sphere', radius: 0.2 });
    const mesh = own ?? billow.show(collider);
    makeDraggable(mesh);
    expect([down(1, 1), up(1, 1)]).toEqual([false, false]);
    expect([down(0.1, 0.01), move(0.6, 0.01), up(1.1, 0.51)]).toEqual([true, true, true]);
    for (let frame = 0; frame < 10; frame++) {
      frames(1, 1 / 144);
      expect(Vector3.Distance(vectorOf(mesh.position), vectorOf(collider.drawnPosition))).toBeLessThan(1e-5);
    }
    expect(Vector3.Distance(vectorOf(mesh.position), new Vector3(1, 0.5, 0))).toBeLessThan(1e-5);
    expect(move(2, 2)).toBe(false);
  },
);

test('a collider with a mass is thrown', () => {
  const { billow, simulation, makeDraggable, frames, down, move, up } = withPointer();
  const collider = simulation.addCollider({ shape: 'sphere', radius: 0.2, mass: 1 });
  makeDraggable(billow.show(collider));
  down(0.01, 0.01);
  frames(10, 1 / 60, (frame) => move(0.01 + 0.05 * (frame + 1), 0.01));
  up(0.51, 0.01);
  frames(10);
  expect(collider.velocity.x).toBeCloseTo(3, 1);
});

test('while paused, cloth follows the pointer, and lies still afterwards', () => {
  const { billow, simulation, body, frames, down, move, up } = withCurtain();
  billow.paused = true;
  const start = body.drawnBounds().min.x;
  down(0.01, 0.02);
  frames(5, 1 / 60, (frame) => move(0.01 + 0.2 * (frame + 1), 0.02));
  up(1.01, 0.02);
  frames(1);
  expect([body.pinned().length, simulation.time]).toEqual([0, 0]);
  for (const paused of [true, false]) {
    billow.paused = paused;
    frames(10);
    expect(body.drawnBounds().min.x - start).toBeCloseTo(1, 2);
  }
});

test.each([0, 1])("while paused, a mesh's collider of %i kg follows the pointer, and stays", (mass) => {
  const { meshOf, billow, makeDraggable, frames, down, move, up } = withPointer();
  const mesh = meshOf(CreateSphereVertexData({ diameter: 0.4 }));
  const collider = billow.addCollider(mesh, { shape: 'sphere', mass });
  makeDraggable(mesh);
  billow.paused = true;
  down(0.01, 0.01);
  move(1.01, 0.01);
  up(1.01, 0.01);
  for (const paused of [true, false]) {
    billow.paused = paused;
    frames(5);
    for (const { x } of [mesh.position, collider.position]) expect(x).toBeCloseTo(1, 4);
  }
});

test.each([
  [60, false],
  [15, false],
  [144, false],
  [60, true],
])('at %i frames a second, and with paused %s, a dragged weight stays on its chain', (rate, paused) => {
  const { billow, simulation, makeDraggable, frames, down, move } = withPointer();
  const mesh = line({ from: [0, 1, 0], to: [0, 0, 0], points: 9 });
  const chain = simulation.addRope({ mesh, cord: 'chain', pins: [0] });
  const weight = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 2, position: [0, -0.1, 0] });
  simulation.attach({ a: { to: chain, point: [0, 0, 0] }, b: { to: weight, point: [0, 0, 0] } });
  makeDraggable(billow.show(weight));
  billow.paused = paused;
  down(0.01, -0.09);
  frames(rate, 1 / rate, (frame) => {
    move(0.01 + Math.min(3, (6 * frame) / rate), -0.09);
    expect(Math.hypot(weight.position.x, weight.position.y - 1)).toBeLessThan(1.2);
  });
  expect(weight.position.x).toBeGreaterThan(0.9);
});

/** A sheet that can tear hangs across the x axis, and a collider without a mass is dragged from x = −1 to 1 at this height. */
function dragThroughSheet(how: 'followed' | 'shown', height: number, speed: number, rate: number) {
  const set = stage();
  const { meshOf, billow, simulation, frames } = set;
  const { down, move, up } = pointerIn(set.scene);
  const sheet = simulation.addCloth({
    mesh: grid({ origin: [0, 0, -0.5], u: [0, 0, 1], v: [0, -1, 0], points: [28, 28] }),
    pins: ({ y }) => y === 0,
    tearing: true,
  });
  const own = how === 'followed' ? meshOf(CreateBoxVertexData({ size: 0.3 })) : undefined;
  own?.position.set(-1, height, 0);
  const collider = own
    ? billow.addCollider(own, { shape: 'box' })
    : simulation.addCollider({ shape: 'tetrahedron', vertices: tetrahedron(0.3), position: [-1, height, 0] });
  set.makeDraggable(own ?? billow.show(collider));
  frames(2);
  const { gravityScale } = collider.settings;
  const seen = { touches: 0, tears: 0 };
  simulation.on('tear', () => seen.tears++);
  expect(down(-0.99, height + 0.01)).toBe(true);
  frames(Math.round(rate * (2 / speed + 1)), 1 / rate, (frame) => {
    move(Math.min(2, (speed * (frame + 1)) / rate) - 0.99, height + 0.01);
    seen.touches += Number(collider.impulse.x !== 0);
    expect(collider.settings).toMatchObject({ mass: 0, gravityScale });
  });
  up(1.01, height + 0.01);
  frames(5);
  const left = vectorOf(collider.position);
  frames(10);
  expect(Vector3.Distance(left, vectorOf(collider.position))).toBeLessThan(1e-6);
  expect(seen.touches).toBeGreaterThan(2);
  expect([seen.tears, sheet.pieces().length]).toEqual([0, 1]);
  return left;
}

test.each([
  ['shown', 10, 60],
  ['shown', 60, 144],
  ['followed', 20, 30],
] as const)(
  'a %s collider without a mass slides off a sheet at %i m/s and %i frames a second',
  (how, speed, rate) => {
    const left = dragThroughSheet(how, -0.6, speed, rate);
    expect(Vector3.Distance(left, new Vector3(1, -0.6, 0))).toBeLessThan(0.01);
  },
);

test.each(['shown', 'followed'] as const)(
  'a %s collider without a mass cannot rip a sheet off its pins',
  (how) => {
    dragThroughSheet(how, -0.05, 3, 60);
  },
);

test('a dragged collider without a mass stays out of a height field', () => {
  const { billow, simulation, makeDraggable, frames, down, move } = withPointer();
  // It rises at 45° from x = 0.
  simulation.addCollider({
    shape: 'heightfield',
    heights: [0, 0, 2, 0, 0, 2],
    points: [3, 2],
    size: [4, 20],
  });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.2, position: [-1, 0.5, 0] });
  makeDraggable(billow.show(ball));
  down(-0.99, 0.51);
  move(1.01, 0.51);
  frames(2);
  expect(ball.position.y).toBeCloseTo(1 + 0.2 * Math.SQRT2, 2);
});

test('a grabbed solid is squashed against the floor, by half at most', () => {
  const { billow, simulation, makeDraggable, frames, down, move } = withPointer();
  simulation.addCollider({ shape: 'plane', position: [0, -1, 0] });
  const body = simulation.addSoftBody({ mesh: box({ size: [0.4, 0.4, 0.4], points: [4, 4, 4] }) });
  makeDraggable(billow.show(body));
  down(0.01, 0.19);
  const top = (held: number[]) => Math.max(...held.map((particle) => body.positions()[3 * particle + 1]));
  frames(90, 1 / 60, (frame) => move(0.01, 0.19 - 0.03 * frame));
  expect(body.drawnBounds().min.y).toBeCloseTo(-1, 1);
  expect(top(Array.from(body.pinned()))).toBeCloseTo(-0.8, 2);
});

test('a grab carries a patch, leaves the pins as they were, and lets go', () => {
  const { mesh, body, frames, down, move, up } = withCurtain();
  body.pin([0, 1]);
  const rest = worldVertices(mesh);
  down(-0.41, 0.39);
  expect(body.pinned().length).toBeGreaterThan(4);
  move(-0.36, 0.39);
  frames(3);
  const now = worldVertices(mesh);
  expect(now[12].x - rest[12].x).toBeCloseTo(0.05, 4);
  expect(Vector3.Distance(now[1], rest[1])).toBeLessThan(1e-6);
  up(-0.36, 0.39);
  frames(2);
  expect(Array.from(body.pinned())).toEqual([0, 1]);
});

test('cloth that is released while moving keeps its speed', () => {
  const { body, frames, down, move, up } = withCurtain();
  down(0.01, 0.02);
  frames(10, 1 / 60, (frame) => move(0.01 + 0.05 * (frame + 1), 0.02));
  up(0.51, 0.02);
  frames(5);
  const speeds = vectors(body.velocities()).map((velocity) => velocity.x);
  expect(speeds.reduce((sum, speed) => sum + speed) / speeds.length).toBeGreaterThan(2);
});

test('two fingers hold two patches, and the undo frees both', () => {
  const { body, undo, down } = withCurtain();
  down(-0.31, 0.02, 1);
  const one = body.pinned().length;
  down(0.31, 0.02, 2);
  expect(body.pinned().length).toBeGreaterThan(one);
  undo();
  expect(body.pinned()).toHaveLength(0);
  expect(down(0.01, 0.02)).toBe(false);
});

test('a pointer picks a rope up by its tube', () => {
  const { billow, makeDraggable, frames, down, move } = withPointer();
  const rope = billow.addRope({ mesh: line({ from: [0, 0, 0], to: [1, 0, 0], points: 11 }) });
  makeDraggable(billow.show(rope));
  frames(1);
  expect([down(0.51, 0.001), move(0.51, 0.101)]).toEqual([true, true]);
  frames(3);
  expect(rope.positions()[3 * 5 + 1]).toBeCloseTo(0.1, 3);
});
