/**
 * Keeps a collider's teleport within the reach of the ropes and attachments that hold it, and lays those ropes out to its new place.
 * Joints would otherwise haul it in, and it would keep the speed and the height that they gave it.
 *
 * The ropes' particles and the colliders are nodes of a graph, whose edges have a greatest length. A node can be no farther from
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
import { has, Has, isDynamic } from '../../../components/tags.js';
import { LAID_ERROR, REACH_SWEEPS, SNAG_BEND } from '../../../kernels/tolerances/prepare.js';
import { saveStartPositions } from '../../bodies/origin.js';
import { readTensions } from '../../bodies/solver-state.js';
import { wake } from '../../bodies/stale.js';
import { carryGroup, lengthOf, NO_TURN, openingOf } from './carry.js';
import { linksOf, massOf, particleEnd, type Links } from './groups.js';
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

/** A rope has a node for each particle, and anything else has one. */
type Graph = Map<EntityRecord, Node[]>;

const createNode = (start: Triple, isHolder: boolean): Node => ({ start, point: start, isHolder, edges: [] });
const centerOf = ({ node, offset }: Limit): Triple => plus(node.point, offset);
const excessOf = (point: Triple, limit: Limit): number => norm(minus(point, centerOf(limit))) - limit.length;

function join(a: Node, b: Node, offset: Triple, length: number): void {
  a.edges.push({ node: b, offset, length });
  b.edges.push({ node: a, offset: times(offset, -1), length });
}

/** Its pins are holders, and so is a particle at which it bends under a load: that lies on a pulley or an edge. */
function ropeNodes(state: State, rope: BodyState, links: Links): Node[] {
  const { Particle, Spring } = state.elements;
  const { firstParticle, particleCount, springs } = rope.topology;
  const nodes = Array.from({ length: particleCount }, (_, p) =>
    createNode(positionOf(state, particleEnd(rope, p)), Particle.pinned[firstParticle + p] === 1),
  );
  const tensions = new Float32Array(state.elements.springs.component.body.length);
  readTensions(state, rope, tensions);
  const directions = nodes.map((): Triple[] => []);
  const loaded = new Set<number>();
  const weight = massOf(state, rope) * norm(tripleAt(state.settings.gravity, 0));
  for (const spring of springs.view()) {
    if (Spring.family[spring] !== Family.structural) continue;
    const [a, b] = Spring.ends.subarray(2 * spring, 2 * spring + 2);
    const span = minus(nodes[b].start, nodes[a].start);
    join(nodes[a], nodes[b], [0, 0, 0], Math.max(norm(span), Spring.restLength[spring]));
    directions[a].push(unit(span));
    directions[b].push(times(unit(span), -1));
    // One side is enough, since friction may leave the other with far less.
    if (tensions[state.elements.springs.offset + spring] > weight) loaded.add(a).add(b);
  }
  for (const { own } of links.get(rope) ?? [])
    own.place.forEach((part, k) => part > 0 && loaded.delete(own.particles[k]));
  for (const p of loaded) {
    const [a, b] = directions[p];
    nodes[p].isHolder ||= b !== undefined && norm(plus(a, b)) > SNAG_BEND;
  }
  return nodes;
}

/** A spring may stretch, and how far cloth or a soft body reaches is not known. */
function isFollowed({ tables }: State, { attachment, other: { entity } }: Link): boolean {
  if (attachment && tables.Attachment.stiffness[attachment.slot] < Infinity) return false;
  return !has(entity, Has.Disabled) && (!has(entity, Has.Body) || has(entity, Has.Rope));
}

function graphOf(state: State, links: Links, root: EntityRecord): Graph {
  const graph: Graph = new Map();
  function nodeOf({ entity, particles, place }: JointEnd): Node {
    const isRope = has(entity, Has.Rope);
    if (!graph.has(entity))
      graph.set(entity, isRope ? ropeNodes(state, entity as BodyState, links) : [colliderNode(entity)]);
    return graph.get(entity)![isRope ? particles[place.indexOf(Math.max(...place))] : 0];
  }
  const colliderNode = (entity: EntityRecord): Node =>
    createNode(tripleAt(state.tables.Transform.position, 3 * entity.slot), !isDynamic(entity));
  const done = new Set<EntityRecord>();
  graph.set(root, [colliderNode(root)]);
  for (const entity of graph.keys()) {
    if (!has(entity, Has.Rope) && !isDynamic(entity)) continue;
    for (const link of links.get(entity) ?? []) {
      if (done.has(link.other.entity) || !isFollowed(state, link)) continue;
      const [own, other] = [link.own, link.other].map(nodeOf);
      const ownArm = minus(positionOf(state, link.own), own.start);
      const otherArm = minus(positionOf(state, link.other), other.start);
      const opening = entity === root ? 0 : openingOf(state, link);
      join(own, other, minus(otherArm, ownArm), lengthOf(state, link) + opening);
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
    const [node, path] = [...open].reduce((best, each) => (each[1].length < best[1].length ? each : best));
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
  root.isHolder = true;
  const tethers = pathsFrom(holders);
  const free = [...paths.keys()].filter(({ isHolder }) => !isHolder);
  const placed = new Set([root]);
  for (const node of free) {
    const lead = node.edges.find((edge) => placed.has(edge.node))!;
    const tether = tethers.get(node);
    node.point = tether ? withinBoth(node.point, lead, tether) : within(node.point, lead);
    placed.add(node);
  }
  // That has kept one path to each node. A loop, as between two ropes that bear the same planks, has others.
  const isKept = (): boolean =>
    [root, ...free].every(({ point, edges }) => edges.every((edge) => excessOf(point, edge) < LAID_ERROR));
  for (let sweep = 0; sweep < REACH_SWEEPS && !isKept(); sweep++)
    for (const node of free) node.point = node.edges.reduce(within, node.point);
  return isKept();
}

function place(state: State, entity: EntityRecord, nodes: readonly Node[]): void {
  if (nodes.every(({ start, point }) => point === start)) return;
  if (!has(entity, Has.Rope)) {
    const motion = { from: nodes[0].start, to: nodes[0].point, turn: [...NO_TURN] as Quadruple };
    return carryGroup(state, { members: new Set([entity]), links: [] }, motion);
  }
  const rope = entity as BodyState;
  const origin = tripleAt(state.tables.Transform.position, 3 * rope.slot);
  nodes.forEach(({ start, point }, p) => {
    if (point !== start)
      state.elements.Particle.position.set(minus(point, origin), 4 * (rope.topology.firstParticle + p));
  });
  saveStartPositions(state, rope);
  rope.revision++;
  state.elements.changes++;
  wake(state, rope);
}

function isBeyondReach(state: State, links: Links, collider: EntityRecord): boolean {
  return !!links
    .get(collider)
    ?.some((link) => isFollowed(state, link) && openingOf(state, link) > LAID_ERROR);
}

/** After `followTeleports`, and not before the tick: until then, the game may still teleport the other end. */
export function keepInReach(state: State): void {
  const { mayOverreach } = state.tables.Collider;
  let links: Links | undefined;
  for (const collider of state.entities.query(DYNAMIC_COLLIDERS)) {
    if (!mayOverreach[collider.slot]) continue;
    mayOverreach[collider.slot] = 0;
    links ??= linksOf(state, []);
    if (!isBeyondReach(state, links, collider)) continue;
    const graph = graphOf(state, links, collider);
    if (solve(graph.get(collider)![0])) for (const [entity, nodes] of graph) place(state, entity, nodes);
  }
}
