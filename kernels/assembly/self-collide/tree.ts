/**
 * A bounding volume hierarchy over one kind of a body's features, four children to a node. Its shape comes from the rest
 * positions, and only its boxes follow the body. So a search always reports in the same order.
 */
import { BodyRecord, isRope } from '../layout/body';
import { Box, Feature, LEAF, Tree, TreeNode } from '../layout/search';
import { boxesOverlap } from '../math/box';
import { xs, ys, zs } from '../math/lanes';
import { indexOf, itemOf, rowsToSplit, split } from '../math/select';
import { add, greater, lesser, mix, splat, zero } from '../math/vector';
import { growRows, List, NONE, skip } from '../memory';
import { bendOf, isFeatureEdge, updateBends } from './bends';

/** Adds the nodes over some features, parents first, and returns the top one's index. The lowest nodes are kept full. */
function addNodes(tree: Tree, features: List<v128>, count: u32, work: List<v128>): u32 {
  const index = tree.nodeCount++;
  const fraction: u32 = count <= 4 ? 1 : ((count + 15) >> 4) << 2;
  if (fraction > 1) split(features, count, 2 * fraction, work);
  for (let k: u32 = 0; k < 4; k++) {
    const start = k * fraction;
    let child = NONE;
    if (start < count && fraction === 1) {
      child = LEAF | indexOf(features[start]);
    } else if (start < count) {
      if ((k & 1) === 0) split(skip(features, start), min<u32>(2 * fraction, count - start), fraction, work);
      child = addNodes(tree, skip(features, start), min<u32>(fraction, count - start), work);
    }
    childrenOf(tree.nodes[index])[k] = child;
  }
  return index;
}

// @inline
export function childrenOf(node: TreeNode): List<u32> {
  return changetype<List<u32>>(changetype<usize>(node) + offsetof<TreeNode>('children'));
}

function build(body: BodyRecord, tree: Tree, kind: Feature): void {
  const contact = body.contact;
  let count = contact.vertexCount;
  tree.particles = contact.vertices;
  tree.corners = tree.stride = kind + 1;
  if (kind === Feature.edge) {
    count = body.surface.edgeCount;
    tree.particles = changetype<List<u32>>(body.surface.edges);
    tree.stride = 4;
  } else if (kind === Feature.triangle) {
    count = isRope(body) ? body.surface.edgeCount : body.surface.triangleCount;
    tree.particles = body.surface.triangles;
  } else if (kind === Feature.tetrahedron) {
    count = body.topology.cellCount;
    tree.particles = body.topology.cells;
  }
  const features = changetype<List<v128>>(
    (contact.spare = growRows(body, contact.spare, rowsToSplit(count))),
  );
  for (let i: u32 = 0; i < count; i++) {
    let center = zero();
    for (let k: u32 = 0; k < tree.corners; k++)
      center = add(center, body.particles.rest[tree.particles[i * tree.stride + k]]);
    // A winch moves the rest position of a rope's end in every tick, so a rope's tree comes from its numbering.
    features[i] = itemOf(isRope(body) ? splat(f32(i)) : center, i);
  }
  tree.nodes = growRows(body, tree.nodes, count / 2 + 2);
  tree.nodeCount = 0;
  tree.featureCount = count;
  tree.revision = contact.revision;
  addNodes(tree, features, count, skip(features, count));
}

/** Seen from a frame that moves by this much in the substep, what a body does as a whole sweeps nothing. */
// @inline
export function driftOf(body: BodyRecord): v128 {
  return mix(body.contact.leastMove, body.contact.mostMove, 0.5);
}

/** Gives each feature the box that it sweeps; or none, if it is outside `region` or an edge that bends less than `bend`. */
function refit(body: BodyRecord, tree: Tree, region: Box, bend: f32): void {
  const drift = driftOf(body);
  const position = body.particles.position;
  const previous = body.particles.previous;
  const corners = tree.corners;
  const boxes = (body.contact.childBoxes = growRows(body, body.contact.childBoxes, 4));
  for (let i = tree.nodeCount; i-- > 0;) {
    const node = tree.nodes[i];
    for (let k: u32 = 0; k < 4; k++) {
      const child = childrenOf(node)[k];
      let lower = splat(f32.MAX_VALUE);
      let upper = splat(-f32.MAX_VALUE);
      if (child < LEAF) {
        lower = tree.nodes[child].lower;
        upper = tree.nodes[child].upper;
      } else if (child !== NONE) {
        const particles = skip(tree.particles, (child - LEAF) * tree.stride);
        for (let c: u32 = 0; c < corners; c++) {
          const from = add(previous[particles[c]], drift);
          const to = position[particles[c]];
          lower = lesser(lower, lesser(from, to));
          upper = greater(upper, greater(from, to));
        }
        if (
          (region && !boxesOverlap(lower, upper, region.lower, region.upper)) ||
          (bend > 0 &&
            !(region
              ? isFeatureEdge(body, particles[0], particles[1], bend)
              : bendOf(body, body.surface.edges[child - LEAF]) > bend))
        ) {
          lower = splat(f32.MAX_VALUE);
          upper = splat(-f32.MAX_VALUE);
        }
      }
      boxes[k].lower = lower;
      boxes[k].upper = upper;
    }
    node.lower = lesser(lesser(boxes[0].lower, boxes[1].lower), lesser(boxes[2].lower, boxes[3].lower));
    node.upper = greater(greater(boxes[0].upper, boxes[1].upper), greater(boxes[2].upper, boxes[3].upper));
    node.lowerX = xs(boxes[0].lower, boxes[1].lower, boxes[2].lower, boxes[3].lower);
    node.lowerY = ys(boxes[0].lower, boxes[1].lower, boxes[2].lower, boxes[3].lower);
    node.lowerZ = zs(boxes[0].lower, boxes[1].lower, boxes[2].lower, boxes[3].lower);
    node.upperX = xs(boxes[0].upper, boxes[1].upper, boxes[2].upper, boxes[3].upper);
    node.upperY = ys(boxes[0].upper, boxes[1].upper, boxes[2].upper, boxes[3].upper);
    node.upperZ = zs(boxes[0].upper, boxes[1].upper, boxes[2].upper, boxes[3].upper);
  }
}

/** A body's tree, fitted to this substep. Its neighbours share one fit. Only a search within the body has a `region`. */
export function fitTree(body: BodyRecord, kind: Feature, region: Box, bend: f32): Tree {
  const contact = body.contact;
  contact.trees = growRows(body, contact.trees, Feature.tetrahedron + 1);
  const tree = contact.trees[kind];
  if (tree.revision !== contact.revision) build(body, tree, kind);
  const bit: u32 = 1 << kind;
  if (!region && contact.fittedTrees & bit && tree.bend === bend) return tree;
  if (region && bend > 0) updateBends(body);
  refit(body, tree, region, (tree.bend = bend));
  contact.fittedTrees = region ? contact.fittedTrees & ~bit : contact.fittedTrees | bit;
  return tree;
}
