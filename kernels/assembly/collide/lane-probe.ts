/** The distance to a convex collider from four points at once, one in each lane. All is in the body's frame. */
import { Shape } from '../../../components/enums';
import { MIN_DIRECTION_LENGTH } from '../../tolerances/collide';
import { ColliderRecord, PairRecord } from '../layout/collider';
import { dots, spreadOf } from '../math/lanes';
import {
  addProduct,
  div,
  greater,
  lesser,
  mul,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  sub,
  zero,
} from '../math/vector';
import { List } from '../memory';
import { toBody } from './frame';

/** The four points' dot products with a vector of the pair. */
// @inline
export function along(pair: PairRecord, field: usize, x: v128, y: v128, z: v128): v128 {
  return dots(x, y, z, spreadOf(pair, field, 0), spreadOf(pair, field, 1), spreadOf(pair, field, 2));
}

/** How far each value lies outside ± one of the shape's half sizes. */
// @inline
function beyond(collider: ColliderRecord, axis: u32, values: v128): v128 {
  const half = v128.load32_splat(
    changetype<usize>(collider) + axis * sizeof<f32>(),
    offsetof<ColliderRecord>('upper'),
  );
  return sub(values, greater(lesser(values, half), f32x4.neg(half)));
}

/** Call it once the pair's frame is set, and before `probeLanes`. A plane's normal is the same for all points. */
// @inline
export function beginProbes(pair: PairRecord): void {
  const normal = toBody(pair, pair.collider.face0);
  pair.normalX = spread0(normal);
  pair.normalY = spread1(normal);
  pair.normalZ = spread2(normal);
}

/** The height over the highest face. Near an edge that is less than the distance. */
// @inline
function probeFaces(pair: PairRecord, x: v128, y: v128, z: v128): v128 {
  const faces = changetype<List<v128>>(changetype<usize>(pair.collider) + offsetof<ColliderRecord>('face0'));
  let highest = splat(-Infinity);
  for (let i: u32 = 0; i < 4; i++) {
    const normal = toBody(pair, faces[i]);
    const height = sub(dots(x, y, z, spread0(normal), spread1(normal), spread2(normal)), spread3(faces[i]));
    const higher = f32x4.gt(height, highest);
    highest = greater(highest, height);
    pair.normalX = v128.bitselect(spread0(normal), pair.normalX, higher);
    pair.normalY = v128.bitselect(spread1(normal), pair.normalY, higher);
    pair.normalZ = v128.bitselect(spread2(normal), pair.normalZ, higher);
  }
  return highest;
}

/**
 * As `probeShape`, for points that are given from the collider's centre. Returns the distances, and sets the pair's `normalX`,
 * `normalY` and `normalZ`. Inside a box or a cylinder, both are zero. A tetrahedron's are those of its highest face.
 */
// @inline
export function probeLanes(pair: PairRecord, x: v128, y: v128, z: v128): v128 {
  const collider = pair.collider;
  const shape = collider.shape;
  if (shape === Shape.plane) return dots(x, y, z, pair.normalX, pair.normalY, pair.normalZ);
  if (shape === Shape.tetrahedron) return probeFaces(pair, x, y, z);
  // (x, y, z) becomes the line from the nearest point of the shape's core, which the shape covers by `radius`.
  let radius = splat(collider.radius);
  if (shape !== Shape.sphere) {
    let up = along(pair, offsetof<PairRecord>('axisY'), x, y, z);
    if (shape === Shape.box) {
      const right = beyond(collider, 0, along(pair, offsetof<PairRecord>('axisX'), x, y, z));
      const back = beyond(collider, 2, along(pair, offsetof<PairRecord>('axisZ'), x, y, z));
      up = beyond(collider, 1, up);
      x = along(pair, offsetof<PairRecord>('inverseX'), right, up, back);
      y = along(pair, offsetof<PairRecord>('inverseY'), right, up, back);
      z = along(pair, offsetof<PairRecord>('inverseZ'), right, up, back);
      radius = zero();
    } else {
      const upX = spreadOf(pair, offsetof<PairRecord>('axisY'), 0);
      const upY = spreadOf(pair, offsetof<PairRecord>('axisY'), 1);
      const upZ = spreadOf(pair, offsetof<PairRecord>('axisY'), 2);
      x = sub(x, mul(up, upX));
      y = sub(y, mul(up, upY));
      z = sub(z, mul(up, upZ));
      if (shape === Shape.cylinder) {
        const outside = greater(zero(), sub(splat(1), div(radius, f32x4.sqrt(dots(x, y, z, x, y, z)))));
        x = mul(x, outside);
        y = mul(y, outside);
        z = mul(z, outside);
        up = beyond(collider, 1, up);
        radius = zero();
      } else {
        let ball = up;
        if (collider.lean !== 0)
          ball = addProduct(up, splat(collider.lean), f32x4.sqrt(dots(x, y, z, x, y, z)));
        ball = greater(lesser(ball, splat(collider.top)), splat(collider.bottom));
        up = sub(up, ball);
        radius = addProduct(splat(collider.midRadius), splat(collider.slope), ball);
      }
      x = addProduct(x, up, upX);
      y = addProduct(y, up, upY);
      z = addProduct(z, up, upZ);
    }
  }
  const distance = f32x4.sqrt(dots(x, y, z, x, y, z));
  const inverse = div(splat(1), greater(distance, splat(MIN_DIRECTION_LENGTH)));
  pair.normalX = mul(x, inverse);
  pair.normalY = mul(y, inverse);
  pair.normalZ = mul(z, inverse);
  return sub(distance, radius);
}
