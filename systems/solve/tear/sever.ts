/** Parts a body along a cut, and keeps its pins and mass in step with the particles that slide onto the cut. */
import { Touch } from '../../../components/enums.js';
import { Stale } from '../../../components/schema.js';
import { has, Has } from '../../../components/tags.js';
import { CrackRecord, type CutRecord } from '../../../kernels/generated/records.js';
import { SNAP_MAX_TOTAL_AREA_CHANGE } from '../../../kernels/tolerances/tearing.js';
import { uniformScaleOf } from '../../bodies/columns.js';
import { pinParticles } from '../../bodies/pins.js';
import { invalidate } from '../../bodies/stale.js';
import { refresh } from '../../prepare/cook.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { copyIn } from './blade.js';
import { crackBody } from './crack.js';

/** Returns whether any particle has slid. */
function slide(state: State, body: BodyState, cut: CutRecord, crack: number): boolean {
  const { heap, elements } = state;
  const { firstParticle, particleCount, attachedPins, mesh } = body.topology;
  const anchors = new Uint32Array(
    elements.Particle.pinned.subarray(firstParticle, firstParticle + particleCount),
  );
  attachedPins.forEach(({ anchor }, particle) => (anchors[particle] *= 2 + anchor.slot));
  cut.anchors = copyIn(cut, anchors);
  cut.restAsMade = copyIn(cut, mesh.rest);
  cut.restNow = elements.addressOf('rest', firstParticle);
  state.kernels.slideOntoCut(cut.address, crack);
  const { touched, isReshaped } = new CrackRecord(heap, crack);
  for (const [particle, { anchor }] of [...attachedPins])
    if (heap.u8[touched + particle] & Touch.slid) pinParticles(state, body, [particle], anchor);
  return isReshaped;
}

/** Changes the density so that the slides have changed no mass. The record still has the sizes from before them. */
function keepMass(state: State, body: BodyState, sizeGain: number): void {
  const { surface, solid, particles } = body.record;
  const scale = uniformScaleOf(state, body);
  let gain = has(body, Has.SoftBody)
    ? sizeGain / (6 * surface.restVolume)
    : (sizeGain * scale * scale) / (2 * surface.restArea);
  solid.hasHistory = false;
  // Where density differs by vertex, even a slide that keeps the area changes the mass.
  if (body.topology.placement.scales.length > 0) {
    const before = particles.totalMass;
    refresh(state, body);
    gain = particles.totalMass / before - 1 || 0;
    invalidate(state, body, Stale.masses);
  }
  const { areaChange } = state.tables.Body;
  const change = (1 + areaChange[body.slot]) * (1 + gain) - 1;
  areaChange[body.slot] = Math.max(-SNAP_MAX_TOTAL_AREA_CHANGE, Math.min(change, SNAP_MAX_TOTAL_AREA_CHANGE));
}

/** The body's record must be current. */
export function sever(state: State, body: BodyState, cut: CutRecord, isFirst: boolean): void {
  let hasSlid = false;
  crackBody(state, body, (crack) => {
    state.kernels.markCells(cut.address, crack, +isFirst);
    // A skin has a place for each of the mesh's vertices, and none between them. Force springs were accepted as
    // stable for the cells that they were made with.
    if (!body.topology.skinAnchor && !body.record.params.forceSprings)
      hasSlid = slide(state, body, cut, crack);
    state.kernels.cutBody(crack);
  });
  if (hasSlid) keepMass(state, body, cut.sizeGain);
}
