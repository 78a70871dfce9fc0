import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGroundVertexData } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { kit, scaleOf, setParent, stage, vectors, worldMatrix } from './stage.js';

export const isCollar = ({ y }: { y: number }) => y > 1.49;

/** A spine of eight bones under a root like a glTF file's, and sheets that hang 0.2 m behind it. */
export function character(mirror = -1) {
  const set = stage();
  const root = set.group('root');
  const { bones, skin } = set.spine(root, Array(8).fill(0.2));
  scaleOf(root).set(mirror, 1, 1);

  /** `paint` gives a vertex's colour. */
  function sheet(skinned = true, facing = 1, paint?: (point: Vector3) => number[]) {
    const data = CreateGroundVertexData({ width: 0.6, height: 1, subdivisions: 6 });
    data.transform(Matrix.RotationX((facing * Math.PI) / 2).multiply(Matrix.Translation(0, 1, -0.2)));
    const [points, count] = [vectors(data.positions!), kit.INFLUENCES];
    if (paint) data.colors = points.flatMap(paint);
    const weights = points.map(({ y }) =>
      Array.from({ length: count }, (_, i) => 1 / count + 0.02 * (i - (count - 1) / 2) * y),
    );
    const mesh = skinned ? skin(data, weights, 'cape') : set.meshOf(data, 'cape');
    setParent(mesh, root);
    return mesh;
  }

  function pose(time: number) {
    root.position.z = 8 * time;
    root.rotation.y = 9 * time;
    bones.forEach((bone, i) => kit.turnBone(bone, 0.1 * Math.sin(5 * time), 0.02 * i * time));
  }

  /** Where the renderer itself skins a mesh. */
  function skinned(mesh: any) {
    return vectors(kit.skinnedPositions(mesh)).map((point) =>
      Vector3.TransformCoordinates(point, worldMatrix(mesh)),
    );
  }
  return { ...set, root, bones, sheet, pose, skinned };
}
