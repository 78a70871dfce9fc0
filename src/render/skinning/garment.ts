/** Makes cloth or a soft body a garment: gives its body a skinned pose to follow, and updates that from a skeleton each frame. */
import { translationOf, withoutTranslation, type Mat4 } from '../../../components/math/matrix.js';
import { sequence, transformPoints } from '../../../components/math/points.js';
import { dot, minus, plus, times, tripleAt, unit } from '../../../components/math/vector.js';
import { has, Has } from '../../../components/tags.js';
import { skinAnchorOf } from '../../body-source.js';
import { readLimit } from '../../definitions/skin.js';
import type { Body, PerVertex } from '../../types/body.js';
import type { Anchor } from '../../types/collider.js';
import { isList } from '../../validate.js';
import type { NodeSync } from '../bindings.js';
import type { Named } from '../checks.js';
import type { Frame } from '../frame.js';
import { skinDeferrer } from '../lod/on-skin.js';
import { SkinBox } from '../lod/skin-box.js';
import { Lookup } from '../lookup.js';
import { override } from '../override.js';
import { readPainted, type Canvas } from '../painted.js';
import { evenScaleOf, poseOf, type Pose } from '../pose.js';
import { scaleFollower } from '../rescale.js';
import type { Resampler } from '../scales.js';
import type { GarmentLimits } from '../types.js';
import type { Rig } from './rig.js';
import type { Skeleton } from './skeleton.js';
import { Skinner } from './skinner.js';
import { transferWeights } from './transfer.js';
import { commonAncestor, heaviestJoints, keepFourJoints, weightsAt, type SkinWeights } from './weights.js';

/** A garment's mesh and limits, read before its body exists. */
export interface Garment {
  canvas: Canvas;
  /** For a soft body, whose vertices are those of its tetrahedra. */
  cage: Resampler | undefined;
  maxDistance: Float32Array | undefined;
  backstop: Float32Array | undefined;
  /** The vertices and their authored normals, in the world. */
  points: Float64Array;
  front: Float32Array | undefined;
}

/** What the renderer needs to skin a garment itself. */
export interface Worn {
  skeleton: Skeleton;
  root: Named | undefined;
  anchor: Anchor;
  /** Of each untorn particle, and the joints that they name. */
  weights: SkinWeights;
  joints: readonly number[];
  box: SkinBox;
}

/** A limit for each vertex. A function sees the mesh's own space, as pins do. */
function limitsOf(
  { canvas, cage }: Pick<Garment, 'canvas' | 'cage'>,
  given: unknown,
  call: string,
  field: string,
): Float32Array | undefined {
  const vertices = canvas.meshData.attributes.get('position')!.data;
  const each = sequence(vertices.length / 3);
  const limit = readPainted(canvas, given, call, field);
  if (cage) return cage.read(limit as PerVertex, call, field);
  return readLimit(limit, { vertices, particleOfVertex: each, vertexOfParticle: each }, call, field);
}

export function readGarment(
  canvas: Canvas,
  world: Mat4,
  limits: GarmentLimits,
  call: string,
  cage?: Resampler,
): Garment {
  const { positions, normals } = cage ? { positions: cage.nodes, normals: undefined } : canvas.meshData;
  return {
    canvas,
    cage,
    maxDistance: limitsOf({ canvas, cage }, limits.maxDistance, call, 'maxDistance'),
    backstop: limitsOf({ canvas, cage }, limits.backstop, call, 'backstop'),
    points: transformPoints(positions, world, new Float64Array(positions.length)),
    front: normals && transformPoints(normals, withoutTranslation(world), new Float32Array(positions.length)),
  };
}

/** Each particle's world normal. Each piece of cloth is made to face away from its bones; its authored normals break a tie. */
function outwardNormals(
  body: Body,
  { points, front }: Garment,
  skeleton: Skeleton,
  bones: (Named | undefined)[],
): Float32Array {
  const joints = new Map(
    [...new Set(bones)].map((bone) => [bone, translationOf(skeleton.worldMatrix(bone))]),
  );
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
  return normals;
}

/** The garment's root: the common ancestor of the bones that move its most tightly held vertices. */
function rootBoneOf(
  body: Body,
  { maxDistance }: Garment,
  skeleton: Skeleton,
  bones: (Named | undefined)[],
): Named | undefined {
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

/**
 * @param addAnchor Adds one that follows a bone, or with none the skeleton's node.
 * @param fades Whether the renderer is to skin it at times.
 */
export function attachGarment(
  body: Body,
  garment: Garment,
  { skeleton, weights: given }: Rig,
  addAnchor: (root: Named | undefined) => Anchor,
  fades: boolean,
): Worn & Required<Pick<NodeSync, 'drive' | 'checksum'>> {
  const { maxDistance, backstop, points } = garment;
  const weights = Array.isArray(given) ? transferWeights(body, points, given, skeleton) : given;
  if (fades && Array.isArray(given)) keepFourJoints(weights);
  const bones = heaviestJoints(weights).map((joint) => (joint < 0 ? undefined : skeleton.boneOf(joint)));
  const root = rootBoneOf(body, garment, skeleton, bones);
  const normals = outwardNormals(body, garment, skeleton, bones);
  const vertices = sequence(body.particleCount).map((particle) => body.vertexOf(particle));
  const places = new Float64Array(normals.length).map(
    (_, i) => points[3 * vertices[Math.floor(i / 3)] + (i % 3)],
  );
  const ofParticles = weightsAt(weights, vertices);
  const skinner = new Skinner(ofParticles, skeleton.pose(root), places, normals);
  const anchor = addAnchor(root);
  body.setSkin({ anchor, maxDistance, backstop });

  const setSkin = body.setSkin.bind(body);
  const restate = (limit: PerVertex | undefined, field: string): PerVertex | undefined =>
    limitsOf(garment, limit, 'body.setSkin', field);
  override(body, 'setSkin', (def) => {
    if (typeof def !== 'object' || def === null || isList(def)) return setSkin(def);
    setSkin({
      ...def,
      anchor: def.anchor ?? (body.alive ? skinAnchorOf(body) : undefined) ?? anchor,
      maxDistance: restate(def.maxDistance, 'maxDistance'),
      backstop: restate(def.backstop, 'backstop'),
    });
  });
  const rescale = scaleFollower(body, anchor, evenScaleOf(skeleton.worldMatrix(root)));
  const pose = (frame?: Frame): void => {
    if (skinAnchorOf(body) === anchor && skinner.pose(skeleton.pose(root, frame, skinner.joints)))
      skinner.moveSkin(body);
  };
  const defer = skinDeferrer(body, anchor, pose);
  pose();
  const lookup = new Lookup(body);
  let world: Mat4;
  const rootPose = (): Pose => poseOf(world);
  const drive = (frame: Frame): void => {
    if (!defer()) pose(frame);
    if (lookup.entity.topology.skinAnchor?.handle !== anchor) return;
    world = skeleton.worldMatrix(root, frame);
    rescale(evenScaleOf(world), rootPose);
  };
  return {
    drive,
    checksum: (frame) =>
      has(lookup.entity, Has.Faded) ? undefined : skeleton.checksum(frame, skinner.joints),
    skeleton,
    root,
    anchor,
    weights: ofParticles,
    joints: skinner.joints,
    box: new SkinBox(body),
  };
}
