/** The contact kernel against the same rule in plain doubles: out along the gradient, with Coulomb friction. */
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSimulation } from '../../src/index.js';
import type { ColliderShape } from '../../src/index.js';
import { pointsOf } from './scenes.js';
import { distanceTo, SHAPES, vectorOf } from './shapes.js';

const THICKNESS = 0.02;
const FRICTION = Math.sqrt(0.2 * 0.8);
const part = fc.integer({ min: -1000, max: 1000 }).map((n) => (n + 0.5) / 1000);
const direction = fc.tuple(part, part, part).map((xyz) => Vector3.FromArray(xyz).normalize());
const shapes: Record<string, ColliderShape> = { ...SHAPES, plane: { shape: 'plane', normal: [0.6, 0.8, 0] } };

function gradient(distance: (p: Vector3) => number, p: Vector3) {
  const axes = [Vector3.Right(), Vector3.Up(), Vector3.Forward()].map((axis) => axis.scale(1e-7));
  return Vector3.FromArray(
    axes.map((step) => distance(p.add(step)) - distance(p.subtract(step))),
  ).normalize();
}

function respond(distance: (p: Vector3) => number, from: Vector3, move: Vector3) {
  const to = from.add(move);
  const normal = gradient(distance, to);
  const depth = Math.max(0, THICKNESS - distance(to));
  const slide = move.subtract(normal.scale(move.dot(normal)));
  const stop = Math.max(0, Math.min(depth, -move.dot(normal)));
  return to.add(normal.scale(depth)).subtract(slide.scale(Math.min(1, (FRICTION * stop) / slide.length())));
}

test.each(Object.keys(shapes))('a particle meets a turned %s as the scalar rule says', (name) => {
  const simulation = createSimulation({ gravity: [0, 0, 0], airDensity: 0, substeps: 1 });
  const rotation = Quaternion.RotationYawPitchRoll(0.4, 1.1, -0.7).asArray();
  const collider = simulation.addCollider({
    ...shapes[name],
    position: [0.3, -0.2, 0.1],
    rotation,
    friction: 0.2,
  });
  const distance = distanceTo(collider);
  let touched = 0;
  for (const [side, heading] of fc.sample(fc.tuple(direction, direction), { seed: 7, numRuns: 40 })) {
    const outside = vectorOf(collider.position).add(side.scale(0.6));
    const from = outside.add(gradient(distance, outside).scale(THICKNESS + 0.001 - distance(outside)));
    const move = heading.scale(0.008);
    // Three particles with no springs between them.
    const speck = simulation.addCloth({
      mesh: { positions: [0, 0, 0, 1e-3, 0, 0, 0, 1e-3, 0], indices: [0, 1, 2] },
      position: from.asArray(),
      velocity: move.scale(60).asArray(),
      fabric: {
        structural: 0,
        shear: 0,
        maxStretch: Infinity,
        damping: 0,
        thickness: THICKNESS,
        friction: 0.8,
      },
    });
    simulation.step();
    expect(Vector3.Distance(pointsOf(speck)[0], respond(distance, from, move))).toBeLessThan(1e-5);
    if (distance(from.add(move)) < THICKNESS) touched++;
    speck.remove();
  }
  expect(touched).toBeGreaterThan(8);
});
