/**
 * Lists the edges and faces of a body that may touch a collider's features, and keeps the list from substep to substep
 * (a Verlet list). Each particle gets a search margin, a sphere in the collider's frame that is stored as (centre,
 * radius). The list is valid while every particle is inside its margin.
 */
import { Shape } from '../../../components/enums';
import {
  CANDIDATE_MARGIN_FACTOR,
  MAX_CANDIDATE_MARGIN,
  MIN_CANDIDATE_MARGIN,
} from '../../tolerances/collide';
import { PairRecord } from '../layout/collider';
import { boxesApart } from '../math/box';
import {
  add,
  addProduct,
  dot,
  greater,
  lane3,
  length,
  lesser,
  mul,
  scale,
  splat,
  spread3,
  sub,
  sums,
  transform,
  xyz,
  zero,
} from '../math/vector';
import { NONE, skip } from '../memory';
import { BLOCK, blockEnd, listNearBlocks } from './blocks';
import {
  canPenetrate,
  distanceToCorners,
  distanceToFeatures,
  closeRangeOf,
  hasPenetratingFeatures,
  rangeOf,
  stopCreep,
} from './features';
import { currentPosition, localMotion, toBody } from './frame';
import { solveLinear, staysLinear } from './linear';
import { listHolds, turnIntoLanes } from './margins';
import { distanceOf, isConvex, probeOf, probeShape } from './shapes';
import { collidePart, FACE, greatest, leansInto, loadTriangle, probePart } from './triangle';

/** What a search knows of a particle: its triangles cannot touch; they can; they can even if their other corners are far. */
const FAR: u8 = 0;
const NEAR: u8 = 1;
const CLOSE: u8 = 2;

/** Most candidates never touch. Each keeps the plane that last separated it from its feature, and that is tried first. */
function solveCandidates(pair: PairRecord): void {
  const position = pair.body.particles.position;
  for (let i: u32 = 0; i < pair.candidateCount; i++) {
    const candidate = pair.candidates[i];
    if (v128.any_true(candidate.weights)) {
      solveLinear(pair, candidate);
      continue;
    }
    const normal = toBody(pair, candidate.plane);
    const heights = sums(
      mul(normal, sub(position[candidate.a], pair.center)),
      mul(normal, sub(position[candidate.b], pair.center)),
      mul(normal, sub(position[candidate.c], pair.center)),
      zero(),
    );
    if ((i32x4.bitmask(f32x4.gt(heights, spread3(candidate.plane))) & 7) === 7) continue;
    pair.particles = i32x4(candidate.a, candidate.b, candidate.c, 0);
    loadTriangle(pair);
    const plane = collidePart(pair, candidate.feature, candidate.feature.isCorner ? FACE : 0);
    // A dynamic collider is pushed away from where its frame is.
    if (!pair.dynamic) candidate.plane = plane;
  }
  stopCreep(pair);
}

/**
 * Whether three search margins are all clear of a convex shape. The shape lies behind the plane probed from their
 * middle.
 */
// @inline
function isClear(pair: PairRecord, a: v128, b: v128, c: v128): bool {
  if (!isConvex(pair.collider)) return false;
  const middle = xyz(scale(add(add(a, b), c), 1 / <f32>3));
  const probe = probeShape(pair.collider, middle);
  const down = probeOf(probe, -1);
  const heights = sums(mul(down, a), mul(down, b), mul(down, c), zero());
  const least = splat(dot(probe, middle) - distanceOf(probe) + pair.clearance);
  return (i32x4.bitmask(f32x4.gt(heights, least)) & 7) === 7;
}

/** Lists a face with the corners that it may touch, or an edge, where c is b, with the feature edges. */
function listFeatures(pair: PairRecord, a: u32, b: u32, c: u32): void {
  const collider = pair.collider;
  const margins = pair.body.collide.margins;
  if (isClear(pair, margins[a], margins[b], margins[c])) return;
  const most = greater(greater(margins[a], margins[b]), margins[c]);
  const reach = lane3(most) + pair.clearance;
  const lower = sub(lesser(lesser(margins[a], margins[b]), margins[c]), splat(reach));
  const upper = add(most, splat(reach));
  for (let n: u32 = 0; n < collider.featureNodeCount;) {
    const node = collider.featureNodes[n++];
    if (boxesApart(lower, upper, node.lower, node.upper) || !canPenetrate(pair, node.bend, node.curvature)) {
      n = node.after;
      continue;
    }
    for (let i = node.first, end = i + node.count; i < end; i++) {
      const feature = collider.features[i];
      if ((feature.isCorner !== 0) === (b === c)) continue;
      const cover = splat(feature.radius);
      if (
        boxesApart(
          lower,
          upper,
          sub(lesser(feature.a, feature.b), cover),
          add(greater(feature.a, feature.b), cover),
        )
      )
        continue;
      if (!canPenetrate(pair, feature.bend, feature.curvature)) continue;
      pair.local0 = xyz(margins[a]);
      pair.local1 = xyz(margins[b]);
      pair.local2 = xyz(margins[c]);
      pair.motion0 = pair.motion1 = pair.motion2 = zero();
      const probe = probePart(pair, feature, b === c ? 0 : FACE, 0);
      if (!(distanceOf(probe) <= reach)) continue;
      const isLinear = staysLinear(pair, probe, lane3(most));
      const weights = pair.weights;
      // Where an edge is nearest at its end, that particle's own contact keeps it farther off.
      if (isLinear && b === c && (leansInto(feature, probe) || greatest(weights) === 1)) continue;
      const point = transform(pair.local0, pair.local1, pair.local2, weights);
      if (pair.candidateCount === pair.body.collide.candidatesPerPair) {
        // A substep cannot allocate, so a list that does not fit is solved in parts, and not kept.
        solveCandidates(pair);
        pair.candidateCount = pair.listed = 0;
      }
      const candidate = pair.candidates[pair.candidateCount++];
      candidate.plane = candidate.weights = zero();
      if (isLinear && !leansInto(feature, probe)) {
        candidate.plane = probeOf(probe, dot(probe, point) - distanceOf(probe) + pair.clearance);
        candidate.weights = weights;
      }
      candidate.a = a;
      candidate.b = b;
      candidate.c = c;
      candidate.feature = feature;
    }
  }
}

/** Whether a search margin is clear of a plane that is given as (its normal, its distance from the origin). */
// @inline
function isAbove(plane: v128, margin: v128): bool {
  return dot(plane, margin) - lane3(margin) > lane3(plane);
}

/** Lists the faces and edges round a particle, but for those that an earlier particle has listed. */
function listFan(pair: PairRecord, p: u32): void {
  const surface = pair.body.surface;
  const close = pair.body.collide.close;
  const margins = pair.body.collide.margins;
  const visitors = pair.body.collide.visitors;
  const collider = pair.collider;
  close[p] = FAR;
  // Most of a fan is clear of the one plane that is probed from its middle.
  let plane = probeOf(zero(), Infinity);
  if (isConvex(collider)) {
    const probe = probeShape(collider, xyz(margins[p]));
    if (distanceOf(probe) - lane3(margins[p]) > pair.clearance)
      plane = probeOf(probe, dot(probe, margins[p]) - distanceOf(probe) + pair.clearance);
  }
  const faces = distanceToCorners(collider, xyz(margins[p])) - lane3(margins[p]) <= rangeOf(pair);
  for (let fan = surface.fanStarts[p], end = surface.fanStarts[p + 1]; fan < end; fan++) {
    const at = 3 * surface.fans[fan];
    const a = surface.triangles[at];
    const b = surface.triangles[at + 1];
    const c = surface.triangles[at + 2];
    const left = a === p ? b : b === p ? c : a;
    const right = a ^ b ^ c ^ p ^ left;
    let reaches = false;
    for (let side = 0, q = left; side < 2; side++, q = right) {
      if (!close[q] || isAbove(plane, margins[q])) continue;
      reaches = true;
      if (visitors[q] === p || collider.shape === Shape.sphere) continue;
      visitors[q] = p;
      listFeatures(pair, p, q, q);
    }
    if (faces && reaches && close[left] && (close[right] || right === p)) listFeatures(pair, a, b, c);
  }
}

/** Makes the list, to last for `substeps` more. */
function search(pair: PairRecord, substeps: u32): void {
  const body = pair.body;
  const state = body.collide;
  const range = rangeOf(pair);
  const closeRange = closeRangeOf(pair);
  const maxMargin = MAX_CANDIDATE_MARGIN * state.longestEdge;
  let count: u32 = 0;
  let blockCount: u32 = 0;
  pair.candidateCount = 0;
  pair.listed = 1;
  for (let i: u32 = 0, nearCount = listNearBlocks(pair, range + maxMargin); i < nearCount; i++) {
    const first = state.nearBlocks[i];
    const kept = skip(pair.margins, blockCount * BLOCK);
    pair.keptBlocks[blockCount] = first;
    for (let p = first, end = blockEnd(body, first); p < end; p++) {
      const previous = body.particles.previous[p];
      const local = currentPosition(pair, p);
      const travel = length(localMotion(pair, previous, body.particles.position[p]));
      const distance = distanceToFeatures(pair, p, local, range + travel + maxMargin);
      let margin = probeOf(local, distance - range);
      if (lane3(margin) <= travel + maxMargin && travel < Infinity) {
        const predicted = addProduct(previous, body.particles.velocity[p], splat(body.params.step));
        const expected =
          CANDIDATE_MARGIN_FACTOR * f32(substeps) * length(localMotion(pair, previous, predicted)) +
          MIN_CANDIDATE_MARGIN * pair.clearance;
        const radius = travel + (expected < maxMargin ? expected : maxMargin);
        const least = distance - radius;
        state.margins[p] = margin = probeOf(local, radius);
        state.close[p] = least <= closeRange ? CLOSE : least <= range ? NEAR : FAR;
        state.visitors[p] = NONE;
        state.closeParticles[count++] = p;
      }
      kept[p - first] = margin;
    }
    turnIntoLanes(kept);
    if (blockCount + 1 < state.blocksPerPair) blockCount++;
  }
  pair.keptBlocks[blockCount] = NONE;
  for (let i: u32 = 0; i < count; i++)
    if (state.close[state.closeParticles[i]] === CLOSE) listFan(pair, state.closeParticles[i]);
  for (let i: u32 = 0; i < count; i++) state.close[state.closeParticles[i]] = FAR;
}

/** `substeps` is how many more the list could be used for. */
export function collideTriangles(pair: PairRecord, substeps: u32): void {
  if (!hasPenetratingFeatures(pair)) return;
  if (!pair.listed || !listHolds(pair)) search(pair, substeps);
  solveCandidates(pair);
}
