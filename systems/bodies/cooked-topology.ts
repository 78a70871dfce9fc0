/** Lets the bodies of one mesh share a cooked topology, for as long as they keep the elements that they were built with. */
import { has, Has } from '../../components/tags.js';
import { isAsBuilt, type RestMesh } from '../../components/topology.js';
import type { BodyState, CookedTopology } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { uniformScaleOf } from './columns.js';

/** A shared topology outlives its bodies while its mesh is a recent one, so that the next body finds it. */
function freeIfUnused(state: State, mesh: RestMesh, cooked: CookedTopology): void {
  const isShared = state.cookedTopologies.get(mesh) === cooked;
  if (cooked.users > 0 || (isShared && state.recentMeshes.includes(mesh))) return;
  state.heap.free(cooked.address);
  if (isShared) state.cookedTopologies.delete(mesh);
}

function release(state: State, { topology: { mesh } }: BodyState, cooked: CookedTopology | undefined): void {
  if (!cooked) return;
  cooked.users--;
  freeIfUnused(state, mesh, cooked);
}

/** Lets go of the topology from before the last crack. */
export function releasePast(state: State, body: BodyState): void {
  release(state, body, body.cooking.past);
  body.cooking.past = undefined;
  body.record.topology.past = 0;
}

export function releaseTopology(state: State, body: BodyState): void {
  releasePast(state, body);
  release(state, body, body.cooking.topology);
  body.cooking.topology = undefined;
}

/** Gives a body its mesh's cooked topology, or else one of its own. Its record must have current addresses. */
export function chooseTopology(state: State, body: BodyState): void {
  const { cookedTopologies, kernels } = state;
  const { record, cooking, topology } = body;
  // After one crack and no other change, the kernels copy from the last topology what is far from the crack.
  const past =
    cooking.crackRevision === topology.revision && !has(body, Has.Rope) ? cooking.topology : undefined;
  if (past) past.users++;
  releaseTopology(state, body);
  cooking.past = past;
  cooking.crackRevision = -1;
  record.topology.past = past?.address ?? 0;
  // A winch changes a rope's rest shape and leaves its elements as they are.
  const shares = isAsBuilt(topology) && !has(body, Has.Rope) && uniformScaleOf(state, body) === 1;
  const known = shares ? cookedTopologies.get(topology.mesh) : undefined;
  if (shares && !known) cookedTopologies.forEach((cooked, mesh) => freeIfUnused(state, mesh, cooked));
  kernels.setTopology(record.address, known?.address ?? 0);
  cooking.topology = known ?? { address: record.topology.cooked, users: 0 };
  cooking.topology.users++;
  if (shares) cookedTopologies.set(topology.mesh, cooking.topology);
}
