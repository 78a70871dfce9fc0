/**
 * Each spring's tension and extension last from substep to substep. While a body runs they are kept in its batches and
 * chains, and they go back to the Spring component for a snapshot, or before the springs change.
 */
import { BodyRecord } from '../layout/body';
import { ChainRow } from '../layout/chains';
import { length, sub } from '../math/vector';
import { List, NONE } from '../memory';
import { setLimits } from './chain-limits';

/** Copies the state to the component's columns, or if `loading`, from them. */
function copyState(body: BodyRecord, tensions: List<f32>, extensions: List<f32>, loading: bool): void {
  const chains = body.chains;
  for (let i: u32 = 0, count: u32 = 4 * chains.rowCount; i < count; i++) {
    const spring = chains.springs[i];
    const lane = changetype<usize>(chains.rows[i >> 2]) + (i & 3) * sizeof<f32>();
    if (loading) {
      store<f32>(lane, spring === NONE ? 0 : tensions[spring], offsetof<ChainRow>('tension'));
      store<f32>(lane, spring === NONE ? 0 : extensions[spring], offsetof<ChainRow>('extension'));
    } else if (spring !== NONE) {
      tensions[spring] = load<f32>(lane, offsetof<ChainRow>('tension'));
      extensions[spring] = load<f32>(lane, offsetof<ChainRow>('extension'));
    }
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
    topology.springExtension[spring] = length(span) - topology.springRestLength[spring];
  }
  body.particles.addedMass.fillBytes(0, body.particles.count);
  body.solverMass.offsetCount = 0;
  body.constraints.yielded = 0;
  body.solid.hasHistory = false;
  body.contact.pairCount = 0;
  body.constraints.holdsState = false;
}
