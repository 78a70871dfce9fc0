/** Forces from inside a body. Gravity is the same acceleration for every particle, so `integrate` adds it directly. */
import { IslandRecord } from '../layout/island';
import { holdBending } from './bending';
import { addSpringForces } from './springs';

export function applyForces(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    if (body.params.forceSprings) addSpringForces(body);
    if (body.constraints.bendingHold > 0) holdBending(body, substep, island.substeps);
  }
}
