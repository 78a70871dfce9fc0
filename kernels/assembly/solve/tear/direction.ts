/** Finds the direction, in the rest shape, in which a body is stretched most: the main axis of Σ strain² d dᵀ. */
import { BodyRecord } from '../../layout/body';
import {
  addProduct,
  dot,
  length,
  mul,
  normalize,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  TINY,
} from '../../math/vector';
import { cornerOf, CrackRecord, originalOf } from './crack';

/** The sum over some edges, by columns, and the direction of the worst of them. */
@unmanaged
export class Stretch {
  x: v128;
  y: v128;
  z: v128;
  worstDirection: v128;
  worst: f32;
}

function addEdge(stretch: Stretch, body: BodyRecord, a: u32, b: u32): void {
  const edge = sub(body.particles.rest[a], body.particles.rest[b]);
  const span = length(sub(body.particles.position[a], body.particles.position[b]));
  const strain = min<f32>(max<f32>(span / (length(edge) + TINY) - 1, 0), 100);
  const direction = normalize(edge);
  const weighted = mul(direction, splat(strain * strain));
  stretch.x = addProduct(stretch.x, weighted, spread0(direction));
  stretch.y = addProduct(stretch.y, weighted, spread1(direction));
  stretch.z = addProduct(stretch.z, weighted, spread2(direction));
  if (strain <= stretch.worst) return;
  stretch.worst = strain;
  stretch.worstDirection = direction;
}

/** By power iteration. It empties the sum for the next use. */
function mainAxis(stretch: Stretch): v128 {
  let axis = stretch.worstDirection;
  for (let round = 0; round < 5; round++) {
    const partial = addProduct(mul(stretch.x, spread0(axis)), stretch.y, spread1(axis));
    axis = normalize(addProduct(partial, stretch.z, spread2(axis)));
  }
  memory.fill(changetype<usize>(stretch), 0, offsetof<Stretch>());
  return axis;
}

/** A fixed vector for each particle of the untorn mesh, each part from −1 to 1. */
export function grainAt(source: u32): v128 {
  let hash = i32x4.mul(i32x4.splat(source + 1), i32x4(0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0));
  hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), i32x4.splat(0x2c1b3c6d));
  return mul(f32x4.convert_i32x4_s(hash), splat(1 / f32(0x80000000)));
}

/** Over the edges from the current particle. */
export function stretchAt(stretch: Stretch, crack: CrackRecord, particle: u32): v128 {
  const body = crack.body;
  for (let i: u32 = 0; i < crack.starSize; i++) {
    for (let k: u32 = 0; k < body.topology.corners; k++)
      addEdge(stretch, body, originalOf(crack, cornerOf(body, crack.star[i], k)), particle);
  }
  return mainAxis(stretch);
}

/** Over the springs with an end within `reach` m of a particle. */
export function stretchAround(stretch: Stretch, body: BodyRecord, particle: u32, reach: f32): v128 {
  for (let i: u32 = 0; i < body.topology.springCount; i++) {
    const a = body.topology.springEnds[2 * body.topology.springEntities[i]];
    const b = body.topology.springEnds[2 * body.topology.springEntities[i] + 1];
    const toA = sub(body.particles.rest[a], body.particles.rest[particle]);
    const toB = sub(body.particles.rest[b], body.particles.rest[particle]);
    if (min<f32>(dot(toA, toA), dot(toB, toB)) <= reach * reach) addEdge(stretch, body, a, b);
  }
  return mainAxis(stretch);
}
