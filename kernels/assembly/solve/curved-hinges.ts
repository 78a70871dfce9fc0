/** Bending about a rest angle, between two triangles on the edge ab, with far corners c and d. */
import { MAX_HINGE_TURN } from '../../tolerances/solve';
import { BodyRecord, hoist } from '../layout/body';
import { CurvedHinge } from '../layout/constraints';
import { backs, determinant, dots, fronts, high, low, ws, xs, ys, zs } from '../math/lanes';
import {
  add,
  addAt,
  addProduct,
  div,
  greater,
  lesser,
  mul,
  splat,
  spread0,
  sub,
  TINY,
  zero,
} from '../math/vector';
import { List, next } from '../memory';

/** Whether two hinges share no particle. */
// @inline
function areApart(first: CurvedHinge, second: CurvedHinge): bool {
  const own = v128.load(changetype<usize>(first));
  const other = v128.load(changetype<usize>(second));
  const near = v128.or(i32x4.eq(own, other), i32x4.eq(own, v128.shuffle<i32>(other, other, 1, 2, 3, 0)));
  const far = v128.or(
    i32x4.eq(own, v128.shuffle<i32>(other, other, 2, 3, 0, 1)),
    i32x4.eq(own, v128.shuffle<i32>(other, other, 3, 0, 1, 2)),
  );
  return !v128.any_true(v128.or(near, far));
}

/** Moves one corner of each of four hinges. `corner` is the offset of its address. */
// @inline
function moveCorners(
  h0: CurvedHinge,
  h1: CurvedHinge,
  h2: CurvedHinge,
  h3: CurvedHinge,
  corner: usize,
  x: v128,
  y: v128,
  z: v128,
): void {
  addAt(load<usize>(changetype<usize>(h0) + corner), fronts(low(x, y), low(z, zero())));
  addAt(load<usize>(changetype<usize>(h1) + corner), backs(low(x, y), low(z, zero())));
  addAt(load<usize>(changetype<usize>(h2) + corner), fronts(high(x, y), high(z, zero())));
  addAt(load<usize>(changetype<usize>(h3) + corner), backs(high(x, y), high(z, zero())));
}

/**
 * XPBD on the dihedral angle, with C = 2 sin((θ − θ₀) / 2) and the gradients of Bridson et al. 2003. Each is a blend of the
 * two triangles' normals, l and r. Up to four hinges in a row that share no particle are solved at once, a lane each.
 */
export function solveCurvedHinges(
  body: BodyRecord,
  from: u32,
  to: u32,
  multipliers: List<v128>,
  iterated: bool,
): void {
  const one = hoist(body, splat(1));
  const tiny = hoist(body, splat(TINY));
  for (let i = from, count: u32 = 0; i < to; i += count) {
    const h0 = body.constraints.curvedHinges[i];
    let h1 = next(h0);
    let h2 = next(h1);
    let h3 = next(h2);
    count = 1;
    if (i + 1 < to && areApart(h0, h1)) count = 2;
    if (count === 2 && i + 2 < to && areApart(h0, h2) && areApart(h1, h2)) count = 3;
    if (count === 3 && i + 3 < to && areApart(h0, h3) && areApart(h1, h3) && areApart(h2, h3)) count = 4;
    // A lane that is left over repeats the first, and moves nothing.
    if (count < 2) h1 = h0;
    if (count < 3) h2 = h0;
    if (count < 4) h3 = h0;

    const a0 = v128.load(h0.a);
    const a1 = v128.load(h1.a);
    const a2 = v128.load(h2.a);
    const a3 = v128.load(h3.a);
    const e0 = sub(v128.load(h0.b), a0);
    const e1 = sub(v128.load(h1.b), a1);
    const e2 = sub(v128.load(h2.b), a2);
    const e3 = sub(v128.load(h3.b), a3);
    const ex = xs(e0, e1, e2, e3);
    const ey = ys(e0, e1, e2, e3);
    const ez = zs(e0, e1, e2, e3);
    const c0 = sub(v128.load(h0.c), a0);
    const c1 = sub(v128.load(h1.c), a1);
    const c2 = sub(v128.load(h2.c), a2);
    const c3 = sub(v128.load(h3.c), a3);
    const cx = xs(c0, c1, c2, c3);
    const cy = ys(c0, c1, c2, c3);
    const cz = zs(c0, c1, c2, c3);
    const d0 = sub(v128.load(h0.d), a0);
    const d1 = sub(v128.load(h1.d), a1);
    const d2 = sub(v128.load(h2.d), a2);
    const d3 = sub(v128.load(h3.d), a3);
    const dx = xs(d0, d1, d2, d3);
    const dy = ys(d0, d1, d2, d3);
    const dz = zs(d0, d1, d2, d3);
    const lx = determinant(ey, cz, ez, cy);
    const ly = determinant(ez, cx, ex, cz);
    const lz = determinant(ex, cy, ey, cx);
    const rx = determinant(dy, ez, dz, ey);
    const ry = determinant(dz, ex, dx, ez);
    const rz = determinant(dx, ey, dy, ex);
    const ee = dots(ex, ey, ez, ex, ey, ez);
    const ll = dots(lx, ly, lz, lx, ly, lz);
    const rr = dots(rx, ry, rz, rx, ry, rz);
    const lr = dots(lx, ly, lz, rx, ry, rz);
    const edge = f32x4.sqrt(ee);

    const rest0 = v128.load(changetype<usize>(h0), offsetof<CurvedHinge>('restSine'));
    const rest1 = v128.load(changetype<usize>(h1), offsetof<CurvedHinge>('restSine'));
    const rest2 = v128.load(changetype<usize>(h2), offsetof<CurvedHinge>('restSine'));
    const rest3 = v128.load(changetype<usize>(h3), offsetof<CurvedHinge>('restSine'));
    const restSine = xs(rest0, rest1, rest2, rest3);
    const restCosine = ys(rest0, rest1, rest2, rest3);
    const compliance = zs(rest0, rest1, rest2, rest3);
    const least = addProduct(tiny, ws(rest0, rest1, rest2, rest3), edge);
    const left = f32x4.sqrt(ll);
    const right = f32x4.sqrt(rr);
    const used = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count));
    const holds = v128.and(used, f32x4.gt(lesser(left, right), least));

    const inverseNormals = div(one, mul(left, right));
    const sine = mul(mul(dots(lx, ly, lz, dx, dy, dz), edge), inverseNormals);
    const cosine = mul(lr, inverseNormals);
    const offSine = determinant(sine, restCosine, cosine, restSine);
    const offCosine = addProduct(mul(cosine, restCosine), sine, restSine);
    // Near rest the chord √(2 − 2 cos δ) is lost in rounding, but it equals sin δ / cos(δ/2).
    const isNear = f32x4.gt(offCosine, splat(0.5));
    const root = f32x4.sqrt(
      f32x4.abs(
        v128.bitselect(mul(add(one, offCosine), splat(0.5)), mul(sub(one, offCosine), splat(2)), isNear),
      ),
    );
    let error = v128.bitselect(div(offSine, root), v128.or(root, v128.and(offSine, splat(-0.0))), isNear);
    if (iterated)
      error = sub(
        error,
        xs(
          multipliers[i],
          multipliers[i + min(1, count - 1)],
          multipliers[i + min(2, count - 1)],
          multipliers[i + count - 1],
        ),
      );

    // The gradients are cl l at c, dr r at d, bl l + br r at b, and minus their sum at a.
    const cl = div(edge, ll);
    const dr = div(edge, rr);
    const along = div(splat(-1), ee);
    const bl = mul(mul(dots(ex, ey, ez, cx, cy, cz), along), cl);
    const br = mul(mul(dots(ex, ey, ez, dx, dy, dz), along), dr);
    const al = f32x4.neg(add(cl, bl));
    const ar = f32x4.neg(add(dr, br));
    const wa = xs(h0.inverseMasses, h1.inverseMasses, h2.inverseMasses, h3.inverseMasses);
    const wb = ys(h0.inverseMasses, h1.inverseMasses, h2.inverseMasses, h3.inverseMasses);
    const wc = zs(h0.inverseMasses, h1.inverseMasses, h2.inverseMasses, h3.inverseMasses);
    const wd = ws(h0.inverseMasses, h1.inverseMasses, h2.inverseMasses, h3.inverseMasses);
    const onLeft = dots(wa, wb, wc, mul(al, al), mul(bl, bl), mul(cl, cl));
    const onRight = dots(wa, wb, wd, mul(ar, ar), mul(br, br), mul(dr, dr));
    const onBoth = addProduct(mul(wa, mul(al, ar)), wb, mul(bl, br));
    const inverseEffectiveMass = greater(tiny, dots(onLeft, onRight, add(onBoth, onBoth), ll, rr, lr));
    const most = div(splat(MAX_HINGE_TURN), inverseEffectiveMass);
    const free = div(error, add(inverseEffectiveMass, compliance));
    const multiplier = v128.and(greater(f32x4.neg(most), lesser(free, most)), holds);
    let kept = v128.and(mul(multiplier, compliance), holds);
    for (let k: u32 = 0; iterated && k < count; k++, kept = v128.shuffle<f32>(kept, kept, 1, 2, 3, 0))
      multipliers[i + k] = add(multipliers[i + k], spread0(kept));

    const aStep = f32x4.neg(mul(wa, multiplier));
    const aLeft = v128.and(mul(al, aStep), holds);
    const aRight = v128.and(mul(ar, aStep), holds);
    moveCorners(
      h0,
      h1,
      h2,
      h3,
      offsetof<CurvedHinge>('a'),
      addProduct(mul(lx, aLeft), rx, aRight),
      addProduct(mul(ly, aLeft), ry, aRight),
      addProduct(mul(lz, aLeft), rz, aRight),
    );
    const bStep = f32x4.neg(mul(wb, multiplier));
    const bLeft = v128.and(mul(bl, bStep), holds);
    const bRight = v128.and(mul(br, bStep), holds);
    moveCorners(
      h0,
      h1,
      h2,
      h3,
      offsetof<CurvedHinge>('b'),
      addProduct(mul(lx, bLeft), rx, bRight),
      addProduct(mul(ly, bLeft), ry, bRight),
      addProduct(mul(lz, bLeft), rz, bRight),
    );
    const cStep = f32x4.neg(mul(wc, multiplier));
    const cLeft = v128.and(mul(cl, cStep), holds);
    moveCorners(h0, h1, h2, h3, offsetof<CurvedHinge>('c'), mul(lx, cLeft), mul(ly, cLeft), mul(lz, cLeft));
    const dStep = f32x4.neg(mul(wd, multiplier));
    const dRight = v128.and(mul(dr, dStep), holds);
    moveCorners(
      h0,
      h1,
      h2,
      h3,
      offsetof<CurvedHinge>('d'),
      mul(rx, dRight),
      mul(ry, dRight),
      mul(rz, dRight),
    );
  }
}
