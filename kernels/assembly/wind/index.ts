/** The force of the air on each triangle. */
import { BodyRecord, hoist } from '../layout/body';
import { IslandRecord } from '../layout/island';
import {
  addAt,
  addProduct,
  cross,
  div,
  greater,
  lesser,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  sums,
  TINY,
  vector,
  zero,
} from '../math/vector';
import { next } from '../memory';

/**
 * F = ½ ρ A |v| (C (v · n) n + Cₛ (v − (v · n) n)), with v the air's velocity relative to the face. Each of the two
 * factors is capped at mass / h, so that a substep never does more than stop the relative motion. The force
 * is made to count for `substeps` of them.
 */
function addAerodynamicForces(body: BodyRecord, substeps: f32): void {
  const count = body.particles.count;
  const relative = body.air.relativeVelocity;
  const velocity = body.particles.velocity;
  const air = body.air.velocity;
  if (body.air.windy) for (let p: u32 = 0; p < count; p++) relative[p] = sub(air[p], velocity[p]);
  else for (let p: u32 = 0; p < count; p++) relative[p] = f32x4.neg(velocity[p]);

  // One ½ is the formula's, and one turns a cross product into an area. A closed surface meets the air twice, at its
  // front and at its back, where a sheet meets it once.
  const factor: f32 = substeps * (body.surface.closed ? 0.125 : 0.25);
  const coefficients = hoist(body, vector(factor * body.params.drag, factor * body.params.skinDrag, 0));
  const inverseStep = hoist(body, splat(1 / body.params.step));
  const tiny = hoist(body, splat(TINY * 1e-10));
  const positions = body.particles.position.addressOf(0);
  const airs = relative.addressOf(0);
  const forces = body.particles.force.addressOf(0);
  let face = body.air.faces[0];
  for (let remaining = body.surface.triangleCount; remaining > 0; remaining--, face = next(face)) {
    const a = face.a;
    const b = face.b;
    const c = face.c;
    const corner = v128.load(positions + a);
    const normal = cross(sub(v128.load(positions + b), corner), sub(v128.load(positions + c), corner));
    const shares = face.shares;
    const shareA = spread0(shares);
    const shareB = spread1(shares);
    const shareC = spread2(shares);
    const flow = addProduct(
      addProduct(mul(v128.load(airs + a), shareA), v128.load(airs + b), shareB),
      v128.load(airs + c),
      shareC,
    );
    const dots = sums(mul(normal, normal), mul(flow, flow), mul(flow, normal), zero());
    const normalSquared = spread0(dots);
    const swept = f32x4.sqrt(mul(normalSquared, spread1(dots)));
    const drags = lesser(mul(coefficients, swept), mul(splat(face.mass), inverseStep));
    const along = spread1(drags);
    const across = mul(sub(spread0(drags), along), div(spread2(dots), greater(normalSquared, tiny)));
    const force = addProduct(mul(flow, along), normal, across);
    addAt(forces + a, mul(force, shareA));
    addAt(forces + b, mul(force, shareB));
    addAt(forces + c, mul(force, shareC));
  }
}

/** The wind's force changes little in this time, in s. Where two substeps fit in it, one push serves both. */
const STEADY_TIME: f32 = 1 / 250;

export function applyWind(island: IslandRecord, substep: u32): void {
  for (let i: u32 = 0; i < island.bodyCount; i++) {
    const body = island.bodies[i];
    // Still air is left even, since it is what brings cloth to rest.
    const paired = body.air.windy && island.step * 2 < STEADY_TIME;
    if (body.params.drag + body.params.skinDrag === 0 || (paired && substep % 2 === 1)) continue;
    addAerodynamicForces(body, paired && substep + 1 < island.substeps ? 2 : 1);
  }
}
