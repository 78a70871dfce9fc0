/** The force of the air on each face. */
import {
  AIR_FORCE_HOLD_FRACTION,
  MAX_AIR_FORCE_HOLD,
  MAX_SOLID_AIR_FORCE_HOLD,
  MIN_AIR_FORCE_HOLD,
} from '../../tolerances/wind';
import { BodyRecord, hoist, isRope, isSolid, meetsAir } from '../layout/body';
import { IslandRecord } from '../layout/island';
import {
  add,
  addAt,
  addProduct,
  clamp,
  cross,
  div,
  greater,
  length,
  lesser,
  mul,
  span,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  sums,
  TINY,
  vector,
  zero,
} from '../math/vector';
import { next, skip } from '../memory';
import { findRopeForces } from './rope';

/**
 * F = ½ ρ A |v| (C (v · n) n + Cₛ (v − (v · n) n)), with v the air's velocity relative to the face. Each of the two
 * factors is capped at mass over the time for which the force is held, so that it never does more than stop the relative
 * motion.
 */
function findForces(body: BodyRecord): void {
  if (isRope(body)) return findRopeForces(body);
  const count = body.particles.count;
  const relative = body.air.relativeVelocity;
  const velocity = body.particles.velocity;
  const air = body.air.velocity;
  if (body.air.windy) for (let p: u32 = 0; p < count; p++) relative[p] = sub(air[p], velocity[p]);
  else for (let p: u32 = 0; p < count; p++) relative[p] = f32x4.neg(velocity[p]);

  // One ½ is the formula's, and one turns a cross product into an area. A closed surface meets the air twice, at its
  // front and at its back, where a sheet meets it once.
  const factor: f32 = body.surface.closed ? 0.125 : 0.25;
  const coefficients = hoist(body, vector(factor * body.params.drag, factor * body.params.skinDrag, 0));
  const inverseTime = hoist(body, splat(1 / (body.params.step * f32(body.air.heldSubsteps))));
  const tiny = hoist(body, splat(TINY * 1e-10));
  const positions = body.particles.position.addressOf(0);
  const airs = relative.addressOf(0);
  body.air.force.fillBytes(0, count);
  const forces = body.air.force.addressOf(0);
  let face = body.air.faces[0];
  const end = body.air.faces[body.air.faceCount];
  for (let mass = body.air.faceMasses; face !== end; face = next(face), mass = skip(mass, 1)) {
    const a = face.a;
    const b = face.b;
    const c = face.c;
    const d = face.d;
    const normal = cross(span(positions + a, positions + c), span(positions + b, positions + d));
    const fractions = face.fractions;
    const fractionA = spread0(fractions);
    const fractionB = spread1(fractions);
    const fractionC = spread2(fractions);
    const fractionD = spread3(fractions);
    const flow = add(
      addProduct(mul(v128.load(airs + a), fractionA), v128.load(airs + b), fractionB),
      addProduct(mul(v128.load(airs + c), fractionC), v128.load(airs + d), fractionD),
    );
    const dots = sums(mul(normal, normal), mul(flow, flow), mul(flow, normal), zero());
    const normalSquared = spread0(dots);
    const swept = f32x4.sqrt(mul(normalSquared, spread1(dots)));
    const drags = lesser(mul(coefficients, swept), mul(splat(mass[0]), inverseTime));
    const along = spread1(drags);
    const across = mul(sub(spread0(drags), along), div(spread2(dots), greater(normalSquared, tiny)));
    const force = addProduct(mul(flow, along), normal, across);
    addAt(forces + a, mul(force, fractionA));
    addAt(forces + b, mul(force, fractionB));
    addAt(forces + c, mul(force, fractionC));
    addAt(forces + d, mul(force, fractionD));
  }
}

function substepsToHold(body: BodyRecord): u32 {
  let fastest = zero();
  const air = body.air.velocity;
  for (let p: u32 = 0, count = body.air.windy ? body.particles.count : 0; p < count; p++)
    fastest = greater(fastest, f32x4.abs(air[p]));
  const speed = length(fastest) + body.bounds.speed;
  const arealDensity = f32(body.particles.totalMass) / body.surface.restArea;
  const rate: f32 = (0.5 * max<f32>(body.params.drag, body.params.skinDrag) * speed) / arealDensity;
  const most = isSolid(body) ? MAX_SOLID_AIR_FORCE_HOLD : MAX_AIR_FORCE_HOLD;
  return max<u32>(1, u32(clamp(AIR_FORCE_HOLD_FRACTION / rate, MIN_AIR_FORCE_HOLD, most) / body.params.step));
}

/** Finding the forces costs as much as the constraints, and they change far more slowly than a substep. */
export function applyWind(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    if (!meetsAir(body)) continue;
    if (substep === 0) body.air.heldSubsteps = substepsToHold(body);
    if (substep % body.air.heldSubsteps === 0) findForces(body);
    // A game's system may read the sum. Otherwise `integrate` takes the air's force from where it is.
    if (!island.lockstep) continue;
    const force = body.particles.force;
    const held = body.air.force;
    for (let p: u32 = 0, count = body.particles.count; p < count; p++) force[p] = add(force[p], held[p]);
  }
}
