/** The shapes of colliders, as three.js's geometry. */
import {
  BoxGeometry,
  BufferGeometry,
  LatheGeometry,
  Vector2,
  CylinderGeometry,
  Float32BufferAttribute,
  PlaneGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
  type Mesh,
} from 'three';
import { PLANE_SIDE, readVector, tetrahedronSurface } from '../render/collider-view.js';
import type { ColliderDef } from '../types/collider.js';
import type { SurfaceMesh } from '../types/geometry.js';

function faceted({ positions, indices }: SurfaceMesh): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(Array.from(positions), 3))
    .setIndex(Array.from(indices))
    .toNonIndexed();
  geometry.computeVertexNormals();
  return geometry;
}

/** A plane that is laid flat orders its points, and cuts its cells, as a height field does. */
function ground({ heights, points, size }: ColliderDef & { shape: 'heightfield' }): BufferGeometry {
  const geometry = new PlaneGeometry(size[0], size[1], points[0] - 1, points[1] - 1).rotateX(-Math.PI / 2);
  for (let i = 0; i < heights.length; i++) geometry.attributes.position.setY(i, heights[i]);
  geometry.computeVertexNormals();
  return geometry;
}

/** The hull of two spheres. Its side leaves each at the latitude where it is tangent to both. */
function capsule(radius: number, topRadius: number, height: number): BufferGeometry {
  const [bottom, top] = [radius - height / 2, height / 2 - topRadius];
  const latitude = Math.asin(Math.max(-1, Math.min(1, (radius - topRadius) / (top - bottom) || 0)));
  const arc = (y: number, size: number, from: number, to: number): Vector2[] =>
    Array.from({ length: 13 }, (_, i) => {
      const angle = from + ((to - from) * i) / 12;
      return new Vector2(size * Math.cos(angle), y + size * Math.sin(angle));
    });
  return new LatheGeometry(
    [...arc(bottom, radius, -Math.PI / 2, latitude), ...arc(top, topRadius, latitude, Math.PI / 2)],
    32,
  );
}

function geometryOf(def: ColliderDef): BufferGeometry {
  switch (def.shape) {
    case 'sphere':
      return new SphereGeometry(def.radius, 48, 24);
    case 'cylinder':
      return new CylinderGeometry(def.radius, def.radius, def.height, 48);
    case 'capsule':
      return capsule(def.radius, def.topRadius ?? def.radius, def.height);
    case 'box':
      return new BoxGeometry(...readVector(def.size));
    case 'plane': {
      const normal = new Vector3(...readVector(def.normal ?? [0, 1, 0])).normalize();
      const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 0, 1), normal);
      return new PlaneGeometry(PLANE_SIDE, PLANE_SIDE).applyQuaternion(turn);
    }
    case 'tetrahedron':
      return faceted(tetrahedronSurface(def.vertices));
    case 'mesh':
      return faceted(def.mesh);
    case 'heightfield':
      return ground(def);
  }
}

export function setShape(mesh: Mesh, def: ColliderDef): void {
  mesh.geometry.dispose();
  mesh.geometry = geometryOf(def);
}
