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
import { BodyRecord } from '../layout/body';
import { BendRow, ChainBatch, ChainRow } from '../layout/chains';
import {
  add,
  addProduct,
  cross,
  div,
  dot,
  greater,
  length,
  mul,
  scale,
  splat,
  sub,
  zero,
} from '../math/vector';
import { free, List, next, NONE, previous, reserveRows, scratch } from '../memory';
import { stiffnessScale } from '../solve/material';

/** The index of the particle in one lane of a row. */
export function particleIn(body: BodyRecord, row: ChainRow, lane: u32): u32 {
  const address = load<usize>(
    changetype<usize>(row) + lane * sizeof<usize>(),
    offsetof<ChainRow>('particles'),
  );
  return u32(address - body.particles.position.addressOf(0)) / sizeof<v128>();
}

/** For each particle, notes up to two threads that go straight through it: their rows' lanes, and their directions. */
function findCrossings(body: BodyRecord, firstRow: u32, slots: List<u32>, directions: List<v128>): void {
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
    directions[index] = add(before, after);
  }
}

/** Which of a particle's two crossings is square to an edge, or NONE. */
function crossingAt(slots: List<u32>, directions: List<v128>, particle: u32, edge: v128): u32 {
  let found = NONE;
  for (let i = 2 * particle; i < 2 * particle + 2 && slots[i] !== NONE; i++) {
    const along = dot(directions[i], edge);
    if (
      along * along <
      CROSSING_THREAD_COSINE * CROSSING_THREAD_COSINE * dot(edge, edge) * dot(directions[i], directions[i])
    )
      found = i;
  }
  return found;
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

/**
 * Sets `chains.bending`. If that is true, `taken` has a 1 for each edge of the surface that then needs no hinge, and
 * `rates` has each particle's (ω h)² in a zigzag along its threads.
 */
export function cookChainBending(body: BodyRecord, taken: List<u8>, rates: List<f32>): void {
  const chains = body.chains;
  if (chains.batchCount === 0 || chains.firstStructural === chains.batchCount) return;
  const firstRow =
    u32(changetype<usize>(chains.batches[chains.firstStructural].first) - changetype<usize>(chains.rows)) /
    offsetof<ChainRow>();
  const slots = scratch<u32>(2 * body.particles.count);
  const directions = scratch<v128>(2 * body.particles.count);
  findCrossings(body, u32(firstRow), slots, directions);
  const rows = chains.rowCount - u32(firstRow) + 1;
  chains.bends = reserveRows(body, chains.bends, rows);
  memory.fill(changetype<usize>(chains.bends), 0, rows * offsetof<BendRow>());
  const squaredStep = body.params.step * body.params.step;
  let inner: u32 = 0;
  let count: u32 = 0;
  for (let i: u32 = 0; i < body.surface.edgeCount; i++) {
    const edge = body.surface.edges[i];
    if (edge.right === NONE) continue;
    inner++;
    const span = sub(body.particles.rest[edge.b], body.particles.rest[edge.a]);
    const a = crossingAt(slots, directions, edge.a, span);
    const b = crossingAt(slots, directions, edge.b, span);
    if (a === NONE || b === NONE) continue;
    taken[i] = 1;
    count++;
    for (let end = 0; end < 2; end++) {
      const crossing = end === 0 ? a : b;
      const slot = slots[crossing];
      const lanes = changetype<List<f32>>(
        changetype<usize>(chains.bends[slot >> 2]) + offsetof<BendRow>('inversePivot'),
      );
      const twoLinks = length(directions[crossing]);
      const p = crossing >> 1;
      const stiffness = (body.params.flexuralRigidity * stiffnessScale(body, p, p) * length(span)) / twoLinks;
      lanes[slot & 3] += stiffness;
      rates[p] += 64 * stiffness * body.particles.inverseMass[p] * (squaredStep / (twoLinks * twoLinks));
    }
  }
  chains.bending = count > 0 && f32(count) >= MIN_REPLACED_HINGE_FRACTION * f32(inner);
  if (chains.bending) factorChainBending(body);
  else rates.fillBytes(0, body.particles.count);
  free(directions);
  free(slots);
}
