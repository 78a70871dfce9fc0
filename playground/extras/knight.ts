/** A knight, modelled and rigged in code. He stands on y = 0 and faces +z. */
import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateSphereVertexData } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Triple } from '../../scenes/types.js';

export const SIDES = [-1, 1] as const;
const [STEEL, MAIL, GOLD, LEATHER, DARK, RED] = [
  '#c3cedb',
  '#4a5568',
  '#f0b429',
  '#6b4226',
  '#141820',
  '#c8202f',
];

export interface Knight {
  mesh: Mesh;
  hips: Bone;
  chest: Bone;
  head: Bone;
  /** In the order of `SIDES`, each from the trunk outwards. */
  arms: Bone[][];
  legs: Bone[][];
}

/** The bones that move a vertex, up to four, and by how much. */
export type Influences = [bone: Bone, weight: number][];

function setWeights(data: VertexData, influencesOf: (vertex: number) => Influences): VertexData {
  const count = data.positions!.length / 3;
  const [joints, weights] = [new Float32Array(4 * count), new Float32Array(4 * count)];
  for (let vertex = 0; vertex < count; vertex++) {
    influencesOf(vertex).forEach(([bone, weight], k) => {
      joints[4 * vertex + k] = bone.getIndex();
      weights[4 * vertex + k] = weight;
    });
  }
  return Object.assign(data, { matricesIndices: joints, matricesWeights: weights });
}

/** A skinned sheet for the knight to wear. `shape` places the point at u and v, each from 0 to 1. */
export function createGarmentMesh(
  { mesh: wearer }: Knight,
  name: string,
  [across, down]: [number, number],
  shape: (u: number, v: number) => [Triple, Influences],
): Mesh {
  const uvs = Array.from({ length: (across + 1) * (down + 1) }, (_, i): [number, number] => [
    (i % (across + 1)) / across,
    Math.floor(i / (across + 1)) / down,
  ]);
  const points = uvs.map(([u, v]) => shape(u, v));
  const indices = uvs.flatMap(([u, v], i) => {
    const below = i + across + 1;
    return u < 1 && v < 1 ? [i, i + 1, below, i + 1, below + 1, below] : [];
  });
  const positions = points.flatMap(([point]) => point);
  const normals: number[] = [];
  VertexData.ComputeNormals(positions, indices, normals);
  const data = Object.assign(new VertexData(), { positions, normals, indices, uvs: uvs.flat() });
  const mesh = new Mesh(name, wearer.getScene(), wearer);
  setWeights(data, (vertex) => points[vertex][1]).applyToMesh(mesh);
  mesh.skeleton = wearer.skeleton;
  return mesh;
}

export function createKnight(scene: Scene): Knight {
  const skeleton = new Skeleton('knight', 'knight', scene);
  const parts: VertexData[] = [];
  const places = new Map<Bone | null, Triple>();

  function joint(name: string, parent: Bone | null, place: Triple): Bone {
    const offset = Vector3.FromArray(place).subtract(Vector3.FromArray(places.get(parent) ?? [0, 0, 0]));
    const bone = new Bone(name, skeleton, parent, Matrix.Translation(offset.x, offset.y, offset.z));
    places.set(bone, place);
    return bone;
  }

  /** An ellipsoid of these radii, whose upper half is lifted by `rise` and widened by `flare`: a tapered limb. */
  function part(
    bone: Bone,
    color: string,
    center: Triple,
    [x, y, z]: Triple,
    rise: number = 0,
    flare: number = 1,
  ): void {
    const data = CreateSphereVertexData({
      segments: 11,
      diameterX: 2 * x,
      diameterY: 2 * y,
      diameterZ: 2 * z,
    });
    const ball = Array.from(data.positions!);
    data.positions = ball.map((value, i) => {
      const upper = ball[i - (i % 3) + 1] > 0;
      return center[i % 3] + (upper ? value * flare + (i % 3 === 1 ? rise : 0) : value);
    });
    data.colors = Array.from({ length: ball.length / 3 }, () => Color4.FromHexString(color).asArray()).flat();
    parts.push(setWeights(data, () => [[bone, 1]]));
  }

  const hips = joint('hips', null, [0, 0.95, 0]);
  const chest = joint('chest', hips, [0, 1.08, 0]);
  const head = joint('head', chest, [0, 1.5, 0]);
  part(hips, MAIL, [0, 0.96, 0], [0.145, 0.11, 0.105]);
  part(hips, LEATHER, [0, 1.01, 0], [0.163, 0.02, 0.128], 0.04, 0.96);
  part(hips, GOLD, [0, 1.03, 0.122], [0.04, 0.036, 0.016]);
  part(chest, STEEL, [0, 1.11, 0], [0.135, 0.1, 0.1], 0.22, 1.42);
  part(chest, GOLD, [0, 1.32, 0.133], [0.05, 0.06, 0.018]);
  part(chest, RED, [0, 1.485, -0.005], [0.125, 0.04, 0.115]);
  part(head, STEEL, [0, 1.58, 0.01], [0.108, 0.08, 0.118], 0.07, 1.1);
  part(head, DARK, [0, 1.645, 0.06], [0.1, 0.026, 0.088]);
  part(head, GOLD, [0, 1.65, 0.02], [0.014, 0.115, 0.137]);
  part(head, RED, [0, 1.77, -0.05], [0.028, 0.075, 0.15]);

  const arms = SIDES.map((side) => {
    const x = 0.235 * side;
    const upper = joint('upper arm', chest, [x, 1.4, 0]);
    const lower = joint('forearm', upper, [x, 1.13, 0]);
    const hand = joint('hand', lower, [x, 0.89, 0]);
    part(chest, STEEL, [0.215 * side, 1.42, 0], [0.095, 0.075, 0.09]);
    part(chest, GOLD, [0.12 * side, 1.455, 0.075], [0.028, 0.028, 0.028]);
    part(upper, MAIL, [x, 1.14, 0], [0.046, 0.046, 0.046], 0.24, 1.25);
    part(lower, STEEL, [x, 0.92, 0], [0.038, 0.038, 0.038], 0.19, 1.4);
    part(hand, LEATHER, [x, 0.86, 0.005], [0.042, 0.058, 0.05]);
    return [upper, lower, hand];
  });
  const legs = SIDES.map((side) => {
    const x = 0.085 * side;
    const thigh = joint('thigh', hips, [x, 0.92, 0]);
    const shin = joint('shin', thigh, [x, 0.5, 0]);
    const foot = joint('foot', shin, [x, 0.09, 0]);
    part(thigh, MAIL, [x, 0.51, 0], [0.056, 0.056, 0.056], 0.38, 1.3);
    part(shin, STEEL, [x, 0.12, 0], [0.046, 0.046, 0.046], 0.32, 1.42);
    part(shin, GOLD, [x, 0.5, 0.03], [0.052, 0.055, 0.045]);
    part(foot, LEATHER, [x, 0.03, 0.05], [0.058, 0.03, 0.125], 0.035, 0.85);
    return [thigh, shin, foot];
  });

  const mesh = new Mesh('knight', scene);
  parts[0].merge(parts.slice(1), true).applyToMesh(mesh);
  mesh.skeleton = skeleton;
  return { mesh, hips, chest, head, arms, legs };
}
