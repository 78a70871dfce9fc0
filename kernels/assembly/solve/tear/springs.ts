/** Brings the springs into line with the split cells: each follows its cells, is shared along a seam, or breaks. */
import { Family, Touch } from '../../../../components/enums';
import { BodyRecord, isSolid } from '../../layout/body';
import { dot, sixVolumes, sub } from '../../math/vector';
import { growList, NONE, reserveList, reserveRows } from '../../memory';
import { areJoined, cornerOf, CrackRecord, hasCorner, listOf, originalOf } from './crack';
import { splitBowTies } from './split';

/** What a cell has in place of an old particle, or NONE. */
function successorIn(crack: CrackRecord, cell: u32, original: u32): u32 {
  for (let k: u32 = 0; k < crack.body.topology.corners; k++) {
    const corner = cornerOf(crack.body, cell, k);
    if (originalOf(crack, corner) === original) return corner;
  }
  return NONE;
}

/** A cell's part in the springs on its edges: equal for segments and triangles, and in proportion to V / Σ L² for tetrahedra. */
function partOf(crack: CrackRecord, cell: u32): f32 {
  const body = crack.body;
  if (!isSolid(body)) return 1;
  if (crack.parts[cell] > 0) return crack.parts[cell];
  let squares: f32 = 0;
  for (let i: u32 = 0; i < 3; i++) {
    for (let j = i + 1; j < 4; j++) {
      const edge = sub(restAt(crack, cell, i), restAt(crack, cell, j));
      squares += dot(edge, edge);
    }
  }
  const size = sixVolumes(
    restAt(crack, cell, 0),
    restAt(crack, cell, 1),
    restAt(crack, cell, 2),
    restAt(crack, cell, 3),
  );
  return (crack.parts[cell] = max<f32>(size / squares, 1e-20));
}

function restAt(crack: CrackRecord, cell: u32, k: u32): v128 {
  return crack.body.particles.rest[originalOf(crack, cornerOf(crack.body, cell, k))];
}

/** Adds a part to the seam from a to b, among those from `first` on. */
function addPart(crack: CrackRecord, first: u32, a: u32, b: u32, part: f32): void {
  let i = first;
  while (i < crack.seamCount && (crack.seams[i].a !== a || crack.seams[i].b !== b)) i++;
  if (i === crack.seamCount) {
    if (i === crack.seamCapacity)
      crack.seams = reserveRows(crack, crack.seams, (crack.seamCapacity = 2 * i + 64));
    crack.seamCount++;
    crack.seams[i].a = a;
    crack.seams[i].b = b;
    crack.seams[i].weight = 0;
  }
  crack.seams[i].weight += part;
}

/** Whether two cells meet at a particle that was `source` in the untorn mesh. */
function meetAt(crack: CrackRecord, first: u32, second: u32, source: u32): bool {
  for (let k: u32 = 0; k < crack.body.topology.corners; k++) {
    const corner = cornerOf(crack.body, first, k);
    if (crack.source[originalOf(crack, corner)] === source) return hasCorner(crack.body, second, corner);
  }
  return false;
}

/** Lists, as seams, the pairs of particles that the old spring from a to b now joins. */
function findSuccessors(crack: CrackRecord, a: u32, b: u32, family: u8): void {
  const first = crack.seamCount;
  const starts = crack.starStarts;
  for (let i = starts[a]; i < starts[a + 1]; i++) {
    const cell = crack.stars[i];
    const other = successorIn(crack, cell, b);
    if (other !== NONE) addPart(crack, first, successorIn(crack, cell, a), other, partOf(crack, cell));
  }
  if (crack.seamCount > first) return;
  // It is on no edge. A shear spring crosses one, and a bending spring passes over the grid point half way along it.
  const middle = (crack.source[a] + crack.source[b]) / 2;
  for (let i = starts[a]; i < starts[a + 1]; i++) {
    for (let j = starts[b]; j < starts[b + 1]; j++) {
      const near = crack.stars[i];
      const far = crack.stars[j];
      if (family === Family.bending ? meetAt(crack, near, far, middle) : areJoined(crack.body, near, far))
        addPart(crack, first, successorIn(crack, near, a), successorIn(crack, far, b), 1);
    }
  }
}

/** Moves a spring to one of its successors and leaves the others as seams. Returns false if it has none. */
function reattachSpring(crack: CrackRecord, body: BodyRecord, spring: u32): bool {
  const first = crack.seamCount;
  const family = body.topology.springFamily[spring];
  findSuccessors(
    crack,
    body.topology.springEnds[2 * spring],
    body.topology.springEnds[2 * spring + 1],
    family,
  );
  if (crack.seamCount === first) return false;
  let total: f32 = 0;
  for (let i = first; i < crack.seamCount; i++) total += crack.seams[i].weight;
  for (let i = first; i < crack.seamCount; i++) {
    crack.seams[i].family = family;
    crack.seams[i].weight = body.topology.springWeight[spring] * (crack.seams[i].weight / total);
  }
  const last = crack.seams[--crack.seamCount];
  body.topology.springEnds[2 * spring] = last.a;
  body.topology.springEnds[2 * spring + 1] = last.b;
  body.topology.springWeight[spring] = last.weight;
  return true;
}

/** Ends a round of splitting. */
export function finishCrack(crack: CrackRecord): void {
  if (crack.copyCount > 0) splitBowTies(crack);
  else if (!crack.isReshaped) return;
  const body = crack.body;
  const touched = crack.touched;
  const entities = body.topology.springEntities;
  const ends = body.topology.springEnds;
  // All of a solid's springs are on edges, and stay as they are unless an end is split.
  const changed: u32 = isSolid(body) ? Touch.split : Touch.beside;
  if (isSolid(body)) crack.parts = listOf<f32>(crack, body.topology.cellCount);
  const old = body.particles.count;
  const unchanged = (body.topology.unchanged = reserveList(
    body,
    body.topology.unchanged,
    old + crack.copyCount,
  ));
  const places = (body.topology.springPlaces = reserveList(
    body,
    body.topology.springPlaces,
    body.topology.springCount,
  ));
  unchanged.fillBytes(0, old + crack.copyCount);
  for (let p: u32 = 0; p < old; p++) unchanged[p] = !touched[p];
  let kept: u32 = 0;
  for (let i: u32 = 0, count = body.topology.springCount; i < count; i++) {
    // Most springs are far from the crack. A loop that calls nothing passes over those.
    for (; i + 1 < count && !(touched[ends[2 * entities[i]]] | touched[ends[2 * entities[i] + 1]]); i++)
      entities[(places[i] = kept++)] = entities[i];
    const spring = entities[i];
    const a = ends[2 * spring];
    const b = ends[2 * spring + 1];
    const marks: u32 = touched[a] | touched[b];
    if (marks) unchanged[a] = unchanged[b] = false;
    if (marks & changed && !reattachSpring(crack, body, spring)) {
      places[i] = NONE;
      crack.broken = growList(crack, crack.broken, crack.brokenCount + 1);
      crack.broken[crack.brokenCount++] = spring;
      continue;
    }
    entities[(places[i] = kept++)] = spring;
    if (!(marks & Touch.slid)) continue;
    crack.stretched = growList(crack, crack.stretched, crack.stretchedCount + 1);
    crack.stretched[crack.stretchedCount++] = spring;
  }
  body.topology.firstSeam = kept;
}
