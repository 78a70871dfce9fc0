/** Bending between two triangles on the edge ab, with far corners c and d. */
import { MAX_HINGE_TURN } from '../../tolerances/solve';
import { BodyRecord } from '../layout/body';
import {
  add,
  addAt,
  addProduct,
  cross,
  lane0,
  lane1,
  lane2,
  lane3,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  spread3,
  squaredLengths,
  sub,
  sum,
  sums,
  TINY,
} from '../math/vector';
import { List, next, skip } from '../memory';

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

/** XPBD on the dihedral angle, with C = 2 sin((θ − θ₀) / 2) and the gradients of Bridson et al. 2003. */
function solveCurvedHinges(
  body: BodyRecord,
  from: u32,
  to: u32,
  multipliers: List<v128>,
  iterated: bool,
): void {
  let hinge = body.constraints.curvedHinges[from];
  for (let i = from; i < to; i++, hinge = next(hinge)) {
    const a = v128.load(hinge.a);
    const edge = sub(v128.load(hinge.b), a);
    const left = sub(v128.load(hinge.c), a);
    const right = sub(v128.load(hinge.d), a);
    const leftNormal = cross(edge, left);
    const rightNormal = cross(right, edge);
    const squares = sums(
      mul(edge, edge),
      mul(leftNormal, leftNormal),
      mul(rightNormal, rightNormal),
      mul(leftNormal, rightNormal),
    );
    const roots = f32x4.sqrt(squares);
    const least = hinge.leastHeight * lane0(roots) + TINY;
    if (!(lane1(roots) > least && lane2(roots) > least)) continue;
    const dots = sums(mul(leftNormal, right), mul(edge, left), mul(edge, right), edge);
    const inverseNormals: f32 = 1 / (lane1(roots) * lane2(roots));
    const sine = lane0(dots) * lane0(roots) * inverseNormals;
    const cosine = lane3(squares) * inverseNormals;
    const chord = sqrt<f32>(abs<f32>(2 - 2 * (cosine * hinge.restCosine + sine * hinge.restSine)));
    const offSine = sine * hinge.restCosine - cosine * hinge.restSine;
    // Near rest the chord is lost in rounding, but it equals sin δ / cos(δ/2).
    let error = chord < 1 ? offSine / sqrt<f32>(1 - 0.25 * chord * chord) : copysign<f32>(chord, offSine);
    if (iterated) error -= lane0(multipliers[i]);

    const atC = scale(leftNormal, lane0(roots) / lane1(squares));
    const atD = scale(rightNormal, lane0(roots) / lane2(squares));
    const alongEdge = scale(dots, -1 / lane0(squares));
    const atB = addProduct(mul(atC, spread1(alongEdge)), atD, spread2(alongEdge));
    const atA = f32x4.neg(add(add(atC, atD), atB));
    const weighted = mul(squaredLengths(atA, atB, atC, atD), hinge.inverseMasses);
    const inverseEffectiveMass = sum(weighted) + lane3(weighted);
    let multiplier = error / (inverseEffectiveMass + hinge.compliance + TINY);
    if (abs<f32>(multiplier) * inverseEffectiveMass > MAX_HINGE_TURN)
      multiplier = copysign<f32>(MAX_HINGE_TURN / inverseEffectiveMass, error);
    if (iterated) multipliers[i] = add(multipliers[i], splat(multiplier * hinge.compliance));
    const moves = scale(hinge.inverseMasses, -multiplier);
    addAt(hinge.a, mul(atA, spread0(moves)));
    addAt(hinge.b, mul(atB, spread1(moves)));
    addAt(hinge.c, mul(atC, spread2(moves)));
    addAt(hinge.d, mul(atD, spread3(moves)));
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
