/** Sets and moves the origin that a body's particles are measured from. `finalize/origins.ts` keeps it near the body. */
import { rotate } from '../../components/math/quaternion.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

export function setOrigin(state: State, body: BodyState, x: number, y: number, z: number): void {
  const { position } = state.tables.Transform;
  body.record.particles.originX = position[3 * body.slot] = x;
  body.record.particles.originY = position[3 * body.slot + 1] = y;
  body.record.particles.originZ = position[3 * body.slot + 2] = z;
}

/** Saves the current positions as the start of a tick. Drawing interpolates from them, and a fault goes back to them. */
export function saveStartPositions(state: State, { topology, record }: BodyState): void {
  const { elements, heap } = state;
  const from = elements.addressOf('position', topology.firstParticle);
  heap.u8.copyWithin(
    record.particles.start,
    from,
    elements.addressOf('position', topology.firstParticle + topology.particleCount),
  );
}

/** Moves a body rigidly and keeps its speed: it rotates by `turn` about the world point `from`, which moves to `to`. */
export function moveRigidly(
  state: State,
  body: BodyState,
  from: ArrayLike<number>,
  to: ArrayLike<number>,
  turn: ArrayLike<number>,
): void {
  const { record, topology } = body;
  const { originX: x, originY: y, originZ: z } = record.particles;
  // This form leaves no rounding where there is no motion.
  if (turn[0] === 0 && turn[1] === 0 && turn[2] === 0)
    return setOrigin(state, body, x + (to[0] - from[0]), y + (to[1] - from[1]), z + (to[2] - from[2]));
  const turned = [0, 0, 0];
  rotate(turned, turn, 0, x - from[0], y - from[1], z - from[2]);
  setOrigin(state, body, to[0] + turned[0], to[1] + turned[1], to[2] + turned[2]);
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
