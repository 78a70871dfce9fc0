/** Moves each body's origin along with the body, so that its 32-bit positions stay precise wherever it goes. */
import { ORIGIN_STEP } from '../../kernels/tolerances/finalize.js';
import { setOrigin } from '../bodies/origin.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

function originShift(state: State, { record, topology }: BodyState, pin: number, axis: number): number {
  // The origin of a pinned body stays near its first pin, however far a torn piece falls.
  const middle =
    pin < 0
      ? (record.bounds.lower(axis) + record.bounds.upper(axis)) / 2
      : state.elements.Particle.position[4 * (topology.firstParticle + pin) + axis];
  return Math.trunc(middle / ORIGIN_STEP) * ORIGIN_STEP;
}

/** The bodies' bounds must be up to date. */
export function recenterOrigins(state: State): void {
  for (const body of state.islands.awakeBodies) {
    const { record, topology } = body;
    const first = topology.firstParticle;
    const pin = record.particles.pinCount > 0 ? state.elements.Particle.pinned.indexOf(1, first) - first : -1;
    const x = originShift(state, body, pin, 0);
    const y = originShift(state, body, pin, 1);
    const z = originShift(state, body, pin, 2);
    if (x === 0 && y === 0 && z === 0) continue;
    state.kernels.shiftParticles(record.address, -x, -y, -z);
    setOrigin(
      state,
      body,
      record.particles.originX + x,
      record.particles.originY + y,
      record.particles.originZ + z,
    );
    state.kernels.measure(record.address);
    body.drawing.dirty = true;
  }
}
