/** Adds colliders, and keeps their kernel records up to date with their components. */
import { fieldsOf } from '../../components/registry.js';
import { Stale } from '../../components/schema.js';
import { isDynamic } from '../../components/tags.js';
import { ColliderRecord } from '../../kernels/generated/records.js';
import { addWorldEntity } from '../runtime/host-world.js';
import { ACTIVE_COLLIDERS, DYNAMIC_COLLIDERS } from '../runtime/queries.js';
import type { ColliderState, Proxy } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { fitDeformation } from './deformation.js';
import { cookGyration, cookShape } from './shapes.js';

const COOKED_FIELDS = fieldsOf('Collider').filter(({ stale }) => stale === Stale.surface);
const COOKED_NUMBERS = COOKED_FIELDS.reduce((sum, { width }) => sum + width, 0);

/** Adds a collider with a zeroed pose and settings. */
export function addColliderEntity(state: State): ColliderState {
  return addWorldEntity(state, 'collider', (identity) => {
    const record = new ColliderRecord(state.heap, state.heap.allocate(ColliderRecord.BYTES));
    const collider: ColliderState = {
      box: new Float64Array(6),
      mesh: undefined,
      heights: undefined,
      deformation: undefined,
      coupling: undefined,
      record,
      cooked: { numbers: undefined, mesh: undefined, heights: undefined },
      used: false,
      steered: false,
      jointCount: 0,
      load: new Float64Array(4),
      links: [],
      node: 0,
      first: undefined,
      groupSize: 0,
      groupHash: 0,
      groupMoves: false,
      hitSpeed: 0,
      nearColliders: [],
      island: undefined,
      ...identity,
    };

    return collider;
  });
}

/**
 * Cooks the shape again if it differs from the one last cooked. A restore or a game may have written the table
 * directly.
 */
function refreshShape(state: State, collider: ColliderState): void {
  const { cooked, slot, mesh, heights } = collider;
  // NaN equals nothing, so a new collider is cooked.
  cooked.numbers ??= new Float64Array(COOKED_NUMBERS).fill(NaN);
  let same = cooked.mesh === mesh && cooked.heights === heights;
  let at = 0;
  const table: Record<string, Float64Array> = state.tables.Collider;
  for (const { name, width } of COOKED_FIELDS) {
    const values = table[name];
    for (let k = width * slot; k < width * (slot + 1); k++, at++) {
      // A mesh's box changes as it deforms, and its shape needs no other number.
      same &&= mesh !== undefined || cooked.numbers[at] === values[k];
      cooked.numbers[at] = values[k];
    }
  }
  cooked.mesh = mesh;
  cooked.heights = heights;
  if (!same) cookShape(state, collider);
  if (!same || (collider.deformation && isDynamic(collider))) cookGyration(state, collider);
  fitDeformation(state, collider, !same);
}

/** Writes its shape, and its rotation at both ends of the tick. */
function writeCollider(state: State, collider: ColliderState): void {
  refreshShape(state, collider);
  const { record, slot } = collider;
  const from = state.tables.Anchor.previousRotation;
  const to = state.tables.Transform.rotation;
  const at = 4 * slot;
  let alignment = 0;
  for (let k = at; k < at + 4; k++) alignment += from[k] * to[k];
  const sign = alignment < 0 ? -1 : 1;
  const { f32 } = state.heap;
  for (let k = 0; k < 4; k++) {
    f32[record.startRotationAt + k] = from[at + k];
    f32[record.endRotationAt + k] = sign * to[at + k];
  }
}

function writeNear(state: State, { nearColliders }: Proxy): void {
  for (const collider of nearColliders) {
    if (!collider.used) writeCollider(state, collider);
    collider.used = true;
  }
}

function unmarkNear({ nearColliders }: Proxy): void {
  for (const collider of nearColliders) collider.used = isDynamic(collider);
}

/**
 * Readies the colliders that something may touch in this tick. Meshes are cooked in their first tick even if nothing
 * is near, since a pause is better while a level loads than when a cape first brushes it.
 */
export function writeColliders(state: State): void {
  const colliders = state.entities.query(ACTIVE_COLLIDERS);
  for (const collider of colliders) {
    collider.used = isDynamic(collider);
    if (collider.mesh !== collider.cooked.mesh || collider.heights !== collider.cooked.heights)
      refreshShape(state, collider);
  }
  const dynamics = state.entities.query(DYNAMIC_COLLIDERS);
  for (const collider of dynamics) writeCollider(state, collider);
  for (const body of state.islands.awakeBodies) writeNear(state, body);
  for (const collider of dynamics) writeNear(state, collider);
  // Colliders that are not active will not be visited again, so none may stay marked.
  for (const body of state.islands.awakeBodies) unmarkNear(body);
  for (const collider of dynamics) unmarkNear(collider);
}
