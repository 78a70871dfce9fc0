/**
 * Stills a soft body's last, faint wobble. Viscosity hardly touches the slowest sway of a large or slender body, which
 * would keep it awake for minutes.
 */
import { BodyRecord } from './records';
import { dot, scale, sub } from './vector';

/** A body is settling while its root mean square speed is under this, in m/s. */
const SETTLING_SPEED: f32 = 0.25;
/** In 1/s. It acts for half of each swing, so the wobble's size falls at a quarter of this rate. */
const SETTLING_DAMPING: f32 = 6;
/** Under this, in m/s, what is left is mostly rounding, and is stopped outright. */
const FAINT_SPEED: f32 = 0.004;

/** Damps a slow body, but only while it is slowing anyway: a fall, a slide or a topple starts as it should. */
export function settle(body: BodyRecord, tick: f32): void {
  let now: f32 = 0;
  let earlier: f32 = 0;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const move = sub(body.position[p], body.start[p]);
    now += body.mass[p] * dot(body.velocity[p], body.velocity[p]);
    earlier += body.mass[p] * dot(move, move);
  }
  if (!(now < SETTLING_SPEED * SETTLING_SPEED * f32(body.totalMass) && now * tick * tick < earlier)) return;
  const faint = now < FAINT_SPEED * FAINT_SPEED * f32(body.totalMass);
  const kept: f32 = faint ? 0 : 1 / (1 + SETTLING_DAMPING * tick);
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (body.inverseMass[p] > 0) body.velocity[p] = scale(body.velocity[p], kept);
  }
}
