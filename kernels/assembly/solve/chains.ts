/**
 * Solves each thread of woven cloth directly, four threads at a time, so that a pull reaches the far end in one substep.
 *
 * Link i joins particles i and i + 1, with span dᵢ and length Lᵢ. w is h²/m, and Wᵢ = wᵢ + wᵢ₊₁. The unknowns are the
 * force densities q = tension / length, which move particle i by wᵢ (qᵢ dᵢ − qᵢ₋₁ dᵢ₋₁). For each link to end at its
 * extension e = e₀ + c × tension, to first order:
 *
 *   (Wᵢ + cᵢ) Lᵢ² qᵢ − wᵢ (dᵢ₋₁ · dᵢ) qᵢ₋₁ − wᵢ₊₁ (dᵢ · dᵢ₊₁) qᵢ₊₁ = Lᵢ (Lᵢ − restᵢ − e₀ᵢ)
 *
 * A high tension would throw a kink in the thread past straight. So most of the last substep's q is applied first, along
 * the spans as they will be afterwards (geometric stiffness; Tournier et al. 2015):
 *
 *   (1 + Wᵢ qᵢ) d′ᵢ − wᵢ qᵢ₋₁ d′ᵢ₋₁ − wᵢ₊₁ qᵢ₊₁ d′ᵢ₊₁ = dᵢ
 *
 * The first system then finds the remainder. Both are tridiagonal, and are solved by the Thomas algorithm.
 *
 * A link can push only a little, so the solution is cut off there. Two changes to the first system see to it that what
 * is left of the solution never overshoots, and so never adds energy:
 *
 * - A link that bore no tension in the last substep, and is short by the fraction s, is buckling. It gets s Wᵢ more
 *   compliance, so it drops out of the system as it is crushed, and is back as soon as it is straight.
 * - Where the thread folds back, dᵢ · dᵢ₊₁ < 0, and a push in one link would be answered by a pull in the next. That
 *   coupling is moved to the diagonal (lumped). Equal tensions on both sides, as over a pole, are still exact. With no
 *   positive entry off the diagonal, cutting off a push can only leave the neighbours' pulls too small.
 */
import { EXPLICIT_TENSION_FRACTION, MAX_TENSION_TRIES } from '../../tolerances/solve';
import { BodyRecord, hoist, isRope } from '../layout/body';
import { ChainBatch, ChainRow } from '../layout/chains';
import { NodeRowRecord } from '../layout/traced';
import { dots, gatherX, gatherY, gatherZ, scatterFour } from '../math/lanes';
import { add, addProduct, div, greater, lesser, mul, splat, sub, TINY, zero } from '../math/vector';
import { next, previous, Rows } from '../memory';
import { applyLinkLaw, setLinkLaw } from './chain-law';
import { isLoaded, reweighBatch } from './chain-limits';
import { copyNodes, isTraced, pushNodes } from './traced';

// @inline
function addressesOf(row: ChainRow): usize {
  return changetype<usize>(row) + offsetof<ChainRow>('particles');
}

/**
 * The forward pass of the second system. Each link's implicit q is an estimate of its whole q, less the part that may be
 * applied explicitly. The estimate is the last substep's if `fresh`, and otherwise the last try's, `value` + `implicit`.
 * It leaves d′ᵢ = (x, y, z) + `ratio` × qᵢ₊₁ d′ᵢ₊₁.
 */
function eliminateSpans(body: BodyRecord, batch: ChainBatch, fresh: bool): void {
  const one = hoist(body, splat(1));
  // With a part left explicit, a rope's heavy particle would ring between its light ones.
  const explicit = hoist(body, splat(isRope(body) ? 0 : EXPLICIT_TENSION_FRACTION));
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  let x = gatherX(addressesOf(row));
  let y = gatherY(addressesOf(row));
  let z = gatherZ(addressesOf(row));
  let coupling = zero();
  for (let links = batch.links; links > 0; links--, row = next(row), scratch = next(scratch)) {
    const whole = fresh
      ? div(row.tension, add(row.restLength, greater(zero(), row.extension)))
      : add(scratch.value, scratch.implicit);
    // A lane with no link has no limit, and must get no tension: no snapshot would hold it.
    const q = v128.and(greater(zero(), sub(whole, mul(row.limit, explicit))), f32x4.gt(row.limit, zero()));
    scratch.implicit = q;
    const nextW = next(row).inverseMass;
    const inversePivot = div(one, addProduct(one, q, sub(add(row.inverseMass, nextW), coupling)));
    const ratio = mul(inversePivot, nextW);
    scratch.ratio = ratio;
    const pull = mul(q, nextW);
    coupling = mul(ratio, pull);
    // (x, y, z) is the particle as the link before has moved it.
    const to = addressesOf(next(row));
    const nextX = gatherX(to);
    const nextY = gatherY(to);
    const nextZ = gatherZ(to);
    const spanX = mul(sub(nextX, x), inversePivot);
    const spanY = mul(sub(nextY, y), inversePivot);
    const spanZ = mul(sub(nextZ, z), inversePivot);
    scratch.x = spanX;
    scratch.y = spanY;
    scratch.z = spanZ;
    x = sub(nextX, mul(spanX, pull));
    y = sub(nextY, mul(spanY, pull));
    z = sub(nextZ, mul(spanZ, pull));
  }
}

/**
 * Eliminates the first system, from the last link back to the first. It leaves each link's span in (x, y, z), and
 * qᵢ₊₁ = `value`ᵢ₊₁ + `ratio`ᵢ × qᵢ. If `loaded`, the same pass finishes the second system, and takes its spans from that.
 */
// @inline
function eliminateTensions(body: BodyRecord, batch: ChainBatch, loaded: bool): void {
  const one = hoist(body, splat(1));
  const tiny = hoist(body, splat(TINY));
  const hasGaps = isTraced(body);
  let row = changetype<Rows<ChainRow>>(batch.first)[batch.links];
  let scratch = body.chains.scratch[batch.links];
  // The next particle's position, unless `loaded`.
  let x = loaded ? zero() : gatherX(addressesOf(row));
  let y = loaded ? zero() : gatherY(addressesOf(row));
  let z = loaded ? zero() : gatherZ(addressesOf(row));
  // The next link's pivot is `diagonal` − `reduction`, but for a fold between it and this one.
  let diagonal = one;
  let reduction = zero();
  let right = zero();
  scratch.x = scratch.y = scratch.z = scratch.implicit = zero();
  for (const first = batch.first; row !== first;) {
    row = previous(row);
    scratch = previous(scratch);
    applyLinkLaw(body.linkLaw, row, scratch);
    const after = next(scratch);
    let spanX: v128;
    let spanY: v128;
    let spanZ: v128;
    if (loaded) {
      const fraction = mul(scratch.ratio, after.implicit);
      spanX = addProduct(scratch.x, fraction, after.x);
      spanY = addProduct(scratch.y, fraction, after.y);
      spanZ = addProduct(scratch.z, fraction, after.z);
    } else {
      const hereX = gatherX(addressesOf(row));
      const hereY = gatherY(addressesOf(row));
      const hereZ = gatherZ(addressesOf(row));
      spanX = sub(x, hereX);
      spanY = sub(y, hereY);
      spanZ = sub(z, hereZ);
      x = hereX;
      y = hereY;
      z = hereZ;
    }
    const nextW = next(row).inverseMass;
    let along = mul(nextW, dots(spanX, spanY, spanZ, after.x, after.y, after.z));
    // Traced threads lie end to end in a lane, and the gap between two is no fold.
    if (hasGaps) along = v128.and(along, f32x4.gt(lesser(row.limit, next(row).limit), zero()));
    const coupling = greater(zero(), along);
    const fold = sub(coupling, along);
    const inversePivot = div(one, sub(add(diagonal, fold), reduction));
    after.value = mul(right, inversePivot);
    scratch.x = spanX;
    scratch.y = spanY;
    scratch.z = spanZ;
    const squared = greater(dots(spanX, spanY, spanZ, spanX, spanY, spanZ), tiny);
    const length = f32x4.sqrt(squared);
    scratch.length = length;
    const compliance = scratch.compliance;
    let error = sub(sub(length, row.restLength), scratch.offset);
    if (loaded) error = sub(error, mul(mul(compliance, scratch.implicit), length));
    const ratio = mul(coupling, inversePivot);
    const bothW = add(row.inverseMass, nextW);
    const scaledError = mul(error, length);
    const buckled = v128.and(lesser(zero(), scaledError), f32x4.le(row.tension, zero()));
    diagonal = addProduct(addProduct(fold, compliance, squared), sub(squared, buckled), bothW);
    reduction = mul(mul(coupling, coupling), inversePivot);
    right = addProduct(scaledError, ratio, right);
    scratch.ratio = ratio;
  }
  scratch.value = div(right, sub(diagonal, reduction));
}

/** Finishes the first system, leaving the explicit q in `value`. Returns whether all are within their limits. */
function substitute(body: BodyRecord, batch: ChainBatch): bool {
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  let carried = zero();
  let excessive = zero();
  let links = batch.links;
  // Two links at a time, so that each pair waits only for one product and one sum of the pair before.
  for (; links > 1; links -= 2, row = next(next(row)), scratch = next(next(scratch))) {
    const after = next(scratch);
    const q = add(scratch.value, carried);
    const own = addProduct(after.value, scratch.value, scratch.ratio);
    const nextQ = addProduct(own, carried, scratch.ratio);
    carried = addProduct(mul(own, after.ratio), carried, mul(scratch.ratio, after.ratio));
    scratch.value = q;
    after.value = nextQ;
    excessive = v128.or(excessive, v128.or(f32x4.gt(q, row.limit), f32x4.gt(nextQ, next(row).limit)));
  }
  if (links > 0) {
    scratch.value = add(scratch.value, carried);
    excessive = v128.or(excessive, f32x4.gt(scratch.value, row.limit));
  }
  return !v128.any_true(excessive);
}

/** While `measuring`, the fourth lane of each position sums the lengths of its moves, until `collectTravel` takes them. */
// @inline
function move(row: ChainRow, forceX: v128, forceY: v128, forceZ: v128, w: v128, measuring: bool): void {
  const x = mul(forceX, w);
  const y = mul(forceY, w);
  const z = mul(forceZ, w);
  let travel = zero();
  if (measuring) travel = f32x4.sqrt(dots(x, y, z, x, y, z));
  scatterFour(addressesOf(row), x, y, z, travel);
}

// @inline
function moveNodes(node: NodeRowRecord, x: v128, y: v128, z: v128, measuring: bool): void {
  let size = zero();
  if (measuring) size = f32x4.sqrt(dots(x, y, z, x, y, z));
  pushNodes(node, x, y, z, size);
}

/** Moves the particles, and keeps each link's state. With `again`, the tension adds to that of an earlier iteration. */
// @inline
function pullRows(body: BodyRecord, batch: ChainBatch, loaded: bool, again: bool, traced: bool): void {
  const pushing = hoist(body, splat(-batch.pushFraction));
  const isEven = !traced && body.chains.evenPush > 0;
  const least = hoist(body, splat(isEven ? -body.chains.evenPush : -body.chains.mostPush));
  const explicit = hoist(body, splat(EXPLICIT_TENSION_FRACTION));
  const measuring = body.solverMass.measuring && !again;
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  let x = zero();
  let y = zero();
  let z = zero();
  let high = zero();
  let node = batch.nodes;
  for (let links = batch.links; links > 0; links--, row = next(row), scratch = next(scratch)) {
    const limit = row.limit;
    const remainder = loaded || again ? lesser(scratch.value, limit) : scratch.value;
    const q = greater(
      loaded ? add(remainder, scratch.implicit) : remainder,
      greater(mul(limit, pushing), isEven ? div(least, scratch.length) : least),
    );
    const tension = mul(q, scratch.length);
    row.tension = again ? add(row.tension, tension) : tension;
    row.extension = addProduct(scratch.offset, scratch.compliance, tension);
    high = v128.or(high, isLoaded(row, explicit));
    const pullX = mul(scratch.x, q);
    const pullY = mul(scratch.y, q);
    const pullZ = mul(scratch.z, q);
    if (traced) moveNodes(node, sub(pullX, x), sub(pullY, y), sub(pullZ, z), measuring);
    else move(row, sub(pullX, x), sub(pullY, y), sub(pullZ, z), row.inverseMass, measuring);
    node = next(node);
    x = pullX;
    y = pullY;
    z = pullZ;
  }
  if (traced) moveNodes(node, f32x4.neg(x), f32x4.neg(y), f32x4.neg(z), measuring);
  else move(row, x, y, z, f32x4.neg(row.inverseMass), measuring);
  batch.loaded = v128.any_true(high);
}

function pullNodes(body: BodyRecord, batch: ChainBatch, loaded: bool, again: bool): void {
  pullRows(body, batch, loaded, again, true);
}

// @inline
function applyTensions(body: BodyRecord, batch: ChainBatch, loaded: bool, again: bool): void {
  if (isTraced(body)) pullNodes(body, batch, loaded, again);
  else pullRows(body, batch, loaded, again, false);
}

/** Finds the tensions, and moves nothing. Returns whether all are within their limits. */
export function tryTensions(body: BodyRecord, batch: ChainBatch, fresh: bool): bool {
  eliminateSpans(body, batch, fresh);
  eliminateTensions(body, batch, true);
  return substitute(body, batch);
}

function solveLoaded(body: BodyRecord, batch: ChainBatch): void {
  // The solve without tension has exceeded a limit, and its result is the first estimate of the tension.
  if (!batch.loaded) for (let i: u32 = 0; i < batch.links; i++) body.chains.scratch[i].implicit = zero();
  for (let tries = 1; tries <= MAX_TENSION_TRIES; tries++)
    if (tryTensions(body, batch, batch.loaded && tries === 1)) break;
  applyTensions(body, batch, true, false);
}

function solveSlack(body: BodyRecord, batch: ChainBatch): bool {
  eliminateTensions(body, batch, false);
  return substitute(body, batch);
}

export function solveChains(body: BodyRecord): void {
  if (body.chains.batchCount === 0) return;
  setLinkLaw(body, false);
  const traced = isTraced(body);
  for (let i: u32 = 0; i < body.chains.batchCount; i++) {
    const batch = body.chains.batches[i];
    if (traced) copyNodes(body, batch);
    if (body.solverMass.stale) reweighBatch(body, batch);
    if (!batch.loaded && solveSlack(body, batch)) applyTensions(body, batch, false, false);
    else solveLoaded(body, batch);
  }
  body.solverMass.stale = false;
}

/** A further iteration in the same substep: each link starts from the extension that it has reached. */
export function refineChains(body: BodyRecord): void {
  setLinkLaw(body, true);
  for (let i: u32 = 0; i < body.chains.batchCount; i++) {
    const batch = body.chains.batches[i];
    if (isTraced(body)) copyNodes(body, batch);
    solveSlack(body, batch);
    applyTensions(body, batch, false, true);
  }
}
