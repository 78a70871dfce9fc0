/**
 * Hands the bending of flat woven cloth from its hinges to its threads. The hinge on an edge e becomes a stiffness of
 * B |e| / (l₁ + l₂) at each end of e, in the thread that crosses there with links of length l₁ and l₂. With the twist
 * that the cells' diagonal hinges keep, that sums to a plate's ½ B (w_xx² + 2 w_xy² + w_yy²) for each m².
 */
import {
  CROSSING_THREAD_COSINE,
  MIN_BEND_COMPLIANCE,
  MIN_REPLACED_HINGE_FRACTION,
  STRAIGHT_THREAD_SINE,
} from '../../tolerances/solve';
import { BodyRecord, cookedOf } from '../layout/body';
import { BendRow, ChainBatch, ChainRow } from '../layout/chains';
import { Crossings } from '../layout/cooked-topology';
import { Edge } from '../layout/topology';
import {
  add,
  addProduct,
  cross,
  div,
  dot,
  greater,
  lane0,
  lane1,
  lane2,
  lane3,
  length,
  mul,
  scale,
  splat,
  sub,
  sum,
  sums,
  TINY,
  zero,
} from '../math/vector';
import {
  exists,
  free,
  List,
  newRecord,
  next,
  NONE,
  previous,
  rawList,
  reserveList,
  reserveRows,
  Rows,
  scratch,
} from '../memory';
import { stiffnessScale } from '../solve/material';

/** The index of the particle in one lane of a row. */
// @inline
export function particleIn(body: BodyRecord, row: ChainRow, lane: u32): u32 {
  const address = load<usize>(
    changetype<usize>(row) + lane * sizeof<usize>(),
    offsetof<ChainRow>('particles'),
  );
  return u32(address - body.particles.position.addressOf(0)) / sizeof<v128>();
}

/** For each particle, notes up to two threads that go straight through it: their rows' lanes, and their directions. */
function findCrossings(body: BodyRecord, firstRow: u32, crossings: Crossings, directions: List<v128>): void {
  const slots = crossings.lanes;
  const chains = body.chains;
  const rest = body.particles.rest;
  slots.fillBytes(0xff, 2 * body.particles.count);
  for (let slot = 4 * (firstRow + 1); slot < 4 * chains.rowCount; slot++) {
    if (chains.springs[slot] === NONE || chains.springs[slot - 4] === NONE) continue;
    const row = chains.rows[slot >> 2];
    const p = particleIn(body, row, slot & 3);
    const before = sub(rest[p], rest[particleIn(body, previous(row), slot & 3)]);
    const after = sub(rest[particleIn(body, next(row), slot & 3)], rest[p]);
    const turn = cross(before, after);
    if (
      !(
        dot(turn, turn) <
        STRAIGHT_THREAD_SINE * STRAIGHT_THREAD_SINE * dot(before, before) * dot(after, after)
      )
    )
      continue;
    const index = 2 * p + u32(slots[2 * p] !== NONE);
    slots[index] = slot - 4 * firstRow;
    crossings.lengths[index] = length((directions[index] = add(before, after)));
  }
}

/** A bit for each of the two crossings at an edge's end a, and then at its end b, that is square to the edge. */
// @inline
function squareCrossings(directions: List<v128>, lengths: List<f32>, edge: Edge, span: v128): u32 {
  const a = 2 * edge.a;
  const b = 2 * edge.b;
  const along = sums(
    mul(directions[a], span),
    mul(directions[a + 1], span),
    mul(directions[b], span),
    mul(directions[b + 1], span),
  );
  const sizes = f32x4(lengths[a], lengths[a + 1], lengths[b], lengths[b + 1]);
  const most = scale(mul(sizes, sizes), CROSSING_THREAD_COSINE * CROSSING_THREAD_COSINE * dot(span, span));
  return i32x4.bitmask(f32x4.lt(mul(along, along), most));
}

// @inline
function addWidth(widths: List<f32>, crossing: u32, width: f32): void {
  widths[2 * crossing + u32(widths[2 * crossing] > 0)] += width;
}

/** The chains must be filled. `firstRow` is the first of the structural ones. */
function cookCrossings(body: BodyRecord, firstRow: u32): Crossings {
  const crossings = newRecord<Crossings>(body.topology.cooked);
  const surface = body.surface;
  const count: u32 = 2 * body.particles.count;
  crossings.lanes = rawList<u32>(count, changetype<usize>(crossings));
  const lengths = (crossings.lengths = reserveList(crossings, crossings.lengths, count));
  const crossed = (crossings.edges = reserveList(crossings, crossings.edges, surface.edgeCount));
  crossings.widths = reserveList(crossings, crossings.widths, body.particles.count);
  const widths = changetype<List<f32>>(crossings.widths);
  const directions = scratch<v128>(count);
  findCrossings(body, firstRow, crossings, directions);
  let inner: u32 = 0;
  let replaced: u32 = 0;
  for (let i: u32 = 0; i < surface.edgeCount; i++) {
    const edge = surface.edges[i];
    if (edge.right === NONE) continue;
    inner++;
    const span = sub(body.particles.rest[edge.b], body.particles.rest[edge.a]);
    const square = squareCrossings(directions, lengths, edge, span);
    if (!(square & 3) || !(square & 12)) continue;
    crossed[i] = true;
    addWidth(widths, 2 * edge.a + ((square >> 1) & 1), length(span));
    addWidth(widths, 2 * edge.b + (square >> 3), length(span));
    replaced++;
  }
  crossings.used = replaced > 0 && f32(replaced) >= MIN_REPLACED_HINGE_FRACTION * f32(inner);
  free(directions);
  return crossings;
}

/** Factors one batch's matrix. On entry `inversePivot` holds each particle's stiffness, in N·m. */
function factor(batch: ChainBatch, bend: BendRow): void {
  // For the particle before, and the one before that: 1/D, and the weights in its bend of the particles from here on.
  let nearPivot = zero();
  let farPivot = zero();
  let lastNear = zero();
  let before = zero();
  let beforeThat = zero();
  let lastW = zero();
  for (let row = batch.first, links = batch.links; links > 0; links--, row = next(row), bend = next(bend)) {
    const after = div(splat(1), row.restLength);
    const both = add(before, after);
    const w = row.inverseMass;
    const diagonal = addProduct(
      addProduct(mul(lastW, mul(before, before)), w, mul(both, both)),
      next(row).inverseMass,
      mul(after, after),
    );
    const nearEntry = f32x4.neg(mul(before, addProduct(mul(lastW, add(beforeThat, before)), w, both)));
    const farEntry = mul(lastW, mul(beforeThat, before));
    const stiffness = bend.inversePivot;
    const compliance = greater(div(splat(1), stiffness), scale(diagonal, MIN_BEND_COMPLIANCE));
    const reduced = sub(nearEntry, mul(farEntry, lastNear));
    const far = mul(farEntry, farPivot);
    const near = mul(reduced, nearPivot);
    const pivot = sub(sub(add(diagonal, compliance), mul(far, farEntry)), mul(near, reduced));
    farPivot = nearPivot;
    bend.inversePivot = nearPivot = div(splat(1), pivot);
    bend.inverseLength = after;
    bend.near = lastNear = near;
    bend.far = far;
    bend.inverseMass = w;
    next(bend).inverseMass = next(row).inverseMass;
    beforeThat = before;
    before = after;
    lastW = w;
  }
}

export function factorChainBending(body: BodyRecord): void {
  const chains = body.chains;
  for (let i = chains.firstStructural, first: u32 = 0; i < chains.batchCount; i++) {
    factor(chains.batches[i], chains.bends[first]);
    first += chains.batches[i].links + 1;
  }
}

// @inline
function setStiffness(bends: Rows<BendRow>, slot: u32, stiffness: f32): void {
  if (slot === NONE) return;
  store<f32>(
    changetype<usize>(bends[slot >> 2]) + (slot & 3) * sizeof<f32>(),
    stiffness,
    offsetof<BendRow>('inversePivot'),
  );
}

/** Sets `chains.bending`. If that is true, `rates` has each particle's (ω h)² in a zigzag along its threads. */
export function cookChainBending(body: BodyRecord, rates: List<f32>): void {
  const chains = body.chains;
  if (chains.batchCount === 0 || chains.firstStructural === chains.batchCount) return;
  const cooked = cookedOf(body);
  const rows = cooked.structuralThreads.rowCount;
  if (!exists(cooked.crossings)) cooked.crossings = cookCrossings(body, chains.rowCount - rows);
  const crossings = cooked.crossings;
  chains.bending = crossings.used;
  if (!chains.bending) return;
  chains.bends = reserveRows(body, chains.bends, rows + 1);
  memory.fill(changetype<usize>(chains.bends), 0, (rows + 1) * offsetof<BendRow>());
  const squaredStep = body.params.step * body.params.step;
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const lengths = v128.load64_zero(crossings.lengths.addressOf(2 * p));
    const twoLinks = greater(v128.shuffle<f32>(lengths, lengths, 0, 0, 1, 1), splat(TINY));
    const stiffness = div(
      scale(crossings.widths[p], body.params.flexuralRigidity * stiffnessScale(body, p, p)),
      twoLinks,
    );
    setStiffness(chains.bends, crossings.lanes[2 * p], lane0(stiffness) + lane1(stiffness));
    setStiffness(chains.bends, crossings.lanes[2 * p + 1], lane2(stiffness) + lane3(stiffness));
    const rate = div(div(stiffness, twoLinks), twoLinks);
    rates[p] += 64 * squaredStep * body.particles.inverseMass[p] * (sum(rate) + lane3(rate));
  }
  factorChainBending(body);
}
