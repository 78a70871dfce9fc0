/** Sheets, and measures of them, that the collider tests share. */
import { grid } from '../../src/index.js';
import type { Body, ClothDef, Collider, Simulation } from '../../src/index.js';
import { distanceTo, distanceToTriangle, trianglesOf, vectorOf, vectorsOf } from './shapes.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';

export const G = 9.81;

export function run(simulation: Simulation, seconds: number, afterTick?: (time: number) => void) {
  for (let tick = 1; tick <= Math.round(60 * seconds); tick++) {
    simulation.step();
    afterTick?.(tick / 60);
  }
}

/** A level square about the y axis. */
export function addSheet(
  simulation: Simulation,
  size: number,
  points: number,
  y: number,
  def: Partial<ClothDef> = {},
) {
  const mesh = grid({
    origin: [-size / 2, y, -size / 2],
    u: [size, 0, 0],
    v: [0, 0, size],
    points: [points, points],
  });
  return simulation.addCloth({ mesh, ...def });
}

/** A square of 1 m at y = 0, pinned on all edges. */
export function addNet(simulation: Simulation, points: number, def: Partial<ClothDef> = {}) {
  return addSheet(simulation, 1, points, 0, {
    pins: ({ x, z }) => Math.max(Math.abs(x), Math.abs(z)) > 0.499,
    ...def,
  });
}

/** An upright square of 1 m about the origin, across z, hung by its top edge. */
export function addCurtain(simulation: Simulation, points: number, def: Partial<ClothDef> = {}) {
  const mesh = grid({ origin: [-0.5, 0.5, 0], u: [1, 0, 0], v: [0, -1, 0], points: [points, points] });
  return simulation.addCloth({ mesh, pins: ({ y }) => y > 0.499, ...def });
}

export const pointsOf = (body: Body) => vectorsOf(body.positions());
export const surfaceOf = (body: Body) => trianglesOf(pointsOf(body), body.triangles());
export const fastest = (body: Body) => Math.max(...vectorsOf(body.velocities()).map((v) => v.length()));

export function meanOf(vectors: Vector3[]) {
  return vectors.reduce((sum, vector) => sum.add(vector)).scale(1 / vectors.length);
}

/** The least distance from a particle to the collider; negative inside it. */
export function gapOf(body: Body, collider: Collider) {
  return Math.min(...pointsOf(body).map(distanceTo(collider)));
}

/** The same for points spread over the triangles that are near it, about 1/12 of an edge apart. */
export function surfaceGapOf(body: Body, collider: Collider) {
  const distance = distanceTo(collider);
  let least = Infinity;
  for (const [a, b, c] of surfaceOf(body)) {
    const reach = Math.max(Vector3.Distance(a, b), Vector3.Distance(b, c), Vector3.Distance(c, a));
    if (distance(meanOf([a, b, c])) > (2 * reach) / 3) continue;
    for (let i = 0; i <= 12; i++) {
      for (let j = 0; i + j <= 12; j++)
        least = Math.min(
          least,
          distance(
            a
              .scale(i / 12)
              .add(b.scale(j / 12))
              .add(c.scale(1 - (i + j) / 12)),
          ),
        );
    }
  }
  return least;
}

/** The mean of |length / rest − 1| over the structural springs. */
export function strainOf(body: Body) {
  const points = pointsOf(body);
  const { ends, families, restLengths } = body.springs();
  const strains = [...restLengths]
    .map((rest, s) => Math.abs(Vector3.Distance(points[ends[2 * s]], points[ends[2 * s + 1]]) / rest - 1))
    .filter((_, s) => families[s] === 0);
  return strains.reduce((sum, strain) => sum + strain) / strains.length;
}

/** The mean force that a collider reports over some seconds, in N. */
export function meanForce(simulation: Simulation, collider: Collider, seconds: number) {
  const total = Vector3.Zero();
  run(simulation, seconds, () => total.addInPlace(vectorOf(collider.impulse)));
  return total.scale(1 / seconds);
}

/**
 * Drives a sphere along z, from 0.3 m before a curtain to 1.7 m behind it. Returns the nearest that its centre came
 * to a triangle after any substep, in radii. A substep is far shorter than a radius, so a pass would give almost 0.
 */
export function shoot(simulation: Simulation, body: Body, radius: number, speed: number, [x, y]: number[]) {
  const sphere = simulation.addCollider({ shape: 'sphere', radius, position: [x, y, -0.3] });
  const indices = body.triangles();
  const center = vectorOf(sphere.position);
  let nearest = radius;
  const watch = (_: Simulation, dt: number) => {
    center.z += speed * dt;
    const xyz = body.positions();
    const squared = (p: number) =>
      (xyz[3 * p] - x) ** 2 + (xyz[3 * p + 1] - y) ** 2 + (xyz[3 * p + 2] - center.z) ** 2;
    for (let at = 0; at < indices.length; at += 3) {
      if (squared(indices[at]) > (radius + 0.1) ** 2) continue;
      const corners = [0, 1, 2].map((k) => Vector3.FromArray(xyz, 3 * indices[at + k]));
      nearest = Math.min(nearest, distanceToTriangle(center, corners));
    }
  };
  const stop = simulation.addSystem({ name: 'watch', run: watch }, { after: 'selfCollide' });
  for (let z = -0.3; z < 1.7; simulation.step()) sphere.moveTo([x, y, (z += speed / 60)]);
  stop();
  sphere.remove();
  return nearest / radius;
}
