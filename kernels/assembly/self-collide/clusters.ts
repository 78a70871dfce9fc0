/** Finds which of two patches' particles come near the distances that they keep: sixteen pairs to a test. */
import { LARGER_PARTICLE_RADII, PARTICLE_REST_FRACTION } from '../../tolerances/self-collide';
import { BodyRecord } from '../layout/body';
import { ContactPair } from '../layout/contact-pair';
import { Cluster, clusterOf, ClusterPair, particlesIn, Patch, Patches, PatchPair } from '../layout/patches';
import { dots, laneAt, spreadOf } from '../math/lanes';
import { add, greater, lesser, mul, scale, splat, squaredLengths, sub, zero } from '../math/vector';
import { growList, growRows, List, next, NONE, skip } from '../memory';
import { distanceOfBoxes } from './bounds';
import { candidateAt } from './particles';
import { nearestFraction } from './radii';
import { MAX_CANDIDATES } from './search';

/** The distances that one particle of `first` keeps from the four of `second`, if they are far apart at rest. */
// @inline
function distancesByRadius(first: Cluster, lane: u32, second: Cluster): v128 {
  const radius = spreadOf(first, offsetof<Cluster>('radius'), lane);
  return greater(add(radius, second.radius), scale(greater(radius, second.radius), LARGER_PARTICLE_RADII));
}

/**
 * Writes the distances that two clusters' particles keep, with NaN for those that do not collide. Returns
 * whether any differs from the distance by radius.
 */
function writeTable(body: BodyRecord, first: Cluster, second: Cluster, table: List<v128>): bool {
  const rest = body.particles.rest;
  const others = particlesIn(second);
  let differs = zero();
  for (let lane: u32 = 0; lane < 4; lane++) {
    const from = rest[particlesIn(first)[lane]];
    const atRest = f32x4.sqrt(
      squaredLengths(
        sub(rest[others[0]], from),
        sub(rest[others[1]], from),
        sub(rest[others[2]], from),
        sub(rest[others[3]], from),
      ),
    );
    const distances = distancesByRadius(first, lane, second);
    const limit = scale(atRest, PARTICLE_REST_FRACTION);
    const isRepeat = i32x4.le_s(i32x4(0, 1, 2, 3), i32x4.splat(first === second ? lane : -1));
    table[lane] = v128.or(
      lesser(distances, limit),
      v128.or(f32x4.lt(atRest, scale(distances, nearestFraction(body))), isRepeat),
    );
    differs = v128.or(differs, f32x4.lt(limit, distances));
  }
  return v128.any_true(differs);
}

/** Gives a patch pair its tables. Those of patches that lie close at rest are cooked when first needed, and kept. */
function findTables(body: BodyRecord, patches: Patches, pair: PatchPair): void {
  const first = pair.first;
  const second = pair.second;
  pair.tabled = 0;
  const gap = distanceOfBoxes(first.restLower, first.restUpper, second.restLower, second.restUpper);
  if (PARTICLE_REST_FRACTION * gap > first.reach + second.reach) return;
  let link = first.neighbours;
  while (link > 0 && patches.neighbours[link - 1].other !== second) link = patches.neighbours[link - 1].link;
  if (link === 0) {
    link = ++patches.neighbourCount;
    patches.neighbours = growRows(body, patches.neighbours, link);
    const added = patches.neighbours[link - 1];
    added.other = second;
    added.link = first.neighbours;
    first.neighbours = link;
    added.tabled = 0;
    added.table = patches.tableRows;
    for (let bits = pair.present; bits !== 0; bits &= bits - 1) {
      const bit = ctz<u32>(bits);
      patches.tables = growList(body, patches.tables, patches.tableRows + 4);
      const table = skip(patches.tables, patches.tableRows);
      if (!writeTable(body, clusterOf(first, bit >> 3), clusterOf(second, bit & 3), table)) continue;
      added.tabled |= 1 << bit;
      patches.tableRows += 4;
    }
  }
  pair.tabled = patches.neighbours[link - 1].tabled;
  pair.table = patches.neighbours[link - 1].table;
}

/**
 * Sets one byte of a set of pairs: a bit for each lane in which (x, y, z) is shorter than `distances`. The store also keeps
 * V8 from loading all four rows before it works on one, for which it has too few registers.
 */
// @inline
function storeWithin(byte: usize, x: v128, y: v128, z: v128, distances: v128): void {
  store<u8>(byte, i32x4.bitmask(f32x4.lt(dots(x, y, z, x, y, z), mul(distances, distances))));
}

/** Along one axis: the gaps between one box of `first` and the four of `second`. */
// @inline
function gapsAlong(first: Patch, lane: u32, second: Patch, lowers: usize): v128 {
  const uppers = lowers + offsetof<Patch>('upperX') - offsetof<Patch>('lowerX');
  const below = sub(spreadOf(first, lowers, lane), v128.load(changetype<usize>(second) + uppers));
  const above = sub(v128.load(changetype<usize>(second) + lowers), spreadOf(first, uppers, lane));
  return greater(greater(below, above), zero());
}

// @inline
function testBox(pair: PatchPair, first: Patch, lane: u32, second: Patch, reaches: v128): void {
  storeWithin(
    changetype<usize>(pair) + offsetof<PatchPair>('near') + lane,
    gapsAlong(first, lane, second, offsetof<Patch>('lowerX')),
    gapsAlong(first, lane, second, offsetof<Patch>('lowerY')),
    gapsAlong(first, lane, second, offsetof<Patch>('lowerZ')),
    add(spreadOf(first, offsetof<Patch>('reaches'), lane), reaches),
  );
}

/** Finds the clusters of the first `count` searched patch pairs whose boxes are near, and makes room to list them. */
function listClusterPairs(body: BodyRecord, patches: Patches, count: u32): u32 {
  const searched = patches.searched;
  for (let i: u32 = 0; i < count; i++) {
    const pair = searched[i];
    const first = pair.first;
    const second = pair.second;
    const reaches = add(second.reaches, splat(pair.margin));
    testBox(pair, first, 0, second, reaches);
    testBox(pair, first, 1, second, reaches);
    testBox(pair, first, 2, second, reaches);
    testBox(pair, first, 3, second, reaches);
  }
  let total: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const pair = searched[i];
    total += popcnt<u32>((pair.near &= pair.present));
    if (pair.tabled === NONE) findTables(body, patches, pair);
  }
  patches.clusterPairs = growRows(body, patches.clusterPairs, total);
  return total;
}

/** The sixteen distances that two clusters' particles keep. `table` is as in `ClusterPair`. */
// @inline
function tableOf(tables: List<v128>, table: u32, first: Cluster, second: Cluster): List<v128> {
  if (table === 0)
    for (let lane: u32 = 0; lane < 4; lane++) tables[lane] = distancesByRadius(first, lane, second);
  return skip(tables, table);
}

// @inline
function testParticle(
  row: ClusterPair,
  first: Cluster,
  lane: u32,
  x: v128,
  y: v128,
  z: v128,
  distances: v128,
): void {
  storeWithin(
    changetype<usize>(row) + offsetof<ClusterPair>('near') + lane,
    sub(spreadOf(first, offsetof<Cluster>('x'), lane), x),
    sub(spreadOf(first, offsetof<Cluster>('y'), lane), y),
    sub(spreadOf(first, offsetof<Cluster>('z'), lane), z),
    distances,
  );
}

/** Lists those clusters that have particles near, and returns how many pairs there are. */
function testClusterPairs(patches: Patches, count: u32): u32 {
  const rows = patches.clusterPairs;
  const tables = patches.tables;
  let end = rows[0];
  for (let i: u32 = 0; i < count; i++) {
    const pair = patches.searched[i];
    const margin = splat(pair.margin);
    const tabled = pair.tabled;
    for (let bits = pair.near; bits !== 0; bits &= bits - 1, end = next(end)) {
      const bit = ctz<u32>(bits);
      const first = clusterOf(pair.first, bit >> 3);
      const second = clusterOf(pair.second, bit & 3);
      const at = (tabled >> bit) & 1 ? pair.table + 4 * popcnt<u32>(tabled & ((1 << bit) - 1)) : 0;
      end.first = first;
      end.second = second;
      end.patches = pair;
      end.table = at;
      const table = tableOf(tables, at, first, second);
      const x = second.x;
      const y = second.y;
      const z = second.z;
      testParticle(end, first, 0, x, y, z, add(table[0], margin));
      testParticle(end, first, 1, x, y, z, add(table[1], margin));
      testParticle(end, first, 2, x, y, z, add(table[2], margin));
      testParticle(end, first, 3, x, y, z, add(table[3], margin));
    }
  }
  let kept = rows[0];
  let found: u32 = 0;
  for (let row = rows[0]; row !== end; row = next(row)) {
    const near = row.near;
    v128.store(changetype<usize>(kept), v128.load(changetype<usize>(row)));
    kept.near = near;
    kept = rows[(found += u32(near !== 0))];
  }
  return found;
}

/**
 * Adds to the candidates the particles of the first `count` searched patch pairs that are within the pair's margin of the
 * distance that they keep. Each stage is a loop of its own, so that no branch waits for arithmetic.
 */
export function addNearParticles(pair: ContactPair, patches: Patches, count: u32): void {
  const body = pair.owner;
  listClusterPairs(body, patches, count);
  const found = testClusterPairs(patches, count);
  const most = MAX_CANDIDATES * body.contact.vertexCount;
  // The last cluster pair may pass the limit, and a batch of four reads past the end.
  pair.candidates = growRows(body, pair.candidates, min(pair.count + 16 * found, most + 16) + 3);
  let added = pair.count;
  for (let i: u32 = 0; i < found && added < most; i++) {
    const row = patches.clusterPairs[i];
    const first = row.first;
    const second = row.second;
    const table = tableOf(patches.tables, row.table, first, second);
    for (let bits = row.near; bits !== 0; bits &= bits - 1) {
      const bit = ctz<u32>(bits);
      const candidate = candidateAt(pair, added++);
      candidate.a = particlesIn(first)[bit >> 3];
      candidate.b = particlesIn(second)[bit & 3];
      candidate.distance = laneAt(table.addressOf(bit >> 3), bit & 3);
      candidate.patches = row.patches;
      if (body.contact.isTangled) added -= patches.tangled[candidate.a] & patches.tangled[candidate.b];
    }
  }
  pair.count = added;
}
