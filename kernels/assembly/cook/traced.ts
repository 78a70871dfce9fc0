/**
 * Fills a body's chains from its traced threads, and divides the fabric's stiffness between them and the springs.
 *
 * A grid with springs of k and s along its threads and diagonals has the moduli k + s along the grain, and s in shear. Springs
 * on the edges of triangles resist every direction alike: with a shear modulus of g, they have 3 g along any line. They are
 * solved one by one, so g is as much of s as one sweep can carry, up to a fraction of k. Threads at 45° to the grain make up the rest with 2 (s − g),
 * and threads along the grain with k − 2 g, less any excess of g over s.
 */
import { Family } from '../../../components/enums';
import {
  BIAS_PUSH_FRACTION,
  BIAS_STIFFNESS_FACTOR,
  EDGE_STIFFNESS_PER_MODULUS,
  MAX_EDGE_MODULUS_FRACTION,
  MAX_SOFT_EDGE_FRACTION,
  MIN_BIAS_FRACTION,
  MIN_EDGE_MODULUS_ACCELERATION,
  SWEEP_COMPLIANCE,
  TYPICAL_EDGE_WEIGHT,
} from '../../tolerances/traced';
import { BodyRecord } from '../layout/body';
import { ChainBatch, ChainRow } from '../layout/chains';
import { NodeRowRecord } from '../layout/traced';
import { laneAt } from '../math/lanes';
import { lane0, lane1 } from '../math/vector';
import { next, reserveList, reserveRows } from '../memory';
import { maxStiffness, stiffnessScale } from '../solve/material';
import { linkLength, nearOf, weighNodes } from '../solve/traced';
import { NO_LENGTH, weighBatch } from './chains';

/** Makes room for the systems to write the nodes. */
export function reserveTraced(body: BodyRecord, rowCount: u32, batchCount: u32, biasBatches: u32): void {
  const traced = body.traced;
  traced.rowCount = rowCount;
  traced.batchCount = batchCount;
  traced.biasBatches = biasBatches;
  traced.nodes = reserveRows(body, traced.nodes, rowCount + 1);
  traced.batchRows = reserveList(body, traced.batchRows, batchCount + 1);
  traced.states = reserveList(body, traced.states, 2 * rowCount + 1);
}

/** The stiffness of a spring on an edge or across a quad, in N/m. */
export function edgeStiffnessOf(body: BodyRecord, spring: u32): f32 {
  const topology = body.topology;
  const factor: f32 = topology.springFamily[spring] === Family.structural ? EDGE_STIFFNESS_PER_MODULUS : 1;
  const scale = stiffnessScale(body, topology.springEnds[2 * spring], topology.springEnds[2 * spring + 1]);
  return body.traced.edgeModulus * factor * topology.springWeight[spring] * scale;
}

/** Before the springs' batches. Returns the part of `edgeModulus` that one sweep carries, in N/m. */
function chooseEdgeModulus(body: BodyRecord, structural: f32, shear: f32): f32 {
  const params = body.params;
  const least = MIN_EDGE_MODULUS_ACCELERATION * params.density * body.contact.spacing;
  body.traced.edgeModulus = min<f32>(max<f32>(shear, least), MAX_EDGE_MODULUS_FRACTION * structural);
  const reducedMass = f32(body.particles.totalMass / 2) / f32(body.contact.vertexCount);
  const stiffest = (reducedMass * f32(params.iterations)) / (SWEEP_COMPLIANCE * params.step * params.step);
  return min<f32>(body.traced.edgeModulus, stiffest / (EDGE_STIFFNESS_PER_MODULUS * TYPICAL_EDGE_WEIGHT));
}

/** Leaves in the rows what `weighBatch` takes. `modulus` is in N/m. */
function fillBatch(body: BodyRecord, batch: ChainBatch, modulus: f32): void {
  const first = i32x4.splat(i32(body.particles.position.addressOf(0)));
  let row = batch.first;
  let node = batch.nodes;
  for (let i: u32 = 0; i <= batch.links; i++, row = next(row), node = next(node)) {
    node.nearAddress = i32x4.add(first, i32x4.shl(node.near, 4));
    node.farAddress = i32x4.add(first, i32x4.shl(node.far, 4));
    for (let lane: u32 = 0; lane < 4; lane++) {
      const at = changetype<usize>(row) + lane * sizeof<f32>();
      const width = laneAt(changetype<usize>(node) + offsetof<NodeRowRecord>('width'), lane);
      const length: f32 = width > 0 ? linkLength(body.particles.rest, node, lane) : 0;
      const scale = stiffnessScale(body, nearOf(node, lane), nearOf(next(node), lane));
      store<usize>(at, body.traced.positions.addressOf(4 * i + lane), offsetof<ChainRow>('particles'));
      store<f32>(at, length > 0 ? length : NO_LENGTH, offsetof<ChainRow>('restLength'));
      store<f32>(at, (modulus * scale * width) / length, offsetof<ChainRow>('compliance'));
    }
  }
  weighNodes(body, batch, 1);
}

export function cookTracedChains(body: BodyRecord): void {
  const traced = body.traced;
  const chains = body.chains;
  const structural = min<f32>(lane0(body.params.familyStiffness), maxStiffness(body));
  const shear = min<f32>(lane1(body.params.familyStiffness), maxStiffness(body));
  const carried = (traced.carriedModulus = chooseEdgeModulus(body, structural, shear));
  traced.hasSoftEdges = carried < MAX_SOFT_EDGE_FRACTION * structural;
  const bias = max<f32>(2 * BIAS_STIFFNESS_FACTOR * (shear - carried), MIN_BIAS_FRACTION * shear);
  const grain = structural - 2 * carried - max<f32>(0, carried - shear);
  let longest: u32 = 0;
  for (let i: u32 = 0; i < traced.batchCount; i++) longest = max(longest, traced.batchRows[i]);
  chains.batches = reserveRows(body, chains.batches, traced.batchCount);
  chains.rows = reserveRows(body, chains.rows, traced.rowCount);
  chains.scratch = reserveRows(body, chains.scratch, longest + 2);
  traced.positions = reserveList(body, traced.positions, 4 * longest);
  chains.mostPush = Infinity;
  for (let i: u32 = 0, first: u32 = 0; i < traced.batchCount; first += traced.batchRows[i++]) {
    const isBias = i < traced.biasBatches;
    const modulus = isBias ? bias : grain;
    if (modulus === 0) continue;
    const batch = chains.batches[chains.batchCount++];
    batch.first = chains.rows[first];
    batch.nodes = traced.nodes[first];
    batch.links = traced.batchRows[i] - 1;
    // Threads along the grain that pushed would keep a skirt from folding. The edges resist compression.
    batch.pushFraction = isBias && body.params.pressure === 0 ? BIAS_PUSH_FRACTION : 0;
    fillBatch(body, batch, modulus);
    weighBatch(body, batch);
  }
  // None of these threads goes through the particles, so the hinges do the bending.
  chains.firstStructural = chains.batchCount;
}
