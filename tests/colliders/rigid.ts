/** Shapes and measures that the tests of contact between colliders share. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Collider, ColliderShape, Quat, Simulation, SurfaceMesh } from '../../src/index.js';
import { turnOf, vectorOf } from './shapes.js';
import type { Triple } from './shapes.js';

/** Quarter turns that lay a capsule or a cylinder along x, and along z. */
export const ALONG_X: Quat = [0, 0, 1, 1];
export const ALONG_Z: Quat = [1, 0, 0, 1];

export function blockMesh(size: Triple): SurfaceMesh {
  return {
    positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((k) =>
      size.map((side, axis) => ((k >> axis) & 1 ? side : -side) / 2),
    ),
    // prettier-ignore
    indices: [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5],
  };
}

/** Each has a flat base 0.1 m below its position, and about 0.5 m wide. */
export const SLABS = {
  box: { shape: 'box', size: [0.5, 0.2, 0.5] },
  cylinder: { shape: 'cylinder', radius: 0.25, height: 0.2 },
  mesh: { shape: 'mesh', mesh: blockMesh([0.5, 0.2, 0.5]) },
  tetrahedron: {
    shape: 'tetrahedron',
    // prettier-ignore
    vertices: [[0, 0.3, 0], [0.4, -0.1, 0], [-0.2, -0.1, 0.35], [-0.2, -0.1, -0.35]],
  },
} satisfies Record<string, ColliderShape>;

export function addCrate(simulation: Simulation, mass: number, y: number, x = 0): Collider {
  return simulation.addCollider({ ...SLABS.box, mass, position: [x, y, x / 2] });
}

export const speedOf = (collider: Collider) => vectorOf(collider.velocity).length();

/** A solid box's angular momentum about its centre, for each kg. */
export function spinOfBox(box: Collider, [x, y, z]: Triple): Vector3 {
  const moments = new Vector3(y * y + z * z, z * z + x * x, x * x + y * y).scale(1 / 12);
  const own = vectorOf(box.angularVelocity).applyRotationQuaternion(turnOf(box).conjugate());
  return own.multiply(moments).applyRotationQuaternion(turnOf(box));
}

/** A solid box's kinetic energy, for each kg. */
export function energyOfBox(box: Collider, size: Triple): number {
  return (speedOf(box) ** 2 + spinOfBox(box, size).dot(vectorOf(box.angularVelocity))) / 2;
}
