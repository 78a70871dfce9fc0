/**
 * Each spring's tension and extension last from substep to substep. While a body runs they are kept in its batches and
 * chains, and they go back to the Spring component for a snapshot, or before the springs change.
 */
import { BodyRecord } from '../layout/body';
import { ChainRow } from '../layout/chains';
import { length, splat, sub } from '../math/vector';
import { List, next, NONE } from '../memory';
import { NO_LINK, setLimits } from './chain-limits';
import { slidLength } from './sliding/links';
import { linkLength } from './traced';

/** Copies the state of traced threads to `traced.states`, or if `loading`, from there. A link that is gone has none. */
function copyLinkStates(body: BodyRecord, loading: bool): void {
  const chains = body.chains;
  const states = body.traced.states;
  if (!loading) states.fillBytes(0, 2 * body.traced.rowCount);
  for (let i: u32 = 0; body.traced.rowCount > 0 && i < chains.batchCount; i++) {
    let row = chains.batches[i].first;
    let at = 2 * u32((changetype<usize>(row) - changetype<usize>(chains.rows)) / offsetof<ChainRow>());
    for (let links = chains.batches[i].links; links > 0; links--, row = next(row), at += 2) {
      const linked = f32x4.lt(row.compliance, splat(NO_LINK));
      if (loading) {
        row.tension = v128.and(states[at], linked);
        row.extension = v128.and(states[at + 1], linked);
      } else {
        states[at] = row.tension;
        states[at + 1] = row.extension;
      }
    }
  }
}

// @inline
function copyLane(spring: u32, lane: usize, tensions: List<f32>, extensions: List<f32>, loading: bool): void {
  if (loading) {
    store<f32>(lane, spring === NONE ? 0 : tensions[spring], offsetof<ChainRow>('tension'));
    store<f32>(lane, spring === NONE ? 0 : extensions[spring], offsetof<ChainRow>('extension'));
  } else if (spring !== NONE) {
    tensions[spring] = load<f32>(lane, offsetof<ChainRow>('tension'));
    extensions[spring] = load<f32>(lane, offsetof<ChainRow>('extension'));
  }
}

/** Copies the state to the component's columns, or if `loading`, from them. */
function copyState(body: BodyRecord, tensions: List<f32>, extensions: List<f32>, loading: bool): void {
  const chains = body.chains;
  copyLinkStates(body, loading);
  const springs = chains.springs;
  const rows = chains.rows;
  for (let i: u32 = 0, count: u32 = 4 * chains.rowCount; i < count; i += 4) {
    const row = changetype<usize>(rows[i >> 2]);
    copyLane(springs[i], row, tensions, extensions, loading);
    copyLane(springs[i + 1], row + 4, tensions, extensions, loading);
    copyLane(springs[i + 2], row + 8, tensions, extensions, loading);
    copyLane(springs[i + 3], row + 12, tensions, extensions, loading);
  }
  const lanes = changetype<List<f32>>(body.constraints.springExtensions);
  for (let i: u32 = 0, count: u32 = 4 * body.constraints.springBatchCount; i < count; i++) {
    const spring = body.constraints.springs[i];
    if (loading) lanes[i] = spring === NONE ? 0 : extensions[spring];
    else if (spring !== NONE) extensions[spring] = lanes[i];
  }
}

/** The columns are passed, since they may have moved after the record was written. */
export function storeSpringState(body: BodyRecord, tensions: List<f32>, extensions: List<f32>): void {
  if (body.constraints.holdsState) copyState(body, tensions, extensions, false);
  body.constraints.holdsState = false;
}

export function loadSpringState(body: BodyRecord): void {
  copyState(body, body.topology.springTension, body.topology.springExtension, true);
  for (let i: u32 = 0; i < body.chains.batchCount; i++) setLimits(body, body.chains.batches[i]);
  body.constraints.holdsState = true;
}

/** Makes the solver forget the past, as if the particles had been at rest where they are. The record must be current. */
export function resetSolverState(body: BodyRecord): void {
  const topology = body.topology;
  const position = body.particles.position;
  for (let i: u32 = 0; i < topology.springCount; i++) {
    const spring = topology.springEntities[i];
    const span = sub(
      position[topology.springEnds[2 * spring]],
      position[topology.springEnds[2 * spring + 1]],
    );
    topology.springTension[spring] = 0;
    topology.springExtension[spring] =
      length(span) - slidLength(body, spring, topology.springRestLength[spring]);
  }
  const states = changetype<List<f32>>(body.traced.states);
  for (let slot: u32 = 0; slot < 4 * body.traced.rowCount; slot++) {
    const node = body.traced.nodes[slot >> 2];
    const lane = slot & 3;
    const extension = linkLength(position, node, lane) - linkLength(body.particles.rest, node, lane);
    states[2 * slot - lane] = 0;
    states[2 * slot - lane + 4] = max<f32>(0, extension);
  }
  body.particles.addedMass.fillBytes(0, body.particles.count);
  body.solverMass.offsetCount = 0;
  body.constraints.yielded = 0;
  body.solid.hasHistory = false;
  body.solid.energy = 0;
  body.contact.pairCount = 0;
  body.constraints.holdsState = false;
}
