/** Characters as loaders make them: joints that are nodes, and meshes that each list only their own. */
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinderVertexData } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { kit, setParent, stage, worldMatrix } from './stage.js';

export const tube = (radius: number, height: number, ...[x, y, z]: number[]) =>
  CreateCylinderVertexData({
    diameter: 2 * radius,
    height,
    tessellation: 12,
    subdivisions: 4,
    cap: 0,
  }).transform(Matrix.Translation(x, y, z));
export const ball = (radius: number, ...[x, y, z]: number[]) =>
  CreateSphereVertexData({ diameter: 2 * radius, segments: 10 }).transform(Matrix.Translation(x, y, z));

export const placeOf = (node: any) => worldMatrix(node).getTranslation();

/** Each joint is a child of the one before: the first at `first`, and the others a `step` on. */
export function strand(parent: any, first: number[], step: number[], count: number, name = 'hair'): any[] {
  return Array.from(
    { length: count },
    (_, i) => (parent = kit.joint(`${name}${i}`, parent, ...(i ? step : first))),
  );
}

export function figure(...given: Parameters<typeof stage>) {
  const set: any = stage(...given);
  const root = set.group('hero');
  const hips = kit.joint('Hips', root, 0, 1, 0);
  const head = kit.joint('Head', hips, 0, 0.6, 0);
  /** One mesh of shapes that stand in the world, each on its joint. */
  function flesh(name: string, ...shapes: [VertexData, any][]) {
    const joints = [...new Set(shapes.map(([, joint]) => joint))];
    const owners = shapes.flatMap(([{ positions }, joint]) =>
      Array(positions!.length / 3).fill(joints.indexOf(joint)),
    );
    const [first, ...others] = shapes.map(([shape]) => shape);
    const mesh = kit.bindTo(
      set.meshOf(others.length > 0 ? first.merge(others) : first, name),
      joints,
      owners,
    );
    setParent(mesh, root);
    return mesh as any;
  }
  return { ...set, root, hips, head, flesh };
}
