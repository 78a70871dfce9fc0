/** Makes cloth a garment: gives its body a skin, and poses that from a skeleton each frame. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { skinAnchorOf } from '../../body-source.js';
import { readLimit } from '../../definitions/skin.js';
import type { Body, PerVertex } from '../../types/body.js';
import { fields, isList, number, oneOf, parse } from '../../validate.js';
import { override } from '../bindings.js';
import { readBone } from '../bones.js';
import { checkNode, meshError } from '../checks.js';
import type { Context } from '../context.js';
import type { Artwork } from '../drawing/layout.js';
import { sequence, transformPoints } from '../drawing/vectors.js';
import { addNodeAnchor } from '../followers.js';
import type { Frame } from '../frame.js';
import { worldMatrixOf } from '../pose.js';
import type { GarmentOptions } from '../types.js';
import { Poser } from './poser.js';
import { commonBone, heaviestBones, isSkinned, weightsOf, type Weights } from './weights.js';

const painted = fields({ channel: oneOf('r', 'g', 'b', 'a'), scale: number(0) });
/** Tells a garment's binding from the others of its mesh. */
const GARMENT = Object.freeze({});

/** A limit for each vertex. A function sees the mesh's own space, as pins do. */
function limitsOf(
  mesh: Mesh,
  { attributes }: Artwork,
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

/** Each vertex's normal in the world. Each piece's point away from its bones, or where that is no guide, to its front. */
function outwardNormals(
  body: Body,
  rig: Weights,
  bones: (Bone | undefined)[],
  points: Float64Array,
  front: Float32Array | undefined,
): Float32Array {
  const joints = new Map(
    [...new Set(bones)].map((bone) => [bone, worldMatrixOf(rig.node, bone).getTranslation()]),
  );
  const normals = body.drawnNormals();
  for (const piece of body.pieces()) {
    let outwards = 0;
    for (const particle of piece) {
      const vertex = body.vertexOf(particle);
      const away = Vector3.FromArray(points, 3 * vertex).subtract(joints.get(bones[vertex])!);
      if (front)
        away.addInPlace(
          Vector3.FromArray(front, 3 * vertex)
            .normalize()
            .scale(1e-3),
        );
      outwards += away.dot(Vector3.FromArray(normals, 3 * particle));
    }
    if (outwards < 0)
      for (const particle of piece) for (let k = 0; k < 3; k++) normals[3 * particle + k] *= -1;
  }
  return new Float32Array(points.length).map(
    (_, i) => normals[3 * body.particleOf(Math.floor(i / 3)) + (i % 3)],
  );
}

/**
 * Checks the options, and reads what it needs of the mesh. Returns what makes its new body a garment, if it is to be one.
 * @param pinned Whether the game gave pins, which on a skinned mesh ride the skin.
 */
export function planGarment(
  context: Context,
  mesh: Mesh,
  artwork: Artwork,
  options: GarmentOptions,
  pinned: boolean,
): ((body: Body) => void) | undefined {
  const asked = Object.values(options).some((value) => value !== undefined);
  if (!asked && !(pinned && isSkinned(mesh))) return undefined;
  const { wearer } = options;
  if (wearer !== undefined) checkNode(wearer, context.scene, 'addCloth', 'wearer');
  const owners = wearer ? [wearer, ...wearer.getChildMeshes()] : [mesh];
  const bone = readBone(options.bone, owners, 'addCloth', 'bone');
  const maxDistance = limitsOf(mesh, artwork, options.maxDistance, 'addCloth', 'maxDistance');
  const backstop = limitsOf(mesh, artwork, options.backstop, 'addCloth', 'backstop');
  const world = mesh.computeWorldMatrix(true);
  const points = transformPoints(artwork.positions, world, new Float64Array(artwork.positions.length));
  const turn = world.clone().setTranslationFromFloats(0, 0, 0);
  const front = artwork.normals && transformPoints(artwork.normals, turn, new Float32Array(points.length));
  const rig = weightsOf(mesh, points, wearer, bone);

  return (body) => {
    const bones = heaviestBones(rig);
    const pins = new Set(body.pinned());
    const slack = bones.map((_, vertex) =>
      pins.has(body.particleOf(vertex)) ? 0 : (maxDistance?.[vertex] ?? 1),
    );
    const least = slack.reduce((a, b) => Math.min(a, b));
    const carrier = commonBone(bones.filter((_, vertex) => slack[vertex] === least));
    const poser = new Poser(rig, carrier, points, outwardNormals(body, rig, bones, points, front));
    const anchor = addNodeAnchor(context, rig.node, carrier);
    body.setSkin({ anchor, maxDistance, backstop });

    const setSkin = body.setSkin.bind(body);
    const restate = (limit: PerVertex | undefined, field: string): PerVertex | undefined =>
      typeof limit === 'function' ? limitsOf(mesh, artwork, limit, 'body.setSkin', field) : limit;
    override(body, 'setSkin', (def) => {
      if (typeof def !== 'object' || def === null || isList(def)) return setSkin(def);
      setSkin({
        ...def,
        anchor: def.anchor ?? (body.alive ? skinAnchorOf(body) : undefined) ?? anchor,
        maxDistance: restate(def.maxDistance, 'maxDistance'),
        backstop: restate(def.backstop, 'backstop'),
      });
    });
    const drive = (frame?: Frame): void => {
      if (skinAnchorOf(body) === anchor && poser.pose(frame)) body.moveSkinTo(poser.positions, poser.normals);
    };
    drive();
    context.bindings.add({
      handle: body,
      node: mesh,
      part: GARMENT,
      link: () => ({ drive, release: () => anchor.remove() }),
    });
  };
}
