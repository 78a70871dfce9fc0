/** Tells whether a list of candidates is still valid, by testing four particles at a time against their search margins. */
import { PairRecord } from '../layout/collider';
import { dots, ws, xs, ys, zs, spreadOf } from '../math/lanes';
import { cross, mul, sub, zero } from '../math/vector';
import { List, skip } from '../memory';
import { BLOCK, blockEnd, listNearBlocks, pathIsFar } from './blocks';
import { rangeOf } from './features';
import { dynamicDisplacement } from './frame';
import { along } from './lane-probe';

/** Rewrites a block's margins, four at a time, as their x, their y, their z and their squared radii. */
export function turnIntoLanes(kept: List<v128>): void {
  for (let group: u32 = 0; group < BLOCK; group += 4) {
    const a = kept[group];
    const b = kept[group + 1];
    const c = kept[group + 2];
    const d = kept[group + 3];
    kept[group] = xs(a, b, c, d);
    kept[group + 1] = ys(a, b, c, d);
    kept[group + 2] = zs(a, b, c, d);
    kept[group + 3] = mul(ws(a, b, c, d), ws(a, b, c, d));
  }
}

/** Along one axis of the collider: how far four particles are from the centres of their search margins. */
// @inline
function offsetAlong(
  pair: PairRecord,
  axis: u32,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  margins: List<v128>,
): v128 {
  const row = offsetof<PairRecord>('local0') + axis * sizeof<v128>();
  const local = along(pair, row, xs(a, b, c, d), ys(a, b, c, d), zs(a, b, c, d));
  return sub(sub(local, spreadOf(pair, offsetof<PairRecord>('motion0'), axis)), margins[axis]);
}

/** Whether every particle near the collider has a search margin, and is still inside it. */
export function listHolds(pair: PairRecord): bool {
  const range = rangeOf(pair);
  const body = pair.body;
  const position = body.particles.position;
  // The rows of `currentPosition`, which is affine, and its value at the collider's centre.
  const shift = pair.dynamic ? dynamicDisplacement(pair, zero()) : zero();
  const turn = pair.dynamic ? mul(pair.torque, pair.collider.inverseInertia) : zero();
  const x = sub(pair.inverseX, cross(turn, pair.inverseX));
  const y = sub(pair.inverseY, cross(turn, pair.inverseY));
  const z = sub(pair.inverseZ, cross(turn, pair.inverseZ));
  pair.local0 = xs(x, y, z, zero());
  pair.local1 = ys(x, y, z, zero());
  pair.local2 = zs(x, y, z, zero());
  pair.motion0 = shift;
  let kept: u32 = 0;
  for (let i: u32 = 0, blockCount = listNearBlocks(pair, range); i < blockCount; i++) {
    const first = body.collide.nearBlocks[i];
    while (pair.keptBlocks[kept] < first) kept++;
    if (pair.keptBlocks[kept] !== first) return false;
    let margins = skip(pair.margins, BLOCK * kept);
    for (let p = first, last = blockEnd(body, first) - 1; p <= last; p += 4, margins = skip(margins, 4)) {
      const a = sub(position[p], pair.center);
      const b = sub(position[min<u32>(p + 1, last)], pair.center);
      const c = sub(position[min<u32>(p + 2, last)], pair.center);
      const d = sub(position[min<u32>(p + 3, last)], pair.center);
      const offsetX = offsetAlong(pair, 0, a, b, c, d, margins);
      const offsetY = offsetAlong(pair, 1, a, b, c, d, margins);
      const offsetZ = offsetAlong(pair, 2, a, b, c, d, margins);
      const inside = f32x4.le(dots(offsetX, offsetY, offsetZ, offsetX, offsetY, offsetZ), margins[3]);
      for (let lanes = 15 ^ i32x4.bitmask(inside); lanes; lanes &= lanes - 1)
        if (p + ctz(lanes) <= last && !pathIsFar(pair, p + ctz(lanes), range)) return false;
    }
  }
  return true;
}
