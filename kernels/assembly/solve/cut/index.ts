/** Splits a body between the cells that `marks.ts` has put on opposite sides of a cut. */
import { CutMark, Touch } from '../../../../components/enums';
import { cornerOf, CrackRecord, gatherStar, listOf, originalOf } from '../tear/crack';
import { PART_ALL, split } from '../tear/split';
import { finishCrack } from '../tear/springs';

/** Whether the blade has gone right through each cell round a particle that it has entered. */
function isPassed(crack: CrackRecord, particle: u32): bool {
  gatherStar(crack, particle);
  for (let i: u32 = 0; i < crack.starSize; i++)
    if (u32(crack.marks[crack.star[i]]) & CutMark.unfinished) return false;
  return true;
}

/**
 * A cut shorter than two cells separates no particle's cells. The nearest particle is split instead, so that short
 * cuts add up.
 */
function splitNearestCorner(crack: CrackRecord, cell: u32): void {
  for (let k: u32 = 0; k < crack.body.topology.corners; k++)
    if (u32(crack.touched[originalOf(crack, cornerOf(crack.body, cell, k))]) & Touch.split) return;
  split(crack, cornerOf(crack.body, cell, u32(crack.marks[cell]) / u32(CutMark.nearest)), PART_ALL);
}

export function cutBody(crack: CrackRecord): void {
  const body = crack.body;
  const marks = crack.marks;
  const tried = listOf<u8>(crack, body.particles.count);
  let hasNicks: u32 = 0;
  for (let cell: u32 = 0, count = body.topology.cellCount; cell < count; cell++) {
    const mark = u32(marks[cell]);
    hasNicks |= mark & CutMark.nick;
    for (let k: u32 = 0; mark > 0 && !(mark & CutMark.unfinished) && k < body.topology.corners; k++) {
      const corner = cornerOf(body, cell, k);
      if (!((mark >> k) & 1) || corner >= body.particles.count || tried[corner]) continue;
      tried[corner] = 1;
      if (isPassed(crack, corner)) split(crack, corner, PART_ALL);
    }
  }
  for (let cell: u32 = 0; hasNicks && cell < body.topology.cellCount; cell++)
    if (u32(marks[cell]) & CutMark.nick) splitNearestCorner(crack, cell);
  finishCrack(crack);
}
