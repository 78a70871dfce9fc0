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

export function releaseTopology(state: State, { cooking, topology }: BodyState): void {
  if (!cooking.topology) return;
  cooking.topology.users--;
  freeIfUnused(state, topology.mesh, cooking.topology);
  cooking.topology = undefined;
}

/** Gives a body its mesh's cooked topology, or else one of its own. Its record must have current addresses. */
export function chooseTopology(state: State, body: BodyState): void {
  const { cookedTopologies, kernels } = state;
  const { record, cooking, topology } = body;
  releaseTopology(state, body);
  // A winch changes a rope's rest shape and leaves its elements as they are.
  const shares = isAsBuilt(topology) && !has(body, Has.Rope) && uniformScaleOf(state, body) === 1;
  const known = shares ? cookedTopologies.get(topology.mesh) : undefined;
  if (shares && !known) cookedTopologies.forEach((cooked, mesh) => freeIfUnused(state, mesh, cooked));
  kernels.setTopology(record.address, known?.address ?? 0);
  cooking.topology = known ?? { address: record.topology.cooked, users: 0 };
  cooking.topology.users++;
  if (shares) cookedTopologies.set(topology.mesh, cooking.topology);
}
