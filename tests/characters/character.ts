import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { stage, vectors } from '../babylon/stage.js';

export const isCollar = ({ y }: { y: number }) => y > 1.49;

/** A spine of eight bones under a root like a glTF file's, and sheets that hang 0.2 m behind it. */
export function character(mirror = -1) {
  const { scene, ...rest } = stage();
  // NullEngine reports room for no bones, and Babylon would warn of it.
  rest.engine.getCaps().maxVertexUniformVectors = 1024;
  const root = new TransformNode('root', scene);
  root.scaling.set(mirror, 1, 1);
  const skeleton = new Skeleton('spine', 'spine', scene);
  const bones: Bone[] = [];
  for (let i = 0; i < 8; i++)
    bones.push(new Bone(`${i}`, skeleton, bones.at(-1), Matrix.Translation(0, 0.2, 0)));

  function sheet(skinned = true, facing = 1) {
    const mesh = CreateGround('cape', { width: 0.6, height: 1, subdivisions: 6 }, scene);
    mesh.bakeTransformIntoVertices(
      Matrix.RotationX((facing * Math.PI) / 2).multiply(Matrix.Translation(0, 1, -0.2)),
    );
    mesh.parent = root;
    if (!skinned) return mesh;
    const points = vectors(mesh.getVerticesData('position')!);
    const weights = points.map(({ y }) => bones.map((_, i) => 1 / 8 + 0.02 * (i - 3.5) * y));
    ['', 'Extra'].forEach((suffix, half) => {
      mesh.setVerticesData(
        `matricesIndices${suffix}`,
        points.flatMap(() => [0, 1, 2, 3].map((k) => k + 4 * half)),
      );
      mesh.setVerticesData(
        `matricesWeights${suffix}`,
        weights.flatMap((all) => all.slice(4 * half, 4 * half + 4)),
      );
    });
    return Object.assign(mesh, { skeleton, numBoneInfluencers: 8 });
  }

  function pose(time: number) {
    root.position.z = 8 * time;
    root.rotation.y = 9 * time;
    bones.forEach((bone, i) => (bone.rotation = new Vector3(0.1 * Math.sin(5 * time), 0, 0.02 * i * time)));
  }

  /** Where Babylon itself skins a mesh. */
  function skinned(mesh: Mesh) {
    skeleton.prepare(true);
    const world = mesh.computeWorldMatrix(true);
    return vectors(mesh.getPositionData(true)!).map((point) => Vector3.TransformCoordinates(point, world));
  }
  return { ...rest, scene, root, bones, sheet, pose, skinned };
}
