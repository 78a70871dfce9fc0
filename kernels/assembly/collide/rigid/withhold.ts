/**
 * A hit between two bodies of a rigid-body engine is the engine's to resolve, at their full speed. But a collider that went on
 * for the rest of the tick would drag ropes into the floor, and leave a hole for cloth to fall into. So it is stopped, and what that
 * took is noted as _withheld_. The coupling gives that back to the body: see src/rigid/exchange.ts.
 */
import { ColliderRecord } from '../../layout/collider';
import { add, addProduct, splat, zero } from '../../math/vector';
import { applyMove } from '../dynamic';
import { solvePoints } from './solver';

/** After the group's other solves have been applied. `substepsLeft` counts this substep. */
export function withholdHits(first: ColliderRecord, substepsLeft: u32, step: f32): void {
  let isHit = false;
  for (let rigid = first; rigid; rigid = rigid.next) {
    for (let i: u32 = 0; i < rigid.contactPointCount; i++) {
      const point = rigid.contactPoints[i];
      point.depth = point.hitDepth - max<f32>(0, point.separation);
      if (point.depth > 0) isHit = true;
    }
  }
  if (!isHit) return;
  solvePoints(first, false, true, false);
  for (let rigid = first; rigid; rigid = rigid.next) {
    for (let i: u32 = 0; i < rigid.contactPointCount; i++) rigid.contactPoints[i].normalImpulse = 0;
    const left = splat(f32(substepsLeft));
    rigid.withheldShift = addProduct(rigid.withheldShift, rigid.shift, left);
    rigid.withheldTurn = addProduct(rigid.withheldTurn, rigid.twist, left);
    rigid.withheldVelocity = addProduct(rigid.withheldVelocity, rigid.shift, splat(1 / step));
    rigid.withheldSpin = addProduct(rigid.withheldSpin, rigid.twist, splat(1 / step));
    rigid.engineShift = add(rigid.engineShift, rigid.shift);
    rigid.engineTurn = add(rigid.engineTurn, rigid.twist);
    applyMove(rigid, rigid.shift, rigid.twist, step);
    rigid.shift = rigid.twist = zero();
  }
}
