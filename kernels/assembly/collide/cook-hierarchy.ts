/** Builds a collider's bounding volume hierarchies, by halving the longest side of the box round the items' middles. */
import { ColliderRecord } from '../layout/collider';
import { FacetRecord, FeatureRecord, NodeRecord } from '../layout/shape';
import { add, greater, lane0, lane1, lane2, lane3, length, lesser, splat, sub, xyz } from '../math/vector';
import { free, List, reserveRows, Rows, scratch } from '../memory';

const LEAF_SIZE: u32 = 4;

/**
 * Orders the items, and lists where each node's second child starts, from `splits[node]` on. Returns the next node. An
 * item is twice the middle of its box, with its index in the last lane.
 */
function divide(items: List<v128>, first: u32, end: u32, splits: List<u32>, node: u32): u32 {
  if (end - first <= LEAF_SIZE) return node + 1;
  let least = items[first];
  let most = least;
  for (let i = first + 1; i < end; i++) {
    least = lesser(least, items[i]);
    most = greater(most, items[i]);
  }
  const sides = sub(most, least);
  const axis = lane0(sides) >= max(lane1(sides), lane2(sides)) ? 1 : lane1(sides) >= lane2(sides) ? 2 : 4;
  const cut = add(least, most);
  let second = first;
  for (let i = first; i < end; i++) {
    const item = items[i];
    if (!(i32x4.bitmask(f32x4.lt(add(item, item), cut)) & axis)) continue;
    items[i] = items[second];
    items[second++] = item;
  }
  if (second === first || second === end) second = (first + end) >> 1;
  splits[node] = second;
  return divide(items, second, end, splits, divide(items, first, second, splits, node + 1));
}

/** Writes a node and its descendants, with no bounds yet. Returns the next node. */
function link(nodes: Rows<NodeRecord>, first: u32, end: u32, splits: List<u32>, node: u32): u32 {
  const second = splits[node];
  nodes[node].first = first;
  nodes[node].count = second ? 0 : end - first;
  const after = second
    ? link(nodes, second, end, splits, link(nodes, first, second, splits, node + 1))
    : node + 1;
  nodes[node].after = after;
  return after;
}

/** Puts rows in the order of their items. */
function permute(rows: usize, bytes: u32, items: List<v128>, count: u32): void {
  const copy = scratch<u8>(count * bytes);
  memory.copy(copy.addressOf(0), rows, count * bytes);
  for (let i: u32 = 0; i < count; i++)
    memory.copy(rows + i * bytes, copy.addressOf(u32(lane3(items[i])) * bytes), bytes);
  free(copy);
}

function include(node: NodeRecord, lower: v128, upper: v128, bend: f32, curvature: f32): void {
  node.lower = lesser(node.lower, lower);
  node.upper = greater(node.upper, upper);
  if (bend > node.bend) node.bend = bend;
  if (curvature > node.curvature) node.curvature = curvature;
}

// @inline
function empty(node: NodeRecord): void {
  node.lower = xyz(splat(Infinity));
  node.upper = xyz(splat(-Infinity));
}

function includeRow(node: NodeRecord, collider: ColliderRecord, ofFacets: bool, index: u32): void {
  if (ofFacets) {
    for (let i = 3 * index; i < 3 * index + 3; i++) {
      const from = xyz(changetype<List<v128>>(collider.facets)[i]);
      const to = collider.facetMotions ? add(from, changetype<List<v128>>(collider.facetMotions)[i]) : from;
      include(node, lesser(from, to), greater(from, to), 0, 0);
    }
    return;
  }
  const feature = collider.features[index];
  const cover = xyz(splat(feature.radius));
  include(
    node,
    sub(lesser(feature.a, feature.b), cover),
    add(greater(feature.a, feature.b), cover),
    feature.bend,
    feature.curvature,
  );
}

/** Gives each node the box round its items. */
export function refit(
  collider: ColliderRecord,
  ofFacets: bool,
  nodes: Rows<NodeRecord>,
  nodeCount: u32,
): void {
  for (let n = nodeCount; n-- > 0;) {
    const node = nodes[n];
    empty(node);
    for (let i: u32 = 0; i < node.count; i++) includeRow(node, collider, ofFacets, node.first + i);
    for (let child = n + 1; child < node.after; child = nodes[child].after)
      include(node, nodes[child].lower, nodes[child].upper, nodes[child].bend, nodes[child].curvature);
  }
}

/** Reorders the collider's `count` facets or features, and gives it their nodes. */
export function cookHierarchy(collider: ColliderRecord, ofFacets: bool, count: u32): void {
  if (count === 0) return;
  const items = scratch<v128>(count);
  const splits = scratch<u32>(2 * count);
  const box = changetype<NodeRecord>(scratch<u8>(offsetof<NodeRecord>()));
  for (let i: u32 = 0; i < count; i++) {
    empty(box);
    includeRow(box, collider, ofFacets, i);
    items[i] = f32x4.replace_lane(add(box.lower, box.upper), 3, f32(i));
  }
  const nodeCount = divide(items, 0, count, splits, 0);
  const nodes = reserveRows(collider, changetype<Rows<NodeRecord>>(0), nodeCount);
  link(nodes, 0, count, splits, 0);
  if (ofFacets) {
    permute(changetype<usize>(collider.facets), offsetof<FacetRecord>(), items, count);
    collider.facetNodes = nodes;
    collider.facetNodeCount = nodeCount;
  } else {
    permute(changetype<usize>(collider.features), offsetof<FeatureRecord>(), items, count);
    collider.featureNodes = nodes;
    collider.featureNodeCount = nodeCount;
  }
  refit(collider, ofFacets, nodes, nodeCount);
  free(box);
  free(splits);
  free(items);
}

/** Finishes a collider whose features have been written: their hierarchy, and its `extent`. */
export function cookFeatures(collider: ColliderRecord): void {
  cookHierarchy(collider, false, collider.featureCount);
  for (let i: u32 = 0; i < collider.featureCount; i++) {
    const feature = collider.features[i];
    collider.extent = max(collider.extent, length(feature.a) + (feature.isCorner ? feature.radius : 0));
  }
}
