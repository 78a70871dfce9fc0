/** Makes cloth a garment: gives its body a skinned pose to follow, and updates that from a skeleton each frame. */
import { withoutTranslation, type Mat4 } from '../../../components/math/matrix.js';
import { sequence, transformPoints } from '../../../components/math/points.js';
import { dot, minus, plus, times, tripleAt, unit, type Triple } from '../../../components/math/vector.js';
import { blendOf, poseSkin, skinAnchorOf } from '../../body-source.js';
import { readLimit } from '../../definitions/skin.js';
import type { Body, PerVertex } from '../../types/body.js';
import type { Anchor } from '../../types/collider.js';
import { fields, isList, number, oneOf, parse } from '../../validate.js';
import type { NodeSync } from '../bindings.js';
import { meshError, type Named } from '../checks.js';
import type { Frame } from '../frame.js';
import type { MeshData } from '../layout/types.js';
import { override } from '../override.js';
import type { GarmentLimits } from '../types.js';
import { Skinner, type SkeletonPose } from './skinner.js';
import { transferWeights, type Donor, type Hierarchy } from './transfer.js';
import { commonAncestor, heaviestJoints, type SkinWeights } from './weights.js';

/** A garment's mesh and limits, read before its body exists. */
export interface Garment {
  mesh: Named;
  meshData: MeshData;
  maxDistance: Float32Array | undefined;
  backstop: Float32Array | undefined;
  /** The vertices and their authored normals, in the world. */
  points: Float64Array;
  front: Float32Array | undefined;
}

/** A renderer's skeleton, as a garment needs it. Where a bone is undefined, the skeleton's node takes its place. */
export interface SkeletonSource<Bone> extends Hierarchy<Bone> {
  /** The garment's own weights, or the meshes that lend it theirs. */
  weights: SkinWeights | Donor[];
  /** In the world. */
  positionOf(bone: Bone | undefined): Triple;
  pose(root: Bone | undefined, frame?: Frame): SkeletonPose;
  /** Adds an anchor that follows the bone. */
  addAnchor(root: Bone | undefined): Anchor;
}

const painted = fields({ channel: oneOf('r', 'g', 'b', 'a'), scale: number(0) });

/** A limit for each vertex. A function sees the mesh's own space, as pins do. */
function limitsOf(
  mesh: Named,
  { attributes }: MeshData,
  given: unknown,
  call: string,
  field: string,
): Float32Array | undefined {
  const vertices = attributes.get('position')!.data;
  const each = sequence(vertices.length / 3);
  let limit = given;
  if (typeof given === 'object' && given !== null && !isList(given)) {
    const { channel, scale } = parse(painted, given, call, field);
    const [colors, part] = [attributes.get('color'), 'rgba'.indexOf(channel)];
    if (!colors || part >= colors.size)
      throw meshError(
        call,
        mesh,
        `has no vertex colours with a channel "${channel}", which ${field} asks for`,
      );
    limit = Array.from(each, (vertex) => scale * colors.data[colors.size * vertex + part]);
  }
  return readLimit(limit, { vertices, particleOfVertex: each, vertexOfParticle: each }, call, field);
}

export function readGarment(mesh: Named, meshData: MeshData, world: Mat4, limits: GarmentLimits): Garment {
  const { positions, normals } = meshData;
  return {
    mesh,
    meshData,
    maxDistance: limitsOf(mesh, meshData, limits.maxDistance, 'addCloth', 'maxDistance'),
    backstop: limitsOf(mesh, meshData, limits.backstop, 'addCloth', 'backstop'),
    points: transformPoints(positions, world, new Float64Array(positions.length)),
    front: normals && transformPoints(normals, withoutTranslation(world), new Float32Array(positions.length)),
  };
}

/** Each vertex's world normal. Each piece of cloth is made to face away from its bones; its authored normals break a tie. */
function outwardNormals<Bone>(
  body: Body,
  { points, front }: Garment,
  skeleton: SkeletonSource<Bone>,
  bones: (Bone | undefined)[],
): Float32Array {
  const joints = new Map([...new Set(bones)].map((bone) => [bone, skeleton.positionOf(bone)]));
  const normals = body.drawnNormals();
  for (const piece of body.pieces()) {
    let outwards = 0;
    for (const particle of piece) {
      const vertex = body.vertexOf(particle);
      let away = minus(tripleAt(points, 3 * vertex), joints.get(bones[vertex])!);
      if (front) away = plus(away, times(unit(tripleAt(front, 3 * vertex)), 1e-3));
      outwards += dot(away, tripleAt(normals, 3 * particle));
    }
    if (outwards < 0)
      for (const particle of piece) for (let k = 0; k < 3; k++) normals[3 * particle + k] *= -1;
  }
  return new Float32Array(points.length).map(
    (_, i) => normals[3 * body.particleOf(Math.floor(i / 3)) + (i % 3)],
  );
}

/** The garment's root: the common ancestor of the bones that move its most tightly held vertices. */
function rootBoneOf<Bone>(
  body: Body,
  { maxDistance }: Garment,
  skeleton: SkeletonSource<Bone>,
  bones: (Bone | undefined)[],
): Bone | undefined {
  const pins = new Set(body.pinned());
  const slack = bones.map((_, vertex) =>
    pins.has(body.particleOf(vertex)) ? 0 : (maxDistance?.[vertex] ?? 1),
  );
  const least = slack.reduce((a, b) => Math.min(a, b));
  return commonAncestor(
    bones.filter((_, vertex) => slack[vertex] === least),
    skeleton.parentOf,
  );
}

export function attachGarment<Bone>(body: Body, garment: Garment, skeleton: SkeletonSource<Bone>): NodeSync {
  const { mesh, meshData, maxDistance, backstop, points } = garment;
  const given = skeleton.weights;
  const weights = Array.isArray(given) ? transferWeights(body, points, given, skeleton) : given;
  const bones = heaviestJoints(weights).map((joint) => (joint < 0 ? undefined : skeleton.boneOf(joint)));
  const root = rootBoneOf(body, garment, skeleton, bones);
  const normals = outwardNormals(body, garment, skeleton, bones);
  const skinner = new Skinner(weights, skeleton.pose(root), points, normals);
  /** Only a backstop needs the skin's normals. */
  let hasBackstop = backstop !== undefined;
  const anchor = skeleton.addAnchor(root);
  body.setSkin({ anchor, maxDistance, backstop });

  const setSkin = body.setSkin.bind(body);
  const restate = (limit: PerVertex | undefined, field: string): PerVertex | undefined =>
    typeof limit === 'function' ? limitsOf(mesh, meshData, limit, 'body.setSkin', field) : limit;
  override(body, 'setSkin', (def) => {
    if (typeof def !== 'object' || def === null || isList(def)) return setSkin(def);
    setSkin({
      ...def,
      anchor: def.anchor ?? (body.alive ? skinAnchorOf(body) : undefined) ?? anchor,
      maxDistance: restate(def.maxDistance, 'maxDistance'),
      backstop: restate(def.backstop, 'backstop'),
    });
    hasBackstop ||= def.backstop !== undefined;
  });
  const drive = (frame?: Frame): void => {
    if (skinAnchorOf(body) !== anchor) return;
    const withNormals = !frame || (hasBackstop && blendOf(body) > 0);
    if (skinner.pose(skeleton.pose(root, frame), withNormals))
      poseSkin(body, skinner.positions, withNormals ? skinner.normals : undefined);
  };
  drive();
  return { drive, release: () => anchor.remove() };
}
