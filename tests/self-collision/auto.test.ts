import { expect, test } from 'vitest';
import { createSimulation, grid } from '../../src/index.js';
import type { Body, Simulation } from '../../src/index.js';
import { steps, weightless } from '../support/sheets.js';
import { points } from './measure.js';
import { cube, withFloor } from './scenes.js';

/** A strip of 21 by 5 points, 2 cm apart. */
const strip = grid({ u: [0.4, 0, 0], v: [0, 0, 0.08], points: [21, 5] });
const LIMP = { flexuralRigidity: 0, bending: 0 };

/** Folds the strip so that its ends are 1 cm apart, and returns whether contact then parts them, as it must to 2.4 cm. */
function collidesWithItself(simulation: Simulation, body: Body): boolean {
  body.setPositions(
    points(strip.positions).flatMap(([x, , z]) =>
      x < 0.21 ? [x, 0, z] : [0.4 - x + 0.02 - Math.sqrt(0.02 ** 2 - 0.01 ** 2), 0.01, z],
    ),
  );
  steps(simulation, 2);
  const at = points(body.positions());
  return at[2 * 21 + 17][1] - at[2 * 21 + 3][1] > 0.017;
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
