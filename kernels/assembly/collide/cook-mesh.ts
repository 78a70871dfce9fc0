/** Welds any triangle mesh into facets, and finds its feature edges and corners: the places where it is not flat. */
import { Shape } from '../../../components/enums';
import { FLAT_EDGE_ANGLE } from '../../tolerances/collide';
import { ColliderRecord } from '../layout/collider';
import { FeatureRecord } from '../layout/shape';
import {
  add,
  addProduct,
  cross,
  greater,
  lane0,
  lane1,
  lane2,
  lane3,
  length,
  normalize,
  scale,
  sixVolumes,
  splat,
  sub,
  xyz,
} from '../math/vector';
import { free, List, reserveRows, Rows, scratch } from '../memory';
import { cookHierarchy, refit } from './cook-hierarchy';

@unmanaged
class MeshEdge {
  /** Its lower and higher vertex, then the far corners of its first two triangles, which are the same on a border. */
  low: u32;
  high: u32;
  left: u32;
  right: u32;
  /** How often it is traversed from low to high, less how often back. */
  balance: i32;
  /** The next edge of the same hash, counted from 1. */
  next: u32;
}

/** What a corner gathers from its feature edges. */
@unmanaged
class Tip {
  inward: v128;
  stem: v128;
  bend: f32;
  curvature: f32;
}

// @inline
function pointAt(positions: List<f32>, vertex: u32): v128 {
  return xyz(v128.load(positions.addressOf(3 * vertex)));
}

/** A multiplicative hash, of `bits` bits. */
// @inline
function hashOf(a: u32, b: u32, c: u32, bits: u32): u32 {
  return (((a * 0x85ebca6b + b) * 0xc2b2ae35 + c) * 0x9e3779b1) >>> (32 - bits);
}

/** Replaces each index with that of the first vertex at the same place. */
function weld(positions: List<f32>, count: u32, indices: List<u32>, indexCount: u32): void {
  let reach = splat(1e-30);
  for (let v: u32 = 0; v < count; v++) reach = greater(reach, f32x4.abs(pointAt(positions, v)));
  // The two sides of a seam often differ by rounding, so positions are snapped to a grid at 32-bit float precision.
  const cellsPerMetre = <f32>0x400000 / max(max(lane0(reach), lane1(reach)), lane2(reach));
  const bits = 33 - clz(count);
  // Each cell's first vertex, counted from 1, at its hash or the next free place.
  const table = scratch<u32>(1 << bits);
  const cells = scratch<v128>(count);
  const firsts = scratch<u32>(count);
  for (let v: u32 = 0; v < count; v++) {
    const cell = i32x4.trunc_sat_f32x4_s(f32x4.nearest(scale(pointAt(positions, v), cellsPerMetre)));
    cells[v] = cell;
    let at = hashOf(
      i32x4.extract_lane(cell, 0),
      i32x4.extract_lane(cell, 1),
      i32x4.extract_lane(cell, 2),
      bits,
    );
    while (table[at] && v128.any_true(v128.xor(cells[table[at] - 1], cell)))
      at = (at + 1) & ((1 << bits) - 1);
    if (!table[at]) table[at] = v + 1;
    firsts[v] = table[at] - 1;
  }
  for (let i: u32 = 0; i < indexCount; i++) indices[i] = firsts[indices[i]];
  free(firsts);
  free(cells);
  free(table);
}

/**
 * Lists the edges, and returns how many. A triangle that has collapsed or repeats another gets three equal corners.
 */
function linkEdges(indices: List<u32>, indexCount: u32, edges: Rows<MeshEdge>): u32 {
  const bits = 32 - clz(indexCount);
  const heads = scratch<u32>(1 << bits);
  let count: u32 = 0;
  for (let first: u32 = 0; first < indexCount; first += 3) {
    for (let k: u32 = 0; k < 3; k++) {
      const from = indices[first + k];
      const to = indices[first + ((k + 1) % 3)];
      const wing = indices[first + ((k + 2) % 3)];
      const low = min(from, to);
      const high = max(from, to);
      const hash = hashOf(0, low, high, bits);
      let found = heads[hash];
      while (found && (edges[found - 1].low !== low || edges[found - 1].high !== high))
        found = edges[found - 1].next;
      const edge = edges[found ? found - 1 : count];
      const known = found !== 0 && (edge.left === wing || edge.right === wing);
      if (k === 0 && (known || from === to || to === wing || wing === from)) {
        indices[first + 1] = indices[first + 2] = from;
        break;
      }
      if (known) continue;
      if (!found) {
        edge.low = low;
        edge.high = high;
        edge.left = edge.right = wing;
        edge.next = heads[hash];
        heads[hash] = ++count;
      }
      edge.balance += from < to ? 1 : -1;
      if (edge.left === edge.right) edge.right = wing;
    }
  }
  free(heads);
  return count;
}

function writeFacets(
  collider: ColliderRecord,
  positions: List<f32>,
  indices: List<u32>,
  given: List<u32>,
  indexCount: u32,
): void {
  collider.facets = reserveRows(collider, collider.facets, indexCount / 3);
  let count: u32 = 0;
  collider.sixVolumes = 0;
  for (let at: u32 = 0; at < indexCount; at += 3) {
    if (indices[at] === indices[at + 1]) continue;
    const corners = changetype<List<v128>>(collider.facets[count++]);
    for (let k: u32 = 0; k < 3; k++)
      corners[k] = f32x4.replace_lane(pointAt(positions, indices[at + k]), 3, f32(given[at + k]));
    collider.sixVolumes += sixVolumes(collider.facets[0].a, corners[0], corners[1], corners[2]);
  }
  cookHierarchy(collider, true, count);
}

/** Writes an edge as a feature, and returns whether it is one. */
function writeEdge(feature: FeatureRecord, edge: MeshEdge, positions: List<f32>): bool {
  const a = (feature.a = pointAt(positions, edge.low));
  feature.b = pointAt(positions, edge.high);
  const along = normalize(sub(feature.b, a));
  const left = cross(cross(along, sub(pointAt(positions, edge.left), a)), along);
  const right = cross(cross(along, sub(pointAt(positions, edge.right), a)), along);
  feature.inward0 = normalize(left);
  feature.inward1 = normalize(right);
  feature.bend = length(add(feature.inward0, feature.inward1));
  const width = length(left) + length(right);
  feature.curvature = (2 * feature.bend) / (width > 0 ? width : 1);
  return feature.bend >= FLAT_EDGE_ANGLE;
}

/** The mean direction of a corner's feature edges points inward, and is zero along a straight crease. Returns 1 if it is new. */
function addToTip(tip: Tip, edge: FeatureRecord, along: v128): u32 {
  const isNew = tip.bend === 0;
  tip.inward = addProduct(tip.inward, normalize(along), splat(1 / <f32>3));
  if (edge.bend > tip.bend) tip.stem = scale(along, 0.5);
  tip.bend = max(tip.bend, edge.bend);
  tip.curvature = max(tip.curvature, edge.curvature);
  return u32(isNew);
}

/**
 * Gives a collider the features of these triangles, and a mesh collider its facets too. `positions` must have one
 * float to spare, and `indices` is overwritten.
 */
export function cookTriangles(
  collider: ColliderRecord,
  positions: List<f32>,
  count: u32,
  indices: List<u32>,
  indexCount: u32,
): void {
  const given = scratch<u32>(indexCount);
  memory.copy(given.addressOf(0), indices.addressOf(0), indexCount * sizeof<u32>());
  weld(positions, count, indices, indexCount);
  const edges = changetype<Rows<MeshEdge>>(scratch<u8>(indexCount * offsetof<MeshEdge>()));
  const edgeCount = linkEdges(indices, indexCount, edges);
  const tips = changetype<Rows<Tip>>(scratch<u8>(count * offsetof<Tip>()));
  const trial = changetype<FeatureRecord>(scratch<u8>(offsetof<FeatureRecord>()));
  let balanced = true;
  let sharp: u32 = 0;
  let corners: u32 = 0;
  for (let e: u32 = 0; e < edgeCount; e++) {
    const edge = edges[e];
    if (edge.balance !== 0) balanced = false;
    if (!writeEdge(trial, edge, positions)) continue;
    corners += addToTip(tips[edge.low], trial, sub(trial.b, trial.a));
    corners += addToTip(tips[edge.high], trial, sub(trial.a, trial.b));
    memory.copy(changetype<usize>(edges[sharp++]), changetype<usize>(edge), offsetof<MeshEdge>());
  }
  collider.featureCount = sharp + corners;
  const features = (collider.features = reserveRows(collider, collider.features, sharp + corners));
  for (let e: u32 = 0; e < sharp; e++) writeEdge(features[e], edges[e], positions);
  for (let v: u32 = 0, at = sharp; v < count; v++) {
    const tip = tips[v];
    if (tip.bend === 0) continue;
    const feature = features[at++];
    feature.a = feature.b = pointAt(positions, v);
    feature.inward0 = feature.inward1 = tip.inward;
    feature.stem = tip.stem;
    feature.bend = tip.bend;
    feature.curvature = tip.curvature;
    feature.isCorner = 1;
  }
  free(trial);
  free(tips);
  free(edges);
  if (collider.shape === Shape.mesh) {
    // A surface encloses a volume if each edge is traversed equally often in both directions.
    collider.closed = balanced;
    writeFacets(collider, positions, indices, given, indexCount);
  }
  free(given);
}

/**
 * Has a mesh's vertices move between two places in this tick. Its hierarchy keeps its order, and is refitted round
 * their paths. It has no features from then on, so only particles meet it. `to` must have one float to spare.
 */
export function deformMesh(collider: ColliderRecord, from: List<f32>, to: List<f32>): void {
  collider.featureCount = collider.featureNodeCount = 0;
  if (collider.facetNodeCount === 0) return;
  const last = collider.facetNodes[collider.facetNodeCount - 1];
  const count = last.first + last.count;
  collider.facetMotions = reserveRows(collider, collider.facetMotions, count);
  const corners = changetype<List<v128>>(collider.facets);
  for (let i: u32 = 0; i < 3 * count; i++) {
    const vertex = lane3(corners[i]);
    const start = pointAt(from, u32(vertex));
    corners[i] = f32x4.replace_lane(start, 3, vertex);
    changetype<List<v128>>(collider.facetMotions)[i] = sub(pointAt(to, u32(vertex)), start);
  }
  refit(collider, true, collider.facetNodes, collider.facetNodeCount);
  collider.lower = collider.facetNodes[0].lower;
  collider.upper = collider.facetNodes[0].upper;
  collider.extent = length(greater(f32x4.abs(collider.lower), f32x4.abs(collider.upper)));
}
