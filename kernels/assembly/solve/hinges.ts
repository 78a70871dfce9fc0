/** Bending between two triangles on the edge ab, with far corners c and d. */
import { BodyRecord } from '../layout/body';
import { addProduct, lane3, mul, splat, spread0, spread1, spread2, spread3, sub, sum } from '../math/vector';
import { List, next, skip } from '../memory';
import { solveCurvedHinges } from './curved-hinges';

/**
 * For cloth that does not stretch, the bend is the vector Σ gᵢ xᵢ, whose length is 2 sin(θ/2) (Bergou et al. 2006,
 * "A Quadratic Bending Model"). That is linear in the positions, so XPBD on it needs no root and no division.
 */
function solveFlatHinges(
  body: BodyRecord,
  from: u32,
  to: u32,
  multipliers: List<v128>,
  iterated: bool,
): void {
  let hinge = body.constraints.flatHinges[from];
  for (let i = from; i < to; i++, hinge = next(hinge)) {
    const a = hinge.a;
    const b = hinge.b;
    const c = hinge.c;
    const d = hinge.d;
    const xa = v128.load(a);
    const xb = v128.load(b);
    const xc = v128.load(c);
    const xd = v128.load(d);
    const gradient = hinge.gradient;
    const response = hinge.response;
    // The weights add up to zero, so measuring from a keeps the sum exact far from the origin.
    let bend = addProduct(mul(sub(xb, xa), spread1(gradient)), sub(xc, xa), spread2(gradient));
    bend = addProduct(bend, sub(xd, xa), spread3(gradient));
    if (iterated) {
      const removed = mul(gradient, response);
      bend = sub(bend, multipliers[i]);
      multipliers[i] = addProduct(multipliers[i], bend, splat(1 + sum(removed) + lane3(removed)));
    }
    v128.store(a, addProduct(xa, bend, spread0(response)));
    v128.store(b, addProduct(xb, bend, spread1(response)));
    v128.store(c, addProduct(xc, bend, spread2(response)));
    v128.store(d, addProduct(xd, bend, spread3(response)));
  }
}

/** Those that are solved in each substep. With `iterated`, each keeps its multiplier for the next iteration. */
export function solveHinges(body: BodyRecord, iterated: bool): void {
  const constraints = body.constraints;
  const multipliers = constraints.multipliers;
  solveFlatHinges(body, 0, constraints.solvedFlatHinges, multipliers, iterated);
  solveCurvedHinges(
    body,
    0,
    constraints.solvedCurvedHinges,
    skip(multipliers, constraints.flatHingeCount),
    iterated,
  );
}

export function solveHeldHinges(body: BodyRecord): void {
  const constraints = body.constraints;
  const unused = constraints.multipliers;
  solveFlatHinges(body, constraints.solvedFlatHinges, constraints.flatHingeCount, unused, false);
  solveCurvedHinges(body, constraints.solvedCurvedHinges, constraints.curvedHingeCount, unused, false);
}
