/**
 * Lets the chain solver work on threads whose nodes lie between particles. A node at x = (1 − t) xₐ + t x_b hands the parts
 * 1 − t and t of a force on it to those particles, so its inverse mass is (1 − t)² wₐ + t² w_b. The solver reads a copy of
 * the node's position as it would a particle's.
 */
import { BodyRecord } from '../layout/body';
import { ChainBatch } from '../layout/chains';
import { NodeRowRecord } from '../layout/traced';
import { ws, xs, ys, zs } from '../math/lanes';
import { addAt, addProduct, length, mul, splat, sub } from '../math/vector';
import { List, next, skip } from '../memory';

/** Whether the body's chains are traced threads. */
// @inline
export function isTraced(body: BodyRecord): bool {
  return body.traced.rowCount > 0 && !body.params.forceSprings;
}

// @inline
export function nearOf(node: NodeRowRecord, lane: u32): u32 {
  return load<u32>(changetype<usize>(node) + 4 * lane, offsetof<NodeRowRecord>('near'));
}

// @inline
function farOf(node: NodeRowRecord, lane: u32): u32 {
  return load<u32>(changetype<usize>(node) + 4 * lane, offsetof<NodeRowRecord>('far'));
}

/** A node's place, among the particles' `places`. */
// @inline
export function placeOf(places: List<v128>, node: NodeRowRecord, lane: u32): v128 {
  const near = places[nearOf(node, lane)];
  const fraction = v128.load32_splat(changetype<usize>(node) + 4 * lane, offsetof<NodeRowRecord>('fraction'));
  return addProduct(near, sub(places[farOf(node, lane)], near), fraction);
}

/** The length of a node's link to the next. */
export function linkLength(places: List<v128>, node: NodeRowRecord, lane: u32): f32 {
  return length(sub(placeOf(places, next(node), lane), placeOf(places, node, lane)));
}

/** Gives a batch's rows the inverse masses of their nodes, times `factor`. */
export function weighNodes(body: BodyRecord, batch: ChainBatch, factor: f32): void {
  const w = body.particles.inverseMass;
  const squaredStep = splat(body.params.step * body.params.step);
  let row = batch.first;
  let node = batch.nodes;
  for (let rows = batch.links + 1; rows > 0; rows--, row = next(row), node = next(node)) {
    const far = node.fraction;
    const near = sub(splat(1), far);
    const nearW = mul(
      near,
      f32x4(w[nearOf(node, 0)], w[nearOf(node, 1)], w[nearOf(node, 2)], w[nearOf(node, 3)]),
    );
    const farW = mul(far, f32x4(w[farOf(node, 0)], w[farOf(node, 1)], w[farOf(node, 2)], w[farOf(node, 3)]));
    row.inverseMass = mul(addProduct(mul(near, nearW), far, farW), splat(factor));
    node.nearMove = mul(nearW, squaredStep);
    node.farMove = mul(farW, squaredStep);
  }
}

// @inline
function copyNode(node: NodeRowRecord, copies: List<v128>, lane: u32): void {
  const at = changetype<usize>(node) + 4 * lane;
  const near = v128.load(load<usize>(at, offsetof<NodeRowRecord>('nearAddress')));
  const far = v128.load(load<usize>(at, offsetof<NodeRowRecord>('farAddress')));
  copies[lane] = addProduct(near, sub(far, near), v128.load32_splat(at, offsetof<NodeRowRecord>('fraction')));
}

/** Before a batch's solve. */
export function copyNodes(body: BodyRecord, batch: ChainBatch): void {
  let node = batch.nodes;
  let copies = body.traced.positions;
  for (let rows = batch.links + 1; rows > 0; rows--, node = next(node), copies = skip(copies, 4)) {
    copyNode(node, copies, 0);
    copyNode(node, copies, 1);
    copyNode(node, copies, 2);
    copyNode(node, copies, 3);
  }
}

// @inline
function pushNode(node: NodeRowRecord, lane: u32, force: v128): void {
  const at = changetype<usize>(node) + 4 * lane;
  const near = load<usize>(at, offsetof<NodeRowRecord>('nearAddress'));
  const far = load<usize>(at, offsetof<NodeRowRecord>('farAddress'));
  addAt(near, mul(force, v128.load32_splat(at, offsetof<NodeRowRecord>('nearMove'))));
  addAt(far, mul(force, v128.load32_splat(at, offsetof<NodeRowRecord>('farMove'))));
}

/** Moves the particles of a row's nodes by a force on each. `size` is the forces' size, or 0 if travel is not measured. */
// @inline
export function pushNodes(node: NodeRowRecord, x: v128, y: v128, z: v128, size: v128): void {
  // Turning rows into lanes is its own inverse.
  pushNode(node, 0, xs(x, y, z, size));
  pushNode(node, 1, ys(x, y, z, size));
  pushNode(node, 2, zs(x, y, z, size));
  pushNode(node, 3, ws(x, y, z, size));
}
