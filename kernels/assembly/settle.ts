/**
 * Stills a soft body's last, faint wobble. Viscosity hardly touches the slowest sway of a large or slender body, which
 * would keep it awake for minutes.
 */
import { BodyRecord } from './records';
import { turnFrom } from './rigid';
import {
  add,
  addProduct,
  cross,
  dot,
  normalize,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  zero,
} from './vector';

/** A body is settling while its root mean square speed is under this, in m/s. */
const SETTLING_SPEED: f32 = 0.25;
/** In 1/s. It acts for half of each swing, and only on the part of it that is a change of shape. */
const SETTLING_DAMPING: f32 = 20;
/** In 1/s. It stands in for rolling resistance, without which a ball rocks on its facets for a minute. */
const ROLLING_DAMPING: f32 = 8;
/** Under this, in m/s, what is left is mostly rounding, and is stopped outright. */
const FAINT_SPEED: f32 = 0.004;
/** A pin counts as this many times the whole body, so that the only rigid motion left is one that the pins allow. */
const PIN_WEIGHT: f32 = 10;

// @inline
function weightOf(body: BodyRecord, p: u32): f32 {
  return body.pinned[p] && body.mass[p] > 0 ? PIN_WEIGHT : body.mass[p] / f32(body.totalMass);
}

/** Damps each velocity's difference from the rigid motion that fits best (Müller et al. 2007). */
function dampWobble(body: BodyRecord): void {
  const tick = body.tick;
  let total: f32 = 0;
  let center = zero();
  let drift = zero();
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const weight = weightOf(body, p);
    total += weight;
    center = addProduct(center, body.position[p], splat(weight));
    drift = addProduct(drift, body.velocity[p], splat(weight));
  }
  center = scale(center, 1 / total);
  drift = scale(drift, 1 / total);
  let twist = zero();
  let x = zero();
  let y = zero();
  let z = zero();
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const arm = sub(body.position[p], center);
    const weighted = scale(arm, weightOf(body, p));
    twist = add(twist, cross(weighted, sub(body.velocity[p], drift)));
    x = addProduct(x, weighted, spread0(arm));
    y = addProduct(y, weighted, spread1(arm));
    z = addProduct(z, weighted, spread2(arm));
  }
  const spin = turnFrom(twist, x, y, z);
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
