import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import type { Body, Simulation, SurfaceMesh } from '../../src/index.js';
import { steps, weightless } from '../support/sheets.js';
import { crossings, extent, fastest, points } from './measure.js';
import { cube, fallsAsleep, irregularSheet, sheet, withFloor, worst } from './scenes.js';

/** A strip of 21 by 5 points, 2 cm apart. */
const strip = grid({ u: [0.4, 0, 0], v: [0, 0, 0.08], points: [21, 5] });
const LIMP = { flexuralRigidity: 0, bending: 0 };

/** Folds the strip double, 4 cm apart, throws the halves at one another, and returns whether they stop short of crossing. */
function collidesWithItself(simulation: Simulation, body: Body): boolean {
  body.setPositions(
    points(strip.positions).flatMap(([x, , z]) => [
      Math.min(x, 0.4 - x, 0.18),
      x < 0.19 ? 0 : x < 0.21 ? 0.02 : 0.04,
      z,
    ]),
  );
  const { body: owners, velocity } = simulation.components.Particle;
  const first = owners.indexOf(body.entity, 1);
  for (let p = 0; p < body.particleCount; p++) velocity[4 * (first + p) + 1] = 0.03 * (10 - (p % 21));
  steps(simulation, 8);
  const at = points(body.positions());
  return at[2 * 21 + 19][1] - at[2 * 21 + 1][1] > 0.017;
}

test("the default is 'auto', which reads back as that and follows pinning and unpinning", () => {
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: strip, fabric: LIMP });
  expect(collidesWithItself(simulation, body)).toBe(true);
  body.pin([10]);
  expect(collidesWithItself(simulation, body)).toBe(false);
  body.unpin();
  expect(collidesWithItself(simulation, body)).toBe(true);
  expect(body.settings.selfCollision).toBe('auto');
  body.set({ selfCollision: false });
  expect(collidesWithItself(simulation, body)).toBe(false);
});

test('a pin on a collider with a mass counts as a pin, and so does a skin', () => {
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: strip, fabric: LIMP });
  body.pin(
    [10],
    simulation.addCollider({ shape: 'sphere', radius: 0.01, mass: 1, position: [0.2, 0, -0.1] }),
  );
  expect(collidesWithItself(simulation, body)).toBe(false);
  body.unpin();
  body.setSkin({ anchor: simulation.addAnchor() });
  expect(collidesWithItself(simulation, body)).toBe(false);
  body.setSkin(null);
  expect(collidesWithItself(simulation, body)).toBe(true);
});

test("for ropes and soft bodies 'auto' is false", () => {
  const [byDefault, off, on] = ([undefined, false, true] as const).map((selfCollision) => {
    const simulation = withFloor();
    const coil = Array.from({ length: 40 }, (_, i) => [
      0.1 * Math.cos(i / 2),
      0.05 + 0.004 * i,
      0.1 * Math.sin(i / 2),
    ]);
    const rope = simulation.addRope({ mesh: { positions: coil.flat() }, selfCollision });
    const jelly = simulation.addSoftBody({ mesh: cube(4, 0.3), position: [2, 0.2, 0], selfCollision });
    jelly.setPositions(points(jelly.positions()).flatMap(([x, y, z]) => [x, 0.1 + y / 10, z]));
    steps(simulation, 40);
    return [rope.positions(), jelly.positions()];
  });
  for (const k of [0, 1]) {
    expect(byDefault[k]).toEqual(off[k]);
    expect(byDefault[k]).not.toEqual(on[k]);
  }
});

test("a snapshot keeps 'auto', and an unknown mode is refused", () => {
  const simulation = weightless();
  const body = simulation.addCloth({ mesh: strip, fabric: LIMP, pins: [10] });
  expect(() => body.set({ selfCollision: 'Auto' as never })).toThrow(/selfCollision.*auto/);
  const copy = createSimulation();
  copy.restore(simulation.snapshot());
  const [restored] = copy.bodies;
  expect(restored.settings.selfCollision).toBe('auto');
  restored.unpin();
  expect(collidesWithItself(copy, restored)).toBe(true);
});

/** A sheet that has fallen through itself, since it was dropped with no self-collision. */
function tangledHeap(mesh: SurfaceMesh, tilt: number) {
  const simulation = withFloor();
  const body = simulation.addCloth({
    mesh,
    position: [0, 0.75, 0],
    rotation: [tilt, 0.3, 0.6, 1],
    selfCollision: false,
  });
  steps(simulation, 120);
  expect(crossings(body)).toBeGreaterThan(100);
  return { simulation, body };
}

/** It rises by less than a cell, and falls asleep. */
function expectCalm(simulation: Simulation, body: Body): void {
  const top = extent(body, 1)[1];
  expect(worst(simulation, 60, () => extent(body, 1)[1])).toBeLessThan(top + 0.037);
  expect(fastest(body)).toBeLessThan(0.2);
  expect(fallsAsleep(simulation, body, 10)).toBe(true);
}

test.each([
  ['a grid', sheet(20, 0.7), 0.55],
  ['a grid, on edge', sheet(20, 0.7), 0.8],
  ['an irregular mesh', irregularSheet(20, 0.7), 0.9],
])('cloth that is unpinned while it lies through itself stays calm: %s', (_, mesh, tilt) => {
  const { simulation, body } = tangledHeap(mesh, tilt);
  body.pin([0]);
  body.set({ selfCollision: 'auto' });
  steps(simulation, 1);
  body.unpin();
  expectCalm(simulation, body);
});

test('so does cloth that is placed through itself', () => {
  const simulation = withFloor();
  const body = simulation.addCloth({ mesh: sheet(20, 0.7) });
  body.setPositions(tangledHeap(sheet(20, 0.7), 0.8).body.positions());
  expectCalm(simulation, body);
});

test('the rest of a tangled sheet collides with itself as it falls, and it replays from a snapshot', () => {
  const [auto, off] = (['auto', false] as const).map((selfCollision) => {
    const simulation = withFloor();
    const body = simulation.addCloth({ mesh: sheet(20, 0.8, 1.5), pins: [0], selfCollision });
    steps(simulation, 120);
    expect(crossings(body)).toBeGreaterThan(0);
    body.unpin();
    steps(simulation, 2);
    const copy = createSimulation();
    copy.restore(simulation.snapshot());
    for (const one of [simulation, copy]) steps(one, 90);
    expect(copy.bodies[0].positions()).toEqual(body.positions());
    return crossings(body);
  });
  expect(auto).toBeLessThan(off / 3);
});
