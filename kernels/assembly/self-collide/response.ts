/** The law that every kind of contact obeys: how far to push, how friction holds, and how overlaps part. */
import { List, reserveRows } from '../memory';
import { add, addProduct, dot, scale, splat, spread0, spread1, spread2, spread3, sub } from '../vector';
import { Candidate, Kind, Link } from './records';

/** An overlap shrinks at up to this speed, in m/s. Any slower, and layers under a blow sink through one another. */
const RECOVERY_SPEED: f32 = 2;
/** What is left of that speed once the substep is over, in m/s. */
const PARTING_SPEED: f32 = 0.05;

/** A contact that undid an overlap in this substep. */
@unmanaged
export class Parting {
  /** Each particle's share of the separation, and of a change in it. */
  weights: v128;
  moves: v128;
  normal: v128;
  particles: v128;
}

/** The distance to which features that met at the distance `before` are pushed. */
// @inline
export function targetOf(link: Link, gap: f32, before: f32): f32 {
  const allowed = before + RECOVERY_SPEED * link.step;
  return allowed < gap ? allowed : gap;
}

/** Whether regaining this distance in a substep would leave more than PARTING_SPEED behind. */
// @inline
export function isAbrupt(link: Link, regained: f32): bool {
  return regained > PARTING_SPEED * link.step;
}

// @inline
function across(vector: v128, normal: v128): v128 {
  return sub(vector, scale(normal, dot(vector, normal)));
}

/**
 * The change of separation: `depth` along the normal, and against sliding as much as Coulomb's law allows, which is
 * μ × depth (Macklin et al. 2014). `moved` is the change over the substep.
 */
// @inline
export function correction(link: Link, normal: v128, depth: f32, moved: v128): v128 {
  const slid = across(moved, normal);
  const grip = splat(link.friction * depth);
  const held = f32x4.pmin(splat(1), f32x4.div(grip, f32x4.sqrt(splat(dot(slid, slid)))));
  return sub(scale(normal, depth), f32x4.mul(slid, held));
}

export function noteParting(link: Link, particles: v128, weights: v128, moves: v128, normal: v128): void {
  if (link.partingCount === link.partingCapacity) {
    link.partingCapacity += 16 + (link.partingCapacity >> 1);
    link.partings = reserveRows(link.owner, link.partings, link.partingCapacity);
  }
  const parting = link.partings[link.partingCount++];
  parting.particles = particles;
  parting.weights = weights;
  parting.moves = moves;
  parting.normal = normal;
}

/** Adds to the vectors of a row's particles their shares of `change`. Its second particle is in `either`. */
// @inline
export function share(
  first: List<v128>,
  either: List<v128>,
  second: List<v128>,
  row: Candidate,
  moves: v128,
  change: v128,
): void {
  first[row.a] = addProduct(first[row.a], change, spread0(moves));
  either[row.b] = addProduct(either[row.b], change, spread1(moves));
  second[row.c] = addProduct(second[row.c], change, spread2(moves));
  second[row.d] = addProduct(second[row.d], change, spread3(moves));
}

/** Takes back the speed that undoing overlaps gave, so that they part without flying apart (Müller et al. 2020). */
export function calmPartings(link: Link): void {
  const first = link.first.velocity;
  const second = link.second.velocity;
  const either = link.kind === Kind.edgeEdge ? first : second;
  for (let i: u32 = link.partingCount; i-- > 0;) {
    const parting = link.partings[i];
    const row = changetype<Candidate>(changetype<usize>(parting) + offsetof<Parting>('particles'));
    const weights = parting.weights;
    const relative = add(
      addProduct(f32x4.mul(first[row.a], spread0(weights)), either[row.b], spread1(weights)),
      addProduct(f32x4.mul(second[row.c], spread2(weights)), second[row.d], spread3(weights)),
    );
    const excess = dot(relative, parting.normal) - PARTING_SPEED;
    if (excess > 0) share(first, either, second, row, parting.moves, scale(parting.normal, -excess));
  }
  link.partingCount = 0;
}
