/** Keeps a collider's record, which is what the kernels read, in line with its components. */
import { TABLES } from '../../components/tables.js';
import { isFree } from '../integrate/anchors.js';
import type { ColliderState, State } from '../state.js';
import { cookShape } from './shapes.js';

const SHAPE_FIELDS = ['shape', 'radius', 'normal', 'vertices', 'lower', 'upper'] as const;
const SHAPE_NUMBERS = SHAPE_FIELDS.reduce((sum, name) => sum + TABLES.Collider[name], 0);

/** Compares with what was cooked, since a game or a snapshot may write the components directly. */
function refreshShape(state: State, collider: ColliderState): void {
  const { cooked, slot, mesh } = collider;
  // NaN equals nothing, so a new collider is cooked.
  cooked.numbers ??= new Float64Array(SHAPE_NUMBERS).fill(NaN);
  let same = cooked.mesh === mesh;
  let at = 0;
  for (const name of SHAPE_FIELDS) {
    const values = state.tables.Collider[name];
    const width = TABLES.Collider[name];
    for (let k = width * slot; k < width * (slot + 1); k++, at++) {
      same &&= cooked.numbers[at] === values[k];
      cooked.numbers[at] = values[k];
    }
  }
  cooked.mesh = mesh;
  if (!same) cookShape(state, collider);
}

/** Writes its shape, and its turn over this tick. */
function writeCollider(state: State, collider: ColliderState): void {
  refreshShape(state, collider);
  const { record, slot } = collider;
  const from = state.tables.Anchor.previousRotation;
  const to = state.tables.Transform.rotation;
  const at = 4 * slot;
  let alike = 0;
  for (let k = at; k < at + 4; k++) alike += from[k] * to[k];
  const sign = alike < 0 ? -1 : 1;
  const { f32 } = state.heap;
  for (let k = 0; k < 4; k++) {
    f32[record.startRotationAt + k] = from[at + k];
    f32[record.endRotationAt + k] = sign * to[at + k];
  }
}

/**
 * Readies the colliders that something may touch in this tick. Meshes are cooked in their first tick even if nothing
 * is near, since a pause is better while a level loads than when a cape first brushes it.
 */
export function writeColliders(state: State): void {
  for (const collider of state.colliders) {
    collider.island = undefined;
    collider.used = isFree(state, collider);
    if (collider.mesh !== collider.cooked.mesh) refreshShape(state, collider);
  }
  for (const body of state.awake) for (const collider of body.nearColliders) collider.used = true;
  for (const { nearColliders } of state.colliders) for (const collider of nearColliders) collider.used = true;
  for (const collider of state.colliders) if (collider.used) writeCollider(state, collider);
}
