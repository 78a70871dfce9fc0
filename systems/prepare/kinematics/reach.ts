/**
 * Keeps a collider's teleport within the reach of the bodies and attachments that hold it, and lays those bodies out to its new place.
 * Joints would otherwise haul it in, and it would keep the speed and the height that they gave it.
 *
 * The particles and the colliders are nodes of a graph, whose edges have a greatest length. A node can be no farther from
 * a holder than the shortest path to it (long range attachments; Kim et al. 2012). Colliders keep their rotation.
 */
import type { EntityRecord } from '../../../components/entity.js';
import { Family } from '../../../components/enums.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import {
  addScaled,
  dot,
  minus,
  norm,
  plus,
  times,
  tripleAt,
  unit,
  type Triple,
} from '../../../components/math/vector.js';
import { copyRow } from '../../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../../components/tags.js';
import {
  FOLLOW_PASSES,
  LAID_ERROR,
  REACH_RELAXATION,
  REACH_SWEEPS,
  REACHING_SWEEPS,
  SNAG_BEND,
} from '../../../kernels/tolerances/prepare.js';
import { saveStartPositions } from '../../bodies/origin.js';
import { readTensions } from '../../bodies/solver-state.js';
import { wake } from '../../bodies/stale.js';
import { contactsOf } from '../../finalize/contact-reports.js';
import { carryGroup, centroid, lengthOf, NO_TURN, openingOf } from './carry.js';
import { isLoose, linksOf, massOf, particleEnd, type Links } from './groups.js';
import { DYNAMIC_COLLIDERS } from '../../runtime/queries.js';
import type { BodyState, JointEnd, Link } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { positionOf } from '../../solve/joints/attachments.js';

interface Node {
  readonly start: Triple;
  point: Triple;
  isHolder: boolean;
  readonly edges: Limit[];
}

/** A node must be within `length` of `node.point + offset`, in m. */
interface Limit {
  readonly node: Node;
  readonly offset: Triple;
  readonly length: number;
}

/** A limp body has a node for each particle, and anything else has one. */
type Graph = Map<EntityRecord, Node[]>;

const createNode = (start: Triple, isHolder: boolean): Node => ({ start, point: start, isHolder, edges: [] });
const centerOf = ({ node, offset }: Limit): Triple => plus(node.point, offset);

function excessOf(point: Triple, { node, offset, length }: Limit): number {
  let square = 0;
  for (let k = 0; k < 3; k++) {
    const gap = point[k] - node.point[k] - offset[k];
    square += gap * gap;
  }
  return Math.sqrt(square) - length;
}

function join(a: Node, b: Node, offset: Triple, length: number): void {
  a.edges.push({ node: b, offset, length });
  b.edges.push({ node: a, offset: times(offset, -1), length });
}

/** Cloth and ropes go slack. A soft body or a garment would spring back from any other shape, so it keeps the one that it has. */
const isLimp = (entity: EntityRecord): boolean =>
  has(entity, Has.Body) && !has(entity, Has.SoftBody) && !has(entity, Has.Skinned);

/** Its pins are holders, and so is a particle at which a load's pulls do not cancel: that lies on a pulley or an edge. */
function particleNodes(state: State, body: BodyState, ties: readonly Link[]): Node[] {
  const { Particle, Spring } = state.elements;
  const { firstParticle, particleCount, springs } = body.topology;
  const nodes = Array.from({ length: particleCount }, (_, p) =>
    createNode(positionOf(state, particleEnd(body, p)), Particle.pinned[firstParticle + p] === 1),
  );
  const tensions = new Float32Array(state.elements.springs.component.body.length);
  readTensions(state, body, tensions);
  const pulls = nodes.map(() => ({ sum: [0, 0, 0] as Triple, most: 0 }));
  for (const spring of springs.view()) {
    if (Spring.family[spring] === Family.bending) continue;
    const [a, b] = Spring.ends.subarray(2 * spring, 2 * spring + 2);
    const span = minus(nodes[b].start, nodes[a].start);
    join(nodes[a], nodes[b], [0, 0, 0], Math.max(norm(span), Spring.restLength[spring]));
    const tension = tensions[state.elements.springs.offset + spring];
    [pulls[a], pulls[b]].forEach((pull, k) => {
      pull.sum = addScaled(pull.sum, unit(span), k ? -tension : tension);
      pull.most = Math.max(pull.most, tension);
    });
  }
  for (const { own } of ties) own.place.forEach((part, k) => part > 0 && (pulls[own.particles[k]].most = 0));
  const weight = massOf(state, body) * norm(tripleAt(state.settings.gravity, 0));
  // The tensions of irregular cloth do not quite cancel even where it hangs free.
  const isUntied = (other: EntityRecord): boolean => !ties.some((link) => link.other.entity === other);
  if (contactsOf(state, body, isUntied).length > 0)
    pulls.forEach(
      ({ sum, most }, p) => (nodes[p].isHolder ||= most > weight && norm(sum) > SNAG_BEND * most),
    );
  return nodes;
}

/** A spring may stretch. */
const isFollowed = ({ tables }: State, { attachment, other }: Link): boolean =>
  !(attachment && tables.Attachment.stiffness[attachment.slot] < Infinity) &&
  !has(other.entity, Has.Disabled);

function graphOf(state: State, links: Links, root: EntityRecord): Graph {
  const graph: Graph = new Map();
  function nodesOf(entity: EntityRecord): Node[] {
    if (isLimp(entity)) return particleNodes(state, entity as BodyState, links.get(entity)!);
    const isFree = has(entity, Has.Body) ? isLoose(state, entity) : isDynamic(entity);
    return [createNode(tripleAt(state.tables.Transform.position, 3 * entity.slot), !isFree)];
  }
  /** The nodes that carry an end. */
  function nodesAt({ entity, particles, place }: JointEnd): Node[] {
    const nodes = graph.get(entity) ?? graph.set(entity, nodesOf(entity)).get(entity)!;
    return isLimp(entity) ? [...particles].filter((_, k) => place[k] > 0).map((p) => nodes[p]) : nodes;
  }
  const done = new Set<EntityRecord>();
  graph.set(root, nodesOf(root));
  for (const [entity, nodes] of graph) {
    if (nodes.every(({ isHolder }) => isHolder)) continue;
    for (const link of links.get(entity) ?? []) {
      if (done.has(link.other.entity) || !isFollowed(state, link)) continue;
      const gap = minus(positionOf(state, link.other), positionOf(state, link.own));
      const length = lengthOf(state, link) + (entity === root ? 0 : openingOf(state, link));
      for (const own of nodesAt(link.own))
        for (const other of nodesAt(link.other))
          join(own, other, plus(gap, minus(own.start, other.start)), length);
    }
    done.add(entity);
  }
  return graph;
}

/** By Dijkstra's algorithm: each node's limit from the nearest of the sources, nearest first. No path passes a holder. */
function pathsFrom(sources: readonly Node[]): Map<Node, Limit> {
  const paths = new Map<Node, Limit>();
  const open = new Map<Node, Limit>(sources.map((node) => [node, { node, offset: [0, 0, 0], length: 0 }]));
  while (open.size > 0) {
    let [node, path]: [Node, Limit] = open.entries().next().value!;
    open.forEach((each, key) => each.length < path.length && ((node = key), (path = each)));
    open.delete(node);
    paths.set(node, path);
    if (node.isHolder && node !== path.node) continue;
    for (const edge of node.edges) {
      const length = path.length + edge.length;
      if (!paths.has(edge.node) && length < (open.get(edge.node)?.length ?? Infinity))
        open.set(edge.node, { node: path.node, offset: minus(path.offset, edge.offset), length });
    }
  }
  return paths;
}

function within(point: Triple, limit: Limit): Triple {
  const excess = excessOf(point, limit);
  return excess > 0 ? addScaled(point, unit(minus(centerOf(limit), point)), excess) : point;
}

/** The nearest point that keeps both limits. Where neither alone gives it, it is on the circle in which their spheres meet. */
function withinBoth(point: Triple, a: Limit, b: Limit): Triple {
  const [inA, inB] = [within(point, a), within(point, b)];
  if (excessOf(inA, b) <= 0) return inA;
  if (excessOf(inB, a) <= 0) return inB;
  const span = minus(centerOf(b), centerOf(a));
  const [gap, axis] = [norm(span) || 1, unit(span)];
  const along = Math.min(a.length, (gap * gap + a.length * a.length - b.length * b.length) / (2 * gap));
  const middle = addScaled(centerOf(a), axis, along);
  const arm = minus(point, middle);
  const radius = Math.sqrt(Math.max(0, a.length * a.length - along * along));
  return addScaled(middle, unit(addScaled(arm, axis, -dot(arm, axis))), radius);
}

/** Puts each node in turn within its limits from the holders and from the nodes before it. */
function follow(order: readonly Node[]): void {
  const placed = new Set<Node>();
  for (const node of order) {
    const limits = node.edges.filter((edge) => edge.node.isHolder || placed.has(edge.node));
    for (let k = 0; k < FOLLOW_PASSES; k++) {
      const broken = limits.filter((limit) => excessOf(node.point, limit) > 0);
      if (broken.length === 0) break;
      node.point = centroid(broken.map((limit) => within(node.point, limit)));
    }
    placed.add(node);
  }
}

/** Moves both ends of each edge that is too long. The limits are convex, so this converges wherever they can all be kept. */
function relax(nodes: readonly Node[]): void {
  for (const node of nodes)
    for (const edge of node.edges) {
      const point = within(node.point, edge);
      if (point === node.point) continue;
      const move = times(minus(point, node.point), edge.node.isHolder ? 1 : REACH_RELAXATION);
      node.point = plus(node.point, move);
      if (!edge.node.isHolder) edge.node.point = minus(edge.node.point, move);
    }
}

/** Moves the root into the holders' reach, and has the other nodes follow it. Returns whether every edge is then kept. */
function solve(root: Node): boolean {
  const paths = pathsFrom([root]);
  const holders = [...paths.keys()].filter(({ isHolder }) => isHolder);
  const reaches = holders.map((node) => ({
    ...paths.get(node)!,
    node,
    offset: times(paths.get(node)!.offset, -1),
  }));
  for (let sweep = 0; sweep < REACH_SWEEPS; sweep++) root.point = reaches.reduce(within, root.point);
  const outwards = [...paths.keys()].filter(({ isHolder }) => !isHolder);
  root.isHolder = true;
  const tethers = pathsFrom(holders);
  root.isHolder = false;
  const placed = new Set([root]);
  for (const node of outwards.slice(1)) {
    const lead = node.edges.find((edge) => placed.has(edge.node))!;
    const tether = tethers.get(node);
    node.point = tether ? withinBoth(node.point, lead, tether) : within(node.point, lead);
    placed.add(node);
  }
  // That has kept one path to each node. Cloth has others, and so have two ropes that bear the same planks. The root gives way to those.
  const tethered = [...tethers.keys()].filter((node) => !node.isHolder && node !== root);
  const inwards = [...new Set([...tethered, ...outwards])];
  for (let sweep = 0; sweep < REACH_SWEEPS; sweep++) {
    if (outwards.every(({ point, edges }) => edges.every((edge) => excessOf(point, edge) < LAID_ERROR)))
      return true;
    // Reaching to and fro (FABRIK; Aristidou and Lasenby 2011) is quick, but may not converge.
    if (sweep < REACHING_SWEEPS) [inwards, outwards].forEach(follow);
    else relax(inwards);
  }
  return false;
}

function place(state: State, entity: EntityRecord, nodes: readonly Node[]): void {
  if (nodes.every(({ start, point }) => point === start)) return;
  if (!isLimp(entity)) {
    const motion = { from: nodes[0].start, to: nodes[0].point, turn: [...NO_TURN] as Quadruple };
    return carryGroup(state, { members: new Set([entity]), links: [] }, motion);
  }
  const body = entity as BodyState;
  const origin = tripleAt(state.tables.Transform.position, 3 * body.slot);
  nodes.forEach(({ start, point }, p) => {
    if (point !== start)
      state.elements.Particle.position.set(minus(point, origin), 4 * (body.topology.firstParticle + p));
  });
  saveStartPositions(state, body);
  body.revision++;
  state.elements.changes++;
  wake(state, body);
}

function isBeyondReach(state: State, links: Links, collider: EntityRecord): boolean {
  return !!links
    .get(collider)
    ?.some((link) => isFollowed(state, link) && openingOf(state, link) > LAID_ERROR);
}

/** After `followTeleports`, and not before the tick: until then, the game may still teleport the other end. */
export function keepInReach(state: State): void {
  const { Anchor, Transform } = state.tables;
  const { mayOverreach } = state.tables.Collider;
  let links: Links | undefined;
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS)) {
    if (!mayOverreach[collider.slot]) continue;
    mayOverreach[collider.slot] = 0;
    links ??= linksOf(state, []);
    if (!isBeyondReach(state, links, collider)) continue;
    let graph = graphOf(state, links, collider);
    if (!solve(graph.get(collider)![0])) {
      // No place suits its new rotation.
      copyRow(Transform.rotation, Anchor.departureRotation, collider.slot, 4);
      graph = graphOf(state, links, collider);
      solve(graph.get(collider)![0]);
    }
    for (const [entity, nodes] of graph) place(state, entity, nodes);
  }
}
