/** Keeps a body on its skin: the places, in an anchor's frame, where an animation would put its particles. */
import type { EntityRecord } from '../../../components/entity.js';
import { Has } from '../../../components/tags.js';
import { SKIN_FLOATS, SkinField } from '../../../kernels/skin-layout.js';
import { forgetDependents } from '../../bodies/dependents.js';
import { pinParticles, unpinParticles } from '../../bodies/pins.js';
import { wake } from '../../bodies/stale.js';
import { SKINNED_BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { refresh } from '../cook.js';
import { ticksToTarget } from './anchors.js';
import { findLoosePieces } from './loose.js';

export const pointCount = ({ topology }: BodyState): number => topology.mesh.vertexOfParticle.length;

/** A view of the skin's rows. The first call allocates them. */
export function skinRows({ heap }: State, body: BodyState): Float32Array {
  const { record } = body;
  const floats = SKIN_FLOATS * pointCount(body);
  const first = (record.skin.points ||= heap.allocate(4 * floats, record.address)) >>> 2;
  return heap.f32.subarray(first, first + floats);
}

export function setSkinAnchor(state: State, body: BodyState, anchor: EntityRecord | undefined): void {
  const { topology, record } = body;
  if (anchor) forgetDependents(state);
  state.entities.setTag(body, Has.Skinned, anchor !== undefined);
  topology.skinAnchor = anchor;
  record.skin.enabled = anchor !== undefined;
  record.skin.hasLoose = false;
}

/** The particles whose `maxDistance` is 0, except those attached to an anchor of their own. */
export function exactParticles(state: State, body: BodyState): number[] {
  const { firstParticle, particleCount, attachedPins } = body.topology;
  const rows = skinRows(state, body);
  const { source } = state.elements.Particle;
  return [...Array(particleCount).keys()].filter(
    (p) => !rows[SKIN_FLOATS * source[firstParticle + p] + SkinField.maxDistance] && !attachedPins.has(p),
  );
}

/** Removes the skin, and unpins what it pinned. Any other pin stops where it is. */
export function dropSkin(state: State, body: BodyState): void {
  if (!body.topology.skinAnchor) return;
  unpinParticles(state, body, exactParticles(state, body));
  const { pinned, velocity } = state.elements.Particle;
  const { firstParticle, particleCount } = body.topology;
  for (let entity = firstParticle; entity < firstParticle + particleCount; entity++)
    if (pinned[entity]) velocity.fill(0, 4 * entity, 4 * entity + 4);
  setSkinAnchor(state, body, undefined);
}

/** Tells the kernels one of the anchor's three poses: see `setSkinPose`. */
export function writePose(
  { kernels, tables }: State,
  body: BodyState,
  which: number,
  position: ArrayLike<number>,
  at: number,
  rotation: ArrayLike<number>,
  turnAt: number,
): void {
  const origin = tables.Transform.position;
  const from = 3 * body.slot;
  kernels.setSkinPose(
    body.record.address,
    which,
    position[at] - origin[from],
    position[at + 1] - origin[from + 1],
    position[at + 2] - origin[from + 2],
    rotation[turnAt],
    rotation[turnAt + 1],
    rotation[turnAt + 2],
    rotation[turnAt + 3],
  );
}

/** Tells the kernels where the anchor was at both ends of the tick. */
export function writePoses(state: State, body: BodyState, { slot }: EntityRecord): void {
  const { Anchor, Transform } = state.tables;
  writePose(state, body, 0, Anchor.previousPosition, 3 * slot, Anchor.previousRotation, 4 * slot);
  writePose(state, body, 1, Transform.position, 3 * slot, Transform.rotation, 4 * slot);
}

function sweep(state: State, body: BodyState, anchor: EntityRecord, left: number): boolean {
  refresh(state, body);
  findLoosePieces(state, body);
  writePoses(state, body, anchor);
  return state.kernels.sweepSkin(body.record.address, pointCount(body), left, state.settings.tickRate) > 0;
}

/**
 * Teleports the skin to its targets, and moves the particles within their limits; with `exactly`, onto the skin and to
 * rest.
 */
export function snapToSkin(state: State, body: BodyState, exactly: boolean): void {
  const anchor = body.topology.skinAnchor;
  if (!anchor) return;
  if (exactly) {
    pinParticles(state, body, exactParticles(state, body), undefined);
    state.tables.Body.frameMotion.fill(0, 6 * body.slot, 6 * body.slot + 6);
  }
  sweep(state, body, anchor, 0);
  state.kernels.snapToSkin(body.record.address, +exactly);
  wake(state, body);
}

export function sweepSkins(state: State, ticksLeft: number): void {
  for (const body of state.entities.query(SKINNED_BODIES)) {
    const anchor = body.topology.skinAnchor as EntityRecord;
    if (sweep(state, body, anchor, 1 - 1 / ticksToTarget(state, anchor, ticksLeft))) wake(state, body);
  }
}
