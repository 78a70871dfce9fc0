/** Keeps particles out of colliders, with Coulomb friction on their motion relative to the collider. */
import { IslandRecord } from '../records';
import { add, addProduct, cross, dot, length, scale, splat, sub, zero } from '../vector';
import { motionOf, placeOf, setRotations, toBody, unitQuaternion, xyz } from './frame';
import { PairRecord, Shape } from './records';
import { distanceOf, probeShape } from './shapes';

function touchParticles(pair: PairRecord): void {
  const body = pair.body;
  for (let p: u32 = 0; p < body.particleCount; p++) {
    const place = placeOf(pair, body.position[p]);
    const probe = probeShape(pair.collider, place);
    const depth = body.thickness - distanceOf(probe);
    if (!(depth > 0) || body.inverseMass[p] === 0) continue;
    const normal = xyz(probe);
    const motion = motionOf(pair, body.previous[p], body.position[p]);
    const approach = -dot(normal, motion);
    const stop = max<f32>(0, min<f32>(depth, approach));
    const slide = addProduct(motion, normal, splat(approach));
    const grip = min<f32>(1, (pair.friction * stop) / (length(slide) + 1e-20));
    const move = sub(scale(normal, stop), scale(slide, grip));
    // An overlap that was there before is removed slowly, and leaves no speed behind.
    const lift = toBody(pair, scale(normal, min<f32>(depth - stop, pair.recovery)));
    body.previous[p] = add(body.previous[p], lift);
    body.position[p] = add(body.position[p], add(toBody(pair, move), lift));
    const push = scale(move, -1 / body.inverseMass[p]);
    pair.push = add(pair.push, push);
    pair.torque = add(pair.torque, cross(place, push));
  }
}

export function collide(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.pairCount; i++) {
    const pair = island.pairs[i];
    const collider = pair.collider;
    if (collider.shape === Shape.mesh) continue;
    const share: f32 = 1 / f32(island.substeps);
    const turn = scale(sub(collider.endRotation, collider.startRotation), share);
    pair.stride = scale(pair.travel, share);
    pair.center = addProduct(pair.start, pair.stride, splat(f32(substep + 1)));
    setRotations(
      pair,
      unitQuaternion(addProduct(collider.startRotation, turn, splat(f32(substep)))),
      unitQuaternion(addProduct(collider.startRotation, turn, splat(f32(substep + 1)))),
    );
    pair.push = pair.torque = zero();
    touchParticles(pair);
    pair.impulse = add(pair.impulse, toBody(pair, pair.push));
    pair.angularImpulse = add(pair.angularImpulse, toBody(pair, pair.torque));
  }
}
