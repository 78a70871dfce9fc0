/** Splits a particle: each group of the cells round it that still hang together gets a copy of its own. */
import { isSolid } from '../../layout/body';
import { NONE, reserveList } from '../../memory';
import { areJoined, BESIDE, cornerBit, cornerOf, CrackRecord, gatherStar, originalOf, SPLIT } from './crack';

/** Which cells on opposite sides part: none, or all. */
const PART_NONE: u32 = 0;
export const PART_ALL: u32 = 1;

/** Whether the current particle is beyond the crack, as seen from this cell. */
function sideOf(crack: CrackRecord, cell: u32): bool {
  return (u32(crack.marks[cell]) & cornerBit(crack.body, cell, crack.current)) !== 0;
}

// @inline
function areParted(crack: CrackRecord, first: u32, second: u32, parting: u32): bool {
  return parting === PART_ALL && sideOf(crack, first) !== sideOf(crack, second);
}

/** Sorts the current star into groups, and returns how many there are. */
export function groupStar(crack: CrackRecord, parting: u32): u32 {
  const star = crack.star;
  const groups = crack.groups;
  groups.fillBytes(0xff, crack.starSize);
  let count: u32 = 0;
  for (let seed: u32 = 0; seed < crack.starSize; seed++) {
    if (groups[seed] !== NONE) continue;
    groups[seed] = count;
    crack.pending[0] = star[seed];
    for (let waiting: u32 = 1; waiting > 0;) {
      const cell = crack.pending[--waiting];
      for (let i = seed + 1; i < crack.starSize; i++) {
        if (groups[i] !== NONE || areParted(crack, cell, star[i], parting)) continue;
        if (!areJoined(crack.body, cell, star[i])) continue;
        groups[i] = count;
        crack.pending[waiting++] = star[i];
      }
    }
    count++;
  }
  return count;
}

function replaceCorner(crack: CrackRecord, cell: u32, particle: u32, copy: u32): void {
  const body = crack.body;
  for (let k: u32 = 0; k < body.topology.corners; k++) {
    const corner = cornerOf(body, cell, k);
    crack.touched[originalOf(crack, corner)] |= corner === particle ? SPLIT : BESIDE;
    if (corner !== particle) continue;
    body.topology.cells[cell * body.topology.corners + k] = copy;
    if (isSolid(body))
      body.topology.tetrahedronCorners[4 * body.topology.tetrahedronEntities[cell] + k] = copy;
  }
}

/** Splits a particle, and returns whether it came apart. Its star, as it was, stays the current one. */
export function split(crack: CrackRecord, particle: u32, parting: u32): bool {
  gatherStar(crack, particle);
  const groups = groupStar(crack, parting);
  if (groups < 2 || crack.copyCount + groups - 1 > crack.maxCopies) return false;
  const body = crack.body;
  const original = originalOf(crack, particle);
  if (crack.copyCount === 0) crack.point = body.particles.position[original];
  const firstCopy = body.particles.count + crack.copyCount;
  crack.originals = reserveList(crack, crack.originals, crack.copyCount + groups);
  for (let group: u32 = 1; group < groups; group++) crack.originals[crack.copyCount++] = original;
  for (let i: u32 = 0; i < crack.starSize; i++) {
    const group = crack.groups[i];
    replaceCorner(crack, crack.star[i], particle, group === 0 ? particle : firstCopy + group - 1);
  }
  return true;
}

/**
 * Parts the cells that the cracks have left meeting only at a point, or in a solid only along an edge. That opens no
 * edge or face, so one pass is enough.
 */
export function splitBowTies(crack: CrackRecord): void {
  const count = crack.body.particles.count;
  for (let p: u32 = 0, end = count + crack.copyCount; p < end; p++) {
    if (p >= count || crack.touched[p]) split(crack, p, PART_NONE);
  }
}
