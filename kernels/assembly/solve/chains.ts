/**
 * Solves each thread of woven cloth directly, four threads at a time, so that a pull reaches the far end in one substep.
 *
 * Link i joins particles i and i + 1, with span dᵢ, length Lᵢ and direction nᵢ. w is h²/m, and Wᵢ = wᵢ + wᵢ₊₁. Tensions
 * T move particle i by wᵢ (Tᵢ nᵢ − Tᵢ₋₁ nᵢ₋₁). For each link to end at its extension e = e₀ + c T, to first order:
 *
 *   (Wᵢ + cᵢ) Tᵢ − wᵢ (nᵢ₋₁ · nᵢ) Tᵢ₋₁ − wᵢ₊₁ (nᵢ · nᵢ₊₁) Tᵢ₊₁ = Lᵢ − restᵢ − e₀ᵢ
 *
 * A high tension would throw a kink in the thread past straight. So most of the last substep's tension is applied first,
 * along the spans as they will be afterwards (geometric stiffness; Tournier et al. 2015). With q = T / length:
 *
 *   (1 + Wᵢ qᵢ) d′ᵢ − wᵢ qᵢ₋₁ d′ᵢ₋₁ − wᵢ₊₁ qᵢ₊₁ d′ᵢ₊₁ = dᵢ
 *
 * The first system then finds the remainder. Both are tridiagonal, and are solved by the Thomas algorithm.
 */
import { BodyRecord, hoist } from '../layout/body';
import { ChainBatch, ChainRow } from '../layout/chains';
import { dots, gatherX, gatherY, gatherZ, scatterFour } from '../math/lanes';
import {
  add,
  addProduct,
  div,
  greater,
  lesser,
  mix,
  mul,
  scale,
  splat,
  sub,
  TINY,
  zero,
} from '../math/vector';
import { next, previous, Rows } from '../memory';
import { collectTravel } from './added-inertia';
import { EXPLICIT_SHARE } from './chain-limits';
import { dampingMemory, maxStiffness, MIN_COMPLIANCE, yieldFactor } from './material';

/** The share of its `limit` with which a link can push. A real thread buckles between the particles before that. */
const COMPRESSION_SHARE: f32 = 0.5;
/** Past `maxStretch` a link has a damper with at least this β. It makes a sudden stop inelastic. */
const MIN_CAP_MEMORY: f32 = 0.85;
/** How often a batch is solved again with a better tension, as when a slack thread snaps taut. */
const MAX_TRIES = 8;

// @inline
function addressesOf(row: ChainRow): usize {
  return changetype<usize>(row) + offsetof<ChainRow>('particles');
}

/** The forward pass of the second system. It leaves d′ᵢ = (x, y, z) + `ratio` × qᵢ₊₁ d′ᵢ₊₁, and q in `value`. */
function eliminateSpans(body: BodyRecord, batch: ChainBatch): void {
  const one = hoist(body, splat(1));
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  const from = addressesOf(row);
  let x = gatherX(from);
  let y = gatherY(from);
  let z = gatherZ(from);
  let pullX = zero();
  let pullY = zero();
  let pullZ = zero();
  let coupling = zero();
  for (let links = batch.links; links > 0; links--, row = next(row), scratch = next(scratch)) {
    const to = addressesOf(next(row));
    const w = row.inverseMass;
    const nextW = next(row).inverseMass;
    const q = div(scratch.implicit, add(row.restLength, greater(zero(), row.extension)));
    const inversePivot = div(one, addProduct(one, q, sub(add(w, nextW), mul(w, coupling))));
    const nextX = gatherX(to);
    const nextY = gatherY(to);
    const nextZ = gatherZ(to);
    const spanX = mul(addProduct(sub(nextX, x), w, pullX), inversePivot);
    const spanY = mul(addProduct(sub(nextY, y), w, pullY), inversePivot);
    const spanZ = mul(addProduct(sub(nextZ, z), w, pullZ), inversePivot);
    const ratio = mul(inversePivot, nextW);
    scratch.x = spanX;
    scratch.y = spanY;
    scratch.z = spanZ;
    scratch.ratio = ratio;
    scratch.value = q;
    pullX = mul(spanX, q);
    pullY = mul(spanY, q);
    pullZ = mul(spanZ, q);
    coupling = mul(ratio, q);
    x = nextX;
    y = nextY;
    z = nextZ;
  }
}

/**
 * Eliminates the first system, from the last link back to the first. It leaves each link's direction in (x, y, z), and
 * Tᵢ₊₁ = `value`ᵢ₊₁ + `ratio`ᵢ × Tᵢ. If `loaded`, the same pass finishes the second system, and takes its spans from that.
 */
// @inline
function eliminateTensions(body: BodyRecord, batch: ChainBatch, again: bool, loaded: bool): void {
  const one = hoist(body, splat(1));
  const tiny = hoist(body, splat(TINY));
  const kept = hoist(body, splat(again ? 1 : dampingMemory(body) * yieldFactor(body)));
  const softening = hoist(body, splat(yieldFactor(body)));
  const cap = hoist(body, splat(body.params.maxStretch * body.constraints.pinStretch - 1));
  let row = changetype<Rows<ChainRow>>(batch.first)[batch.links];
  let scratch = body.chains.scratch[batch.links];
  // The next particle's position; or if `loaded`, the next link's pull.
  let x = loaded ? zero() : gatherX(addressesOf(row));
  let y = loaded ? zero() : gatherY(addressesOf(row));
  let z = loaded ? zero() : gatherZ(addressesOf(row));
  let inversePivot = zero();
  let right = zero();
  scratch.x = scratch.y = scratch.z = zero();
  for (const first = batch.first; row !== first;) {
    row = previous(row);
    scratch = previous(scratch);
    let spanX: v128;
    let spanY: v128;
    let spanZ: v128;
    if (loaded) {
      spanX = addProduct(scratch.x, scratch.ratio, x);
      spanY = addProduct(scratch.y, scratch.ratio, y);
      spanZ = addProduct(scratch.z, scratch.ratio, z);
      x = mul(spanX, scratch.value);
      y = mul(spanY, scratch.value);
      z = mul(spanZ, scratch.value);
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
    const length = f32x4.sqrt(greater(dots(spanX, spanY, spanZ, spanX, spanY, spanZ), tiny));
    const inverseLength = div(one, length);
    const alongX = mul(spanX, inverseLength);
    const alongY = mul(spanY, inverseLength);
    const alongZ = mul(spanZ, inverseLength);
    const nextW = next(row).inverseMass;
    const coupling = mul(
      nextW,
      dots(alongX, alongY, alongZ, next(scratch).x, next(scratch).y, next(scratch).z),
    );
    scratch.x = alongX;
    scratch.y = alongY;
    scratch.z = alongZ;

    const rest = row.restLength;
    const bothW = add(row.inverseMass, nextW);
    let compliance = mul(row.compliance, softening);
    let offset = mul(row.extension, kept);
    const atCap = mul(cap, rest);
    if (v128.any_true(f32x4.gt(row.extension, atCap))) {
      // Past the cap a link is as stiff as can be. Its line of tension over extension goes on from the spring's.
      const memory = max<f32>(dampingMemory(body), MIN_CAP_MEMORY);
      const rigid = splat(1 / maxStiffness(body));
      const start = mul(atCap, sub(one, div(scale(rigid, 1 - dampingMemory(body)), row.compliance)));
      const capped = f32x4.gt(row.extension, atCap);
      if (!again) offset = v128.bitselect(mix(start, row.extension, memory), offset, capped);
      const damped = addProduct(scale(mul(rigid, softening), 1 - memory), bothW, splat(MIN_COMPLIANCE));
      compliance = v128.bitselect(damped, compliance, capped);
    }
    scratch.offset = offset;
    scratch.compliance = compliance;
    let error = sub(sub(length, rest), offset);
    if (loaded) {
      const implicit = mul(scratch.value, length);
      scratch.implicit = implicit;
      error = sub(error, mul(compliance, implicit));
    }
    const ratio = mul(coupling, inversePivot);
    inversePivot = div(one, sub(add(bothW, compliance), mul(coupling, ratio)));
    right = addProduct(error, ratio, right);
    scratch.ratio = ratio;
    scratch.value = mul(right, inversePivot);
  }
}

/** Finishes the first system, leaving the explicit tensions in `value`. Returns whether all are within their limits. */
// @inline
function substitute(body: BodyRecord, batch: ChainBatch): bool {
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  let carried = zero();
  let excessive = zero();
  for (let links = batch.links; links > 0; links--, row = next(row), scratch = next(scratch)) {
    const tension = add(scratch.value, carried);
    scratch.value = tension;
    carried = mul(tension, scratch.ratio);
    excessive = v128.or(excessive, f32x4.gt(tension, row.limit));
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

/** Moves the particles, and keeps each link's state. With `again`, the tension adds to that of an earlier iteration. */
// @inline
function applyTensions(body: BodyRecord, batch: ChainBatch, loaded: bool, again: bool): void {
  const pushing = hoist(body, splat(-COMPRESSION_SHARE));
  const measuring = body.inertia.measuring && !again;
  const explicit = hoist(body, splat(EXPLICIT_SHARE));
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  let x = zero();
  let y = zero();
  let z = zero();
  let high = zero();
  for (let links = batch.links; links > 0; links--, row = next(row), scratch = next(scratch)) {
    const limit = row.limit;
    const remainder = loaded || again ? lesser(scratch.value, limit) : scratch.value;
    const tension = greater(loaded ? add(remainder, scratch.implicit) : remainder, mul(limit, pushing));
    const total = again ? add(row.tension, tension) : tension;
    row.tension = total;
    row.extension = addProduct(scratch.offset, scratch.compliance, tension);
    high = v128.or(high, f32x4.gt(total, mul(limit, explicit)));
    const pullX = mul(scratch.x, tension);
    const pullY = mul(scratch.y, tension);
    const pullZ = mul(scratch.z, tension);
    move(row, sub(pullX, x), sub(pullY, y), sub(pullZ, z), row.inverseMass, measuring);
    x = pullX;
    y = pullY;
    z = pullZ;
  }
  move(row, x, y, z, f32x4.neg(row.inverseMass), measuring);
  batch.loaded = v128.any_true(high);
}

/** Sets each link's implicit tension from a guess at the whole: the last substep's, or else the last try's. */
// @inline
function guessTensions(body: BodyRecord, batch: ChainBatch, tries: i32): void {
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  for (let links = batch.links; links > 0; links--, row = next(row), scratch = next(scratch)) {
    const whole =
      tries === 0 ? row.tension : tries < 0 ? scratch.value : add(scratch.value, scratch.implicit);
    scratch.implicit = greater(zero(), sub(whole, scale(row.limit, EXPLICIT_SHARE)));
  }
}

function solveLoaded(body: BodyRecord, batch: ChainBatch): void {
  for (let tries = 1; ; tries++) {
    eliminateSpans(body, batch);
    eliminateTensions(body, batch, false, true);
    if (substitute(body, batch) || tries === MAX_TRIES) break;
    guessTensions(body, batch, tries);
  }
  applyTensions(body, batch, true, false);
}

function solveSlack(body: BodyRecord, batch: ChainBatch, again: bool): bool {
  eliminateTensions(body, batch, again, false);
  return substitute(body, batch);
}

export function solveChains(body: BodyRecord): void {
  for (let i: u32 = 0; i < body.chains.batchCount; i++) {
    const batch = body.chains.batches[i];
    if (batch.loaded) {
      guessTensions(body, batch, 0);
    } else if (solveSlack(body, batch, false)) {
      applyTensions(body, batch, false, false);
      continue;
    } else {
      guessTensions(body, batch, -1);
    }
    solveLoaded(body, batch);
  }
  if (body.inertia.measuring && body.chains.batchCount > 0) collectTravel(body);
}

/** A further iteration in the same substep: each link starts from the extension that it has reached. */
export function refineChains(body: BodyRecord): void {
  for (let i: u32 = 0; i < body.chains.batchCount; i++) {
    solveSlack(body, body.chains.batches[i], true);
    applyTensions(body, body.chains.batches[i], false, true);
  }
}
