/** The shapes of colliders, as Babylon's vertex data. */
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBoxVertexData } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCapsuleVertexData } from '@babylonjs/core/Meshes/Builders/capsuleBuilder.js';
import { CreateCylinderVertexData } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateGroundVertexData } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { PLANE_SIDE, readVector, tetrahedronSurface } from '../render/collider-view.js';
import type { ColliderDef } from '../types/collider.js';
import type { SurfaceMesh, Vec3 } from '../types/geometry.js';

const read = (vector: Vec3): Vector3 => Vector3.FromArray(readVector(vector));

/** Flat faces, from triangles whose (b − a) × (c − a) points out. Babylon's front faces wind the other way. */
function faceted({ positions, indices }: SurfaceMesh): VertexData {
  const data = new VertexData();
  const corners = Array.from(indices).reverse();
  data.positions = corners.flatMap((vertex) => [0, 1, 2].map((axis) => positions[3 * vertex + axis]));
  data.indices = corners.map((_, i) => i);
  data.normals = [];
  VertexData.ComputeNormals(data.positions, data.indices, data.normals);
  return data;
}

/** Babylon's ground cuts its cells as a height field does, but counts its rows from the greatest z. */
function groundData({
  heights,
  points: [columns, rows],
  size,
}: ColliderDef & { shape: 'heightfield' }): VertexData {
  const data = CreateGroundVertexData({
    width: size[0],
    height: size[1],
    subdivisionsX: columns - 1,
    subdivisionsY: rows - 1,
  });
  for (let j = 0; j < rows; j++) {
    for (let i = 0; i < columns; i++)
      data.positions![3 * ((rows - 1 - j) * columns + i) + 1] = heights[j * columns + i];
  }
  VertexData.ComputeNormals(data.positions, data.indices, data.normals);
  return data;
}

function vertexDataOf(def: ColliderDef): VertexData {
  switch (def.shape) {
    case 'sphere':
      return CreateSphereVertexData({ diameter: 2 * def.radius, segments: 24 });
    case 'cylinder':
      return CreateCylinderVertexData({ diameter: 2 * def.radius, height: def.height, tessellation: 48 });
    case 'capsule':
      return CreateCapsuleVertexData({
        radius: def.radius,
        radiusTop: def.topRadius,
        height: def.height,
        tessellation: 32,
        capSubdivisions: 12,
      });
    case 'box': {
      const { x: width, y: height, z: depth } = read(def.size);
      return CreateBoxVertexData({ width, height, depth });
    }
    case 'plane': {
      const turn = Quaternion.FromUnitVectorsToRef(
        Vector3.Up(),
        read(def.normal ?? [0, 1, 0]).normalize(),
        new Quaternion(),
      );
      return CreateGroundVertexData({ size: PLANE_SIDE }).transform(turn.toRotationMatrix(new Matrix()));
    }
    case 'tetrahedron':
      return faceted(tetrahedronSurface(def.vertices));
    case 'mesh':
      return faceted(def.mesh);
    case 'heightfield':
      return groundData(def);
  }
}

export function setShape(mesh: Mesh, def: ColliderDef): void {
  if (mesh.isVerticesDataPresent('uv')) mesh.removeVerticesData('uv');
  vertexDataOf(def).applyToMesh(mesh);
}
