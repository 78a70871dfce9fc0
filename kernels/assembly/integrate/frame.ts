/**
 * The `inertia` setting: a body follows the fraction s of its anchor's motion without feeling it. It is simulated as if
 * in a moving frame of velocity u = s (V + ω × (x − c)), for an anchor at c. Velocities stay those of the world, so
 * contact is unaffected.
 */
import { BodyRecord, hoist, isLoose } from '../layout/body';
import { add, addProduct, cross, mul, scale, splat, sub, zero } from '../math/vector';
import { beginSampling } from '../wind/field';

// @inline
export function frameVelocityAt(body: BodyRecord, p: u32): v128 {
  return scale(
    add(
      body.frame.velocity,
      cross(body.frame.angularVelocity, sub(body.particles.position[p], body.frame.center)),
    ),
    isLoose(body, p) ? 0 : body.frame.fraction,
  );
}

/** Adds the frame's velocity to the unpinned particles' velocities. */
export function addFrameVelocity(body: BodyRecord): void {
  for (let p: u32 = 0; p < body.particles.count; p++)
    if (body.particles.inverseMass[p] > 0)
      body.particles.velocity[p] = add(body.particles.velocity[p], frameVelocityAt(body, p));
}

/** The air moves with the frame too. */
export function addFrameAirVelocity(body: BodyRecord): void {
  beginSampling(body);
  for (let p: u32 = 0; p < body.particles.count; p++)
    body.air.velocity[p] = add(body.air.velocity[p], frameVelocityAt(body, p));
}

/** a = s ω × (2v − u − V) + damping u: the Coriolis and centrifugal terms, and damping relative to the frame. */
export function applyFrameAcceleration(body: BodyRecord, h: f32): void {
  const frame = body.frame;
  const frameVelocity = frame.velocity;
  const center = (frame.center = addProduct(frame.center, frameVelocity, splat(h)));
  const drift = scale(frameVelocity, frame.fraction);
  const turning = scale(frame.angularVelocity, frame.fraction);
  const spin = scale(turning, h * h);
  const damping = hoist(body, splat(min<f32>(1, body.params.damping * h) * h));
  const turns = v128.any_true(f32x4.ne(turning, zero()));
  const position = body.particles.position;
  const velocity = body.particles.velocity;
  const inverseMass = body.particles.inverseMass;
  const steady = hoist(body, mul(drift, damping));
  const hasLoose = body.skin.hasLoose;
  for (let p: u32 = 0, count = body.particles.count; p < count; p++) {
    if (!reinterpret<u32>(inverseMass[p]) || (hasLoose && isLoose(body, p))) continue;
    if (!turns) {
      position[p] = add(position[p], steady);
      continue;
    }
    const flow = add(drift, cross(turning, sub(position[p], center)));
    const swerve = cross(spin, sub(add(velocity[p], velocity[p]), add(flow, frameVelocity)));
    position[p] = add(position[p], addProduct(swerve, flow, damping));
  }
}
