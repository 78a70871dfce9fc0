/** Lists, for each island, the bodies and colliders that may touch, and afterwards reports what they exchanged. */
import { PairRecord } from '../../kernels/generated/records.js';
import type { BodyState, ColliderState, Island, State } from '../state.js';
import { writeCollider } from './colliders.js';

/** How fast an overlap is removed, in m/s. */
const RECOVERY_SPEED = 0.5;

function eachPair(
  { heap }: State,
  island: Island,
  visit: (pair: PairRecord, body: BodyState, collider: ColliderState) => void,
): void {
  const pair = new PairRecord(heap, island.record.pairs);
  for (const body of island.bodies) {
    for (const collider of body.nearColliders) {
      visit(pair, body, collider);
      pair.address += PairRecord.BYTES;
    }
  }
}

export function pairColliders(state: State): void {
  const { Anchor, Collider, Material, Transform } = state.tables;
  for (const island of state.islands) {
    const { record } = island;
    record.pairCount = island.bodies.reduce((count, body) => count + body.nearColliders.length, 0);
    if (record.pairCount === 0) continue;
    record.pairs = state.heap.reserve(record.pairs, record.pairCount * PairRecord.BYTES, record.address);
    eachPair(state, island, (pair, body, collider) => {
      writeCollider(state, collider);
      const from = (k: number): number => Anchor.previousPosition[3 * collider.slot + k];
      const move = (k: number): number => Transform.position[3 * collider.slot + k] - from(k);
      pair.body = body.record.address;
      pair.collider = collider.record.address;
      pair.friction = Math.sqrt(Material.friction[body.slot] * Collider.friction[collider.slot]);
      pair.recovery = RECOVERY_SPEED * record.step;
      pair.setStart(
        from(0) - body.record.originX,
        from(1) - body.record.originY,
        from(2) - body.record.originZ,
      );
      pair.setTravel(move(0), move(1), move(2));
      pair.setImpulse(0, 0, 0);
      pair.setAngularImpulse(0, 0, 0);
    });
  }
}

export function reportImpulses(state: State): void {
  const { impulse, angularImpulse } = state.tables.Collider;
  for (const island of state.islands) {
    if (island.record.pairCount === 0) continue;
    eachPair(state, island, (pair, _, { slot }) => {
      for (let k = 0; k < 3; k++) {
        impulse[3 * slot + k] += pair.impulse(k) / island.record.step;
        angularImpulse[3 * slot + k] += pair.angularImpulse(k) / island.record.step;
      }
    });
  }
}
