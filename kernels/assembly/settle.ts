/**
 * Stills a soft body's last, faint wobble. Viscosity hardly touches the slowest sway of a large or slender body, which
 * would keep it awake for minutes.
 */
import { BodyRecord } from './records';
import { fitRigidMotion } from './rigid';
import { add, addProduct, cross, dot, normalize, scale, splat, sub, zero } from './vector';

/** A body is settling while its root mean square speed is under this, in m/s. */
const SETTLING_SPEED: f32 = 0.25;
/** In 1/s. It acts for half of each swing, and only on the part of it that is a change of shape. */
const SETTLING_DAMPING: f32 = 20;
/** In 1/s. It stands in for rolling resistance, without which a ball rocks on its facets for a minute. */
const ROLLING_DAMPING: f32 = 8;
/** Under this, in m/s, what is left is mostly rounding, and is stopped outright. */
const FAINT_SPEED: f32 = 0.004;

/** Damps each velocity's difference from the rigid motion that fits best (Müller et al. 2007). */
function dampWobble(body: BodyRecord): void {
  const tick = body.tick;
  fitRigidMotion(body);
  const center = body.rigidCenter;
  const drift = body.rigidDrift;
  const spin = body.rigidSpin;
  const kept: f32 = 1 / (1 + SETTLING_DAMPING * tick);
  const down = normalize(body.gravity);
  const roll = body.pinCount > 0 ? zero() : sub(spin, scale(down, dot(spin, down)));
  const keptSpin = sub(spin, scale(roll, (ROLLING_DAMPING * tick) / (1 + ROLLING_DAMPING * tick)));
  for (let p: u32 = 0; p < body.particleCount; p++) {
    if (!(body.inverseMass[p] > 0)) continue;
    const arm = sub(body.position[p], center);
    const wobble = sub(body.velocity[p], add(drift, cross(spin, arm)));
    body.velocity[p] = addProduct(add(drift, cross(keptSpin, arm)), wobble, splat(kept));
  }
}

/** Damps a slow body's wobble and roll while it is slowing anyway. A slide, a flight or a swing goes on as it should. */
export function settle(body: BodyRecord): void {
  const tick = body.tick;
  let now: f32 = 0;
  let earlier: f32 = 0;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const move = sub(body.position[p], body.start[p]);
    now += body.mass[p] * dot(body.velocity[p], body.velocity[p]);
    earlier += body.mass[p] * dot(move, move);
  }
  if (!(now < SETTLING_SPEED * SETTLING_SPEED * f32(body.totalMass) && now * tick * tick < earlier)) return;
  if (now >= FAINT_SPEED * FAINT_SPEED * f32(body.totalMass)) {
    dampWobble(body);
    return;
  }
  for (let p: u32 = 0; p < body.particleCount; p++) if (body.inverseMass[p] > 0) body.velocity[p] = zero();
}
