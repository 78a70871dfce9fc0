/** A body's particles are measured from an origin that follows it, so that 32-bit floats stay fine wherever it goes. */
import { rotate } from '../pose.js';
import type { BodyState, State } from '../state.js';

/** The origin moves when the body is this far from it, in m, and by whole multiples, which floats subtract exactly. */
const STRIDE = 1;

export function setOrigin(state: State, body: BodyState, x: number, y: number, z: number): void {
  const { position } = state.tables.Transform;
  body.record.particles.originX = position[3 * body.slot] = x;
  body.record.particles.originY = position[3 * body.slot + 1] = y;
  body.record.particles.originZ = position[3 * body.slot + 2] = z;
}

/** Notes today's positions as those at the start of a tick, which drawing blends from and a fault goes back to. */
export function markStart(state: State, { topology, record }: BodyState): void {
  const { elements, heap } = state;
  const from = elements.addressOf('position', topology.firstParticle);
  heap.u8.copyWithin(
    record.particles.start,
    from,
    elements.addressOf('position', topology.firstParticle + topology.particleCount),
  );
}

function strides(state: State, { record, topology }: BodyState, pin: number, axis: number): number {
  // With pins the origin stays by them, however far a torn piece falls.
  const middle =
    pin < 0
      ? (record.bounds.lower(axis) + record.bounds.upper(axis)) / 2
      : state.elements.Particle.position[4 * (topology.firstParticle + pin) + axis];
  return Math.trunc(middle / STRIDE) * STRIDE;
}

/** Brings each awake body's origin up to it. The bodies must have been measured. */
export function followBodies(state: State): void {
  for (const body of state.awake) {
    const { record, topology } = body;
    const first = topology.firstParticle;
    const pin = record.particles.pinCount > 0 ? state.elements.Particle.pinned.indexOf(1, first) - first : -1;
    const x = strides(state, body, pin, 0);
    const y = strides(state, body, pin, 1);
    const z = strides(state, body, pin, 2);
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
    body.redraw = true;
  }
}

/** Moves a body rigidly, with no change of speed: it turns about the world point `from`, which lands on `to`. */
export function carry(
  state: State,
  body: BodyState,
  from: ArrayLike<number>,
  to: ArrayLike<number>,
  turn: ArrayLike<number>,
): void {
  const { record, topology } = body;
  const turned = [0, 0, 0];
  rotate(
    turned,
    turn,
    0,
    record.particles.originX - from[0],
    record.particles.originY - from[1],
    record.particles.originZ - from[2],
  );
  setOrigin(state, body, to[0] + turned[0], to[1] + turned[1], to[2] + turned[2]);
  if (turn[0] === 0 && turn[1] === 0 && turn[2] === 0) return;
  const motion = state.tables.Body.frameMotion;
  for (const at of [6 * body.slot, 6 * body.slot + 3]) {
    rotate(turned, turn, 0, motion[at], motion[at + 1], motion[at + 2]);
    motion.set(turned, at);
  }
  const { f32 } = state.heap;
  const { elements } = state;
  const first = topology.firstParticle;
  for (const address of [
    elements.addressOf('position', first),
    elements.addressOf('velocity', first),
    record.particles.start,
  ]) {
    for (let at = address >>> 2, end = at + 4 * topology.particleCount; at < end; at += 4) {
      rotate(turned, turn, 0, f32[at], f32[at + 1], f32[at + 2]);
      f32.set(turned, at);
    }
  }
}
