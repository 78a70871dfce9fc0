/**
 * Lets the chain solver work on threads whose nodes lie between particles. A node at x = (1 − t) xₐ + t x_b hands the parts
 * 1 − t and t of a force on it to those particles, so its inverse mass is w = (1 − t)² wₐ + t² w_b. The solver moves a copy of
 * the node as it would a particle. For a move Δ, the particles then move by Δ (1 − t) wₐ / w and Δ t w_b / w.
 */
import { BodyRecord } from '../layout/body';
import { ChainBatch } from '../layout/chains';
import { NodeRowRecord } from '../layout/traced';
import { addProduct, div, greater, length, mul, splat, sub, TINY } from '../math/vector';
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
    const both = addProduct(mul(near, nearW), far, farW);
    const mass = div(splat(1), greater(both, splat(TINY)));
    row.inverseMass = mul(both, splat(factor));
    node.nearMove = mul(nearW, mass);
    node.farMove = mul(farW, mass);
  }
}

// @inline
function copyNode(position: List<v128>, node: NodeRowRecord, copies: List<v128>, lane: u32): void {
  const place = placeOf(position, node, lane);
  copies[lane] = place;
  copies[lane + 4] = place;
}

/** Before a batch's solve. */
export function copyNodes(body: BodyRecord, batch: ChainBatch): void {
  const position = body.particles.position;
  let node = batch.nodes;
  let copies = body.traced.positions;
  for (let rows = batch.links + 1; rows > 0; rows--, node = next(node), copies = skip(copies, 8)) {
    copyNode(position, node, copies, 0);
    copyNode(position, node, copies, 1);
    copyNode(position, node, copies, 2);
    copyNode(position, node, copies, 3);
  }
}

// @inline
function followNode(position: List<v128>, node: NodeRowRecord, copies: List<v128>, lane: u32): void {
  const move = sub(copies[lane], copies[lane + 4]);
  const at = changetype<usize>(node) + 4 * lane;
  const near = nearOf(node, lane);
  const far = farOf(node, lane);
  position[near] = addProduct(
    position[near],
    move,
    v128.load32_splat(at, offsetof<NodeRowRecord>('nearMove')),
  );
  position[far] = addProduct(position[far], move, v128.load32_splat(at, offsetof<NodeRowRecord>('farMove')));
}

/** After a batch's solve: moves the particles as the copies of their nodes have moved. */
export function followNodes(body: BodyRecord, batch: ChainBatch): void {
  const position = body.particles.position;
  let node = batch.nodes;
  let copies = body.traced.positions;
  for (let rows = batch.links + 1; rows > 0; rows--, node = next(node), copies = skip(copies, 8)) {
    followNode(position, node, copies, 0);
    followNode(position, node, copies, 1);
    followNode(position, node, copies, 2);
    followNode(position, node, copies, 3);
  }
}
