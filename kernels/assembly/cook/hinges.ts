/**
 * Turns each inner edge into a hinge of energy ½ k (θ − θ₀)², with k = B |e|² / (A₁ + A₂). On a grid and on
 * equilateral triangles alike, that sums to a plate's ½ B κ² for each m² (Grinspun et al. 2003, "Discrete Shells").
 */
import {
  FLAT_HINGE_ANGLE,
  MIN_HINGE_HEIGHT_FRACTION,
  RIGHT_ANGLE_TOLERANCE,
  SLIVER_HEIGHT_FRACTION,
  TWIST_COMPLIANCE_FACTOR,
} from '../../tolerances/solve';
import { BodyRecord, cookedOf } from '../layout/body';
import { HingeEdges } from '../layout/cooked-topology';
import {
  cross,
  div,
  dot,
  lane0,
  lane1,
  lane2,
  lane3,
  mul,
  scale,
  splat,
  spread0,
  sub,
  sum,
  sums,
} from '../math/vector';
import { exists, free, List, newRecord, NONE, rawList, reserveList, reserveRows, scratch } from '../memory';
import { stiffnessScale } from '../solve/material';
import { cookChainBending } from './chain-bending';
import { colouredOrder } from './colouring';
import { chooseHold } from './held-bending';

/** The edges that are hinges: the inner ones, less those that the threads cross if those bend. */
function cookHingeEdges(body: BodyRecord): HingeEdges {
  const surface = body.surface;
  const hinges = newRecord<HingeEdges>(body.topology.cooked);
  const edges = rawList<u32>(surface.edgeCount);
  const particles = rawList<u32>(4 * surface.edgeCount);
  for (let i: u32 = 0; i < surface.edgeCount; i++) {
    const edge = surface.edges[i];
    if (edge.right === NONE || edge.right === edge.left) continue;
    if (body.chains.bending && cookedOf(body).crossings.edges[i]) continue;
    v128.store(particles.addressOf(4 * hinges.count), v128.load(changetype<usize>(edge)));
    edges[hinges.count++] = i;
  }
  const order = colouredOrder(particles, hinges.count, body.particles.count);
  hinges.edges = reserveList(hinges, hinges.edges, hinges.count);
  for (let i: u32 = 0; i < hinges.count; i++) hinges.edges[i] = edges[order[i]];
  free(order);
  free(particles);
  free(edges);
  return hinges;
}

function hingeEdgesOf(body: BodyRecord): HingeEdges {
  const cooked = cookedOf(body);
  if (body.chains.bending)
    return exists(cooked.uncrossedHinges)
      ? cooked.uncrossedHinges
      : (cooked.uncrossedHinges = cookHingeEdges(body));
  return exists(cooked.allHinges) ? cooked.allHinges : (cooked.allHinges = cookHingeEdges(body));
}

/** Writes the addresses of four particles' positions over a record's first four fields. */
// @inline
function storeCorners<T>(row: T, body: BodyRecord, corners: List<u32>): void {
  const first = i32x4.splat(i32(body.particles.position.addressOf(0)));
  v128.store(changetype<usize>(row), i32x4.add(first, i32x4.shl(v128.load(corners.addressOf(0)), 4)));
}

/** Adds a hinge to its particles' bounds on (ω h)², by Gershgorin's theorem. `weights` is each one's √w |g|. */
// @inline
function addRates(rates: List<f32>, corners: List<u32>, weights: v128, compliance: f32): void {
  const added = scale(weights, (sum(weights) + lane3(weights)) / compliance);
  rates[corners[0]] += lane0(added);
  rates[corners[1]] += lane1(added);
  rates[corners[2]] += lane2(added);
  rates[corners[3]] += lane3(added);
}

export function cookHinges(body: BodyRecord): void {
  body.constraints.flatHingeCount = body.constraints.curvedHingeCount = 0;
  body.constraints.solvedFlatHinges = body.constraints.solvedCurvedHinges = 0;
  body.constraints.bendingHold = 0;
  body.chains.bending = false;
  if (body.params.flexuralRigidity === 0) return;
  const rates = scratch<f32>(body.particles.count);
  cookChainBending(body, rates);
  const hinges = hingeEdgesOf(body);
  const count = hinges.count;
  const inverseMass = body.particles.inverseMass;
  const softness: f32 =
    1 / (TWIST_COMPLIANCE_FACTOR * body.params.flexuralRigidity * body.params.step * body.params.step);

  for (let i: u32 = 0; i < count; i++) {
    const corners = changetype<List<u32>>(body.surface.edges[hinges.edges[i]]);
    const w = f32x4(
      inverseMass[corners[0]],
      inverseMass[corners[1]],
      inverseMass[corners[2]],
      inverseMass[corners[3]],
    );
    if (!v128.any_true(w)) continue;
    const a = body.particles.rest[corners[0]];
    const edge = sub(body.particles.rest[corners[1]], a);
    const left = sub(body.particles.rest[corners[2]], a);
    const right = sub(body.particles.rest[corners[3]], a);
    const leftNormal = cross(edge, left);
    const rightNormal = cross(right, edge);
    const squares = sums(
      mul(edge, edge),
      mul(leftNormal, leftNormal),
      mul(rightNormal, rightNormal),
      mul(leftNormal, rightNormal),
    );
    const roots = f32x4.sqrt(squares);
    const edgeSquared = lane0(squares);
    if (!(
      lane1(roots) > SLIVER_HEIGHT_FRACTION * edgeSquared &&
      lane2(roots) > SLIVER_HEIGHT_FRACTION * edgeSquared
    ))
      continue;
    const area: f32 = 0.5 * (lane1(roots) + lane2(roots));
    const isDiagonal =
      body.chains.bending &&
      abs<f32>(dot(left, sub(edge, left))) + abs<f32>(dot(right, sub(edge, right))) <
        RIGHT_ANGLE_TOLERANCE * area;
    const compliance =
      (isDiagonal
        ? (TWIST_COMPLIANCE_FACTOR * softness * edgeSquared) / (2 * area)
        : (softness * area) / edgeSquared) / stiffnessScale(body, corners[0], corners[1]);
    const normals = lane1(roots) * lane2(roots);
    const sine = (dot(leftNormal, right) * lane0(roots)) / normals;

    // On a flat hinge the angle is Σ gᵢ xᵢ: each wing's rise above the edge, over its distance from it.
    const inverseHeights = div(spread0(roots), roots);
    const along = div(sums(edge, mul(edge, left), mul(edge, right), edge), splat(edgeSquared));
    const both = lane1(inverseHeights) + lane2(inverseHeights);
    const atB = lane1(along) * lane1(inverseHeights) + lane2(along) * lane2(inverseHeights);
    const gradient = f32x4(atB - both, -atB, lane1(inverseHeights), lane2(inverseHeights));
    addRates(rates, corners, mul(f32x4.sqrt(w), f32x4.abs(gradient)), compliance);

    if (abs<f32>(sine) < FLAT_HINGE_ANGLE && lane3(squares) > 0) {
      const response = mul(w, gradient);
      const inverseEffectiveMass = mul(response, gradient);
      if (body.constraints.flatHingeCount === 0)
        body.constraints.flatHinges = reserveRows(body, body.constraints.flatHinges, count - i);
      const flat = body.constraints.flatHinges[body.constraints.flatHingeCount++];
      storeCorners(flat, body, corners);
      flat.gradient = gradient;
      flat.response = scale(
        response,
        -1 /
          (lane0(inverseEffectiveMass) +
            lane1(inverseEffectiveMass) +
            lane2(inverseEffectiveMass) +
            lane3(inverseEffectiveMass) +
            compliance),
      );
    } else {
      if (body.constraints.curvedHingeCount === 0)
        body.constraints.curvedHinges = reserveRows(body, body.constraints.curvedHinges, count - i);
      const curved = body.constraints.curvedHinges[body.constraints.curvedHingeCount++];
      storeCorners(curved, body, corners);
      curved.inverseMasses = w;
      curved.restSine = sine;
      curved.restCosine = lane3(squares) / normals;
      curved.compliance = compliance;
      curved.leastHeight = (MIN_HINGE_HEIGHT_FRACTION * min<f32>(lane1(roots), lane2(roots))) / lane0(roots);
    }
  }
  chooseHold(body, rates);
  free(rates);
}
