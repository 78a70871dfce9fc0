/**
 * Spares a body the share s of its anchor's motion. It then moves as it would in still surroundings, seen from a frame
 * that flows at u = s (V + ω × (x − c)), for an anchor at c. Velocities stay those of the world, so contact is unaffected.
 */
import { BodyRecord } from '../records';
import { add, addProduct, cross, scale, splat, sub } from '../vector';

// @inline
function flowAt(body: BodyRecord, p: u32): v128 {
  return scale(
    add(body.frameVelocity, cross(body.frameSpin, sub(body.position[p], body.frameCenter))),
    body.spared,
  );
}

/** Adds the flow to the free particles' velocities. */
export function addFlow(body: BodyRecord): void {
  for (let p: u32 = 0; p < body.particleCount; p++)
    if (body.inverseMass[p] > 0) body.velocity[p] = add(body.velocity[p], flowAt(body, p));
}

/** The air flows along too. */
export function blowFlow(body: BodyRecord): void {
  if (!body.windy) body.air.fillBytes(0, body.particleCount);
  body.windy = true;
  for (let p: u32 = 0; p < body.particleCount; p++) body.air[p] = add(body.air[p], flowAt(body, p));
}

/** a = s ω × (2v − u − V) + damping u: the Coriolis and centrifugal terms, and damping measured from the flow. */
export function followFlow(body: BodyRecord, h: f32): void {
  const spin = scale(body.frameSpin, body.spared * h * h);
  const damping = splat(min<f32>(1, body.damping * h) * h);
  const frameVelocity = body.frameVelocity;
  body.frameCenter = addProduct(body.frameCenter, frameVelocity, splat(h));
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    if (!(body.inverseMass[p] > 0)) continue;
    const flow = flowAt(body, p);
    const swerve = cross(spin, sub(scale(body.velocity[p], 2), add(flow, frameVelocity)));
    body.position[p] = add(body.position[p], addProduct(swerve, flow, damping));
  }
}
