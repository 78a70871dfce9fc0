/** Splits a particle: each group of the cells round it that still hang together gets a copy of its own. */
import { Touch } from '../../../../components/enums';
import { isSolid } from '../../layout/body';
import { reserveList, skip } from '../../memory';
import { areJoined, cornerBit, cornerOf, CrackRecord, gatherStar, originalOf } from './crack';

/** Which cells on opposite sides part: none, or all. */
const PART_NONE: u32 = 0;
export const PART_ALL: u32 = 1;

/** Whether the current particle is beyond the crack, as seen from this cell. */
function sideOf(crack: CrackRecord, cell: u32): bool {
  return (u32(crack.marks[cell]) & cornerBit(crack.body, cell, crack.current)) !== 0;
}

/** Sorts the current star into groups, and returns how many there are. */
export function groupStar(crack: CrackRecord, parting: u32): u32 {
  const star = crack.star;
  const groups = crack.groups;
  // The cells that are in no group yet, and after them those whose neighbours are still to be found: each as twice its
  // place in the star, plus its side.
  const waiting = crack.pending;
  const found = skip(waiting, crack.starSize);
  let left = crack.starSize;
  for (let i: u32 = 0; i < left; i++)
    waiting[i] = 2 * (left - 1 - i) + u32(parting === PART_ALL && sideOf(crack, star[left - 1 - i]));
  let count: u32 = 0;
  for (; left > 0; count++) {
    found[0] = waiting[--left];
    for (let open: u32 = 1; open > 0;) {
      const own = found[--open];
      groups[own >> 1] = count;
      let kept: u32 = 0;
      for (let i: u32 = 0; i < left; i++) {
        const other = waiting[i];
        if (!((own ^ other) & 1) && areJoined(crack.body, star[own >> 1], star[other >> 1]))
          found[open++] = other;
        else waiting[kept++] = other;
      }
      left = kept;
    }
  }
  return count;
}

function replaceCorner(crack: CrackRecord, cell: u32, particle: u32, copy: u32): void {
  const body = crack.body;
  for (let k: u32 = 0; k < body.topology.corners; k++) {
    const corner = cornerOf(body, cell, k);
    crack.touched[originalOf(crack, corner)] |= u8(
      corner === particle ? Touch.split | Touch.beside : Touch.beside,
    );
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
    if (p >= count || u32(crack.touched[p]) & Touch.beside) split(crack, p, PART_NONE);
  }
}
