/** Writes the record of a collider with one thing that may touch it: a body, or a free collider. */
import { Shape } from '../../components/tables.js';
import type { PairRecord } from '../../kernels/generated/records.js';
import { rotate } from '../pose.js';
import type { ColliderState, State } from '../state.js';

/** How fast an overlap is removed, in m/s. */
const RECOVERY_SPEED = 0.5;

/**
 * Sets where the collider starts, from the point at `at` in `origins`, and how it travels. A plane is measured from
 * its point nearest to there, so that floats stay fine however far off its position is.
 */
export function placePair(
  { tables }: State,
  pair: PairRecord,
  { slot, record }: ColliderState,
  origins: Float64Array,
  at: number,
  scratch: number[],
): void {
  const { Anchor, Collider, Transform } = tables;
  const from = Anchor.previousPosition;
  const to = Transform.position;
  const own = 3 * slot;
  let x = from[own] - origins[at];
  let y = from[own + 1] - origins[at + 1];
  let z = from[own + 2] - origins[at + 2];
  let travelX = to[own] - from[own];
  let travelY = to[own + 1] - from[own + 1];
  let travelZ = to[own + 2] - from[own + 2];
  if (record.shape === Shape.plane) {
    const { normal } = Collider;
    rotate(scratch, Anchor.previousRotation, 4 * slot, -x, -y, -z, -1);
    const height = scratch[0] * normal[own] + scratch[1] * normal[own + 1] + scratch[2] * normal[own + 2];
    const u = scratch[0] - height * normal[own];
    const v = scratch[1] - height * normal[own + 1];
    const w = scratch[2] - height * normal[own + 2];
    rotate(scratch, Anchor.previousRotation, 4 * slot, u, v, w);
    const leverX = scratch[0];
    const leverY = scratch[1];
    const leverZ = scratch[2];
    rotate(scratch, Transform.rotation, 4 * slot, u, v, w);
    x += leverX;
    y += leverY;
    z += leverZ;
    travelX += scratch[0] - leverX;
    travelY += scratch[1] - leverY;
    travelZ += scratch[2] - leverZ;
  }
  pair.setStart(x, y, z);
  pair.setTravel(travelX, travelY, travelZ);
}

/** Everything else that both kinds of pair have. `step` is the substep, in s. */
export function writePair(
  state: State,
  pair: PairRecord,
  { slot, record }: ColliderState,
  friction: number,
  step: number,
): void {
  const { Collider } = state.tables;
  pair.collider = record.address;
  pair.slot = slot;
  pair.free = Number(Collider.mass[slot] > 0);
  pair.friction = Math.sqrt(friction * Collider.friction[slot]);
  pair.recovery = RECOVERY_SPEED * step;
  pair.setImpulse(0, 0, 0);
  pair.setAngularImpulse(0, 0, 0);
}
