/** Resolves one contact between a vertex and a triangle, or between two edges. */
import { BodyRecord, isSolid } from '../layout/body';
import { ContactPair } from '../layout/contact-pair';
import { Candidate, ClosestPointBatch } from '../layout/search';
import { laneAt } from '../math/lanes';
import { addProduct, cross, dot, length, mul, normalize, scale, splat, sub, vector } from '../math/vector';
import { List } from '../memory';
import { particlesOf } from './candidates';
import { SEPARATION, spanR, spanU, spanV, vectorsOf } from './closest';
import { correction, distribute, movesOf, targetOf } from './response';
import { addUnresolved, SEPARATION_SPEED } from './unresolved';

/** Points of one surface keep at most this share of their distance at rest, so the rest shape is free of contact. */
const REST_SHARE: f32 = 0.5;
/** Under this share of the gap, the line between two points is too short to give a direction. */
const COINCIDENT: f32 = 0.02;
/** The cosine past which a solid's surface clearly faces a way. */
const FACING: f32 = 0.3;
/** The share of the gap that stays open under any load: under half, so that cloth fits between two solids that touch. */
const CORE: f32 = 0.4;
/** A contact deeper than this share of the gap is visited again. */
const DEEP_SHARE: f32 = 0.1;

/** The line from the second feature's point to the first's, in two lists of positions. */
// @inline
function separationIn(
  pair: ContactPair,
  first: List<v128>,
  second: List<v128>,
  row: Candidate,
  s: f32,
  t: f32,
  edges: bool,
): v128 {
  const along = addProduct(spanR(pair, first, second, row), spanU(first, second, row, edges), splat(s));
  return addProduct(along, spanV(second, row), splat(t));
}

/** The gap that two points keep. The pieces of a solid keep all of it, even where they were once joined. */
// @inline
function gapOf(pair: ContactPair, row: Candidate, s: f32, t: f32, edges: bool): f32 {
  const body = pair.first;
  if (body !== pair.second) return pair.gap;
  if (isSolid(body) && body.topology.piece[row.a] !== body.topology.piece[row.c]) return pair.gap;
  const limit =
    REST_SHARE * length(separationIn(pair, body.particles.rest, body.particles.rest, row, s, t, edges));
  return limit < pair.gap ? limit : pair.gap;
}

/** How squarely a solid's surface faces along `normal`, a share of the way from one particle to another. */
// @inline
function facing(body: BodyRecord, from: u32, to: u32, along: f32, normal: v128): f32 {
  const normals = body.contact.normals;
  return dot(normal, addProduct(normals[from], sub(normals[to], normals[from]), splat(along)));
}

/**
 * Pushes the two points at (s, t) apart along `normal`. Each particle moves by its weight over its mass, which keeps
 * momentum.
 */
// @inline
function push(
  pair: ContactPair,
  row: Candidate,
  s: f32,
  t: f32,
  normal: v128,
  before: f32,
  edges: bool,
): void {
  const first = pair.first;
  const second = pair.second;
  const to = separationIn(pair, first.particles.position, second.particles.position, row, s, t, edges);
  const gap = gapOf(pair, row, s, t, edges);
  const target = targetOf(pair, gap, before);
  const depth = target - dot(normal, to);
  const recovering = target - before > SEPARATION_SPEED * pair.step;
  if (!(depth > 0 || (recovering && depth > -gap))) return;

  const either = edges ? first : second;
  const weights = edges ? f32x4(1 - s, s, t - 1, -t) : f32x4(1, -s, s + t - 1, -t);
  const shares = mul(
    weights,
    f32x4(
      first.particles.inverseMass[row.a],
      either.particles.inverseMass[row.b],
      second.particles.inverseMass[row.c],
      second.particles.inverseMass[row.d],
    ),
  );
  const moves = movesOf(weights, shares);
  if (recovering || depth > DEEP_SHARE * gap)
    addUnresolved(
      pair,
      particlesOf(row),
      weights,
      moves,
      normal,
      min<f32>(CORE * gap, target),
      recovering && depth > 0,
    );
  if (depth <= 0) return;
  const moved = sub(
    to,
    separationIn(pair, first.particles.previous, second.particles.previous, row, s, t, edges),
  );
  distribute(
    first.particles.position,
    either.particles.position,
    second.particles.position,
    row,
    moves,
    correction(pair, normal, depth, moved),
  );
}

/**
 * Resolves the candidate in one lane of a measured batch. Cloth stays on the side from which it came. A solid has an
 * outside, so what has just got under its surface is pushed back out, and what meets it from within is let through.
 */
// @inline
export function solveSurfaceContact(
  pair: ContactPair,
  row: Candidate,
  batch: ClosestPointBatch,
  lane: u32,
  edges: bool,
): void {
  const first = pair.first;
  const second = pair.second;
  const s = laneAt(changetype<usize>(batch) + offsetof<ClosestPointBatch>('s'), lane);
  const t = laneAt(changetype<usize>(batch) + offsetof<ClosestPointBatch>('t'), lane);
  let before = laneAt(changetype<usize>(batch) + offsetof<ClosestPointBatch>('distance'), lane);
  const lines = changetype<List<v128>>(vectorsOf(batch, SEPARATION));
  const line = vector(
    laneAt(lines.addressOf(0), lane),
    laneAt(lines.addressOf(1), lane),
    laneAt(lines.addressOf(2), lane),
  );
  const coincident = before <= COINCIDENT * pair.gap;
  let normal = scale(line, 1 / before);

  if (edges) {
    if (before === 0) return;
    // The edges along a fresh crack start out in one place, and the line between them would hook the pieces together.
    if (first === second && isSolid(first) && before < 2 * CORE * pair.gap) return;
    if (isSolid(first) && facing(first, row.a, row.b, s, normal) > -FACING) return;
    if (isSolid(second) && facing(second, row.c, row.d, t, normal) < FACING) return;
  } else if (isSolid(second) || isSolid(first) || coincident) {
    const face = normalize(
      cross(
        spanV(second.particles.previous, row),
        spanU(first.particles.previous, second.particles.previous, row, false),
      ),
    );
    let outwards = face;
    if (!isSolid(second)) {
      const side = isSolid(first)
        ? -dot(face, first.contact.normals[row.a])
        : first === second
          ? dot(face, line)
          : first === pair.owner
            ? <f32>-1
            : <f32>1;
      if (side < 0) outwards = f32x4.neg(face);
    }
    const height = dot(line, outwards);
    let leastFacing: f32 = 0;
    if (coincident || (height < 0 && before < pair.gap && -height > 0.9 * before)) {
      normal = outwards;
      before = height;
      leastFacing = isSolid(second) ? FACING : 0.9;
    } else if (isSolid(second) && height < 0) {
      return;
    }
    if (isSolid(first) && dot(normal, first.contact.normals[row.a]) > -leastFacing) return;
  }
  push(pair, row, s, t, normal, before, edges);
}
