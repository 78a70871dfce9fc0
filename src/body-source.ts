/** What a body was made from, for the bindings. The package does not export these. */
import type { AnchorHandle } from './handles/anchor.js';
import { tripleAt } from '../components/math/vector.js';
import type { Triple } from '../components/math/vector.js';
import { isAsBuilt, type RestMesh } from '../components/topology.js';
import { SkinField } from '../kernels/skin-layout.js';
import { isDynamic } from '../components/tags.js';
import { distanceAt } from '../systems/bodies/winding.js';
import { setTarget } from '../systems/prepare/kinematics/anchors.js';
import { skinRows } from '../systems/prepare/kinematics/skin.js';
import { travelOf } from '../systems/solve/winch/reel.js';
import { writeTargets } from './definitions/skin.js';
import type { BodyHandle } from './handles/body.js';
import { inside } from './handles/handle.js';
import type { Body } from './types/body.js';
import type { Anchor } from './types/collider.js';

function restMeshOf(body: Body): RestMesh {
  return (body as BodyHandle)[inside]('mesh')[1].topology.mesh;
}

/** u, v of each input vertex. */
export function uvsOf(body: Body): Float32Array | undefined {
  return restMeshOf(body).uvs?.slice();
}

/** The input's indices or tetrahedra. */
export function inputCellsOf(body: Body): Uint32Array {
  return restMeshOf(body).inputCells.slice();
}

/** A rope's radius, in m. Unlike `body.settings`, it makes no garbage. */
export function thicknessOf(body: Body): number {
  const [state, { slot }] = (body as BodyHandle)[inside]('thickness');
  return state.tables.Material.thickness[slot];
}

/** Writes how far along a rope at rest each of its segments starts and ends, as drawn, in m. */
export function drawnDistancesOf(body: Body, out: Float64Array): void {
  const [{ clock }, { topology }] = (body as BodyHandle)[inside]('draw');
  const { winding } = topology;
  for (let i = 0; i < out.length; i++) out[i] = distanceAt(topology, i >> 1, i % 2 ? 1 : 0);
  if (!winding || out.length === 0) return;
  out[0] += clock.lag * travelOf(winding[0].reel);
  out[out.length - 1] -= clock.lag * travelOf(winding[1].reel);
}

/** For each current particle, the one that it was before any tear. */
export function originsOf(body: Body): Uint32Array {
  const [{ elements }, { topology }] = (body as BodyHandle)[inside]('mesh');
  return elements.Particle.source.slice(
    topology.firstParticle,
    topology.firstParticle + topology.particleCount,
  );
}

/** Whether a body still has the elements that it was made with. */
export const isIntact = (body: Body): boolean => isAsBuilt((body as BodyHandle)[inside]('mesh')[1].topology);

/** The particle that each input vertex had before any tear. */
export const particlesOf = (body: Body): Uint32Array => restMeshOf(body).particleOfVertex;

/** x, y, z, 0 of each untorn particle at rest, as it was made; and where each particle that a cut has slid is now. */
export function slidParticlesOf(body: Body): { made: Float32Array; slid: Map<number, Triple> } {
  const [{ elements }, { topology }] = (body as BodyHandle)[inside]('mesh');
  const { rest, source } = elements.Particle;
  const made = topology.mesh.rest;
  const slid = new Map<number, Triple>();
  for (let p = 0, entity = topology.firstParticle; p < topology.particleCount; p++, entity++)
    for (let k = 0; k < 3; k++)
      if (rest[4 * entity + k] !== made[4 * source[entity] + k]) slid.set(p, tripleAt(rest, 4 * entity));
  return { made, slid };
}

/** The handle of the anchor that its skin lies on, if it has one. */
export function skinAnchorOf(body: Body): Anchor | undefined {
  return (body as BodyHandle)[inside]('skin')[1].topology.skinAnchor?.handle as Anchor | undefined;
}

/** A view of its skin's rows: see `SkinField`. */
export function skinRowsOf(body: Body): Float32Array {
  const [state, found] = (body as BodyHandle)[inside]('skin');
  return skinRows(state, found);
}

/** Says that a pointer moves this anchor: see `Anchor.dragged`. */
export function markDragged(anchor: Anchor): void {
  const [state, { slot }] = (anchor as AnchorHandle)[inside]('dragged');
  state.tables.Anchor.dragged[slot] = 1;
}

/** A body's `blend`. Unlike `body.settings`, it makes no garbage. */
export function blendOf(body: Body): number {
  const [state, { slot }] = (body as BodyHandle)[inside]('blend');
  return state.tables.Body.blend[slot];
}

/** Whether a collider has a mass. */
export function hasMass(collider: Anchor): boolean {
  return isDynamic((collider as AnchorHandle)[inside]('mass')[1]);
}

/** `moveSkinTo` with no checks: the body has a skin, and the numbers are in range. */
export function poseSkin(body: Body, positions: Float32Array, normals: Float32Array | undefined): void {
  const [state, found] = (body as BodyHandle)[inside]('moveSkinTo');
  writeTargets(state, found, SkinField.target, positions);
  if (normals) writeTargets(state, found, SkinField.targetNormal, normals);
}

/** Whether an engine's steps run its ticks. They come one at a time, so `moveTo` would make a whole frame's move in the first. */
export const isStepped = (anchor: Anchor): boolean =>
  (anchor as AnchorHandle)[inside]('moveTo')[0].driver !== undefined;

/** `track` with no checks: the position is in range, and the rotation has unit length. */
export function trackPose(anchor: Anchor, position: number[], rotation: number[]): void {
  const [state, found] = (anchor as AnchorHandle)[inside]('track');
  setTarget(state, found, position, rotation);
  state.tables.Anchor.tracking[found.slot] = 1;
  state.driver?.early.add(found);
}
