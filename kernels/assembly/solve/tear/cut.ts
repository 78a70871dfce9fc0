/** Splits a body between the cells that `systems/solve/tear/marks.ts` has put on opposite sides of a cut. */
import { CutMark } from '../../../../components/enums';
import { BodyRecord } from '../../layout/body';
import { List } from '../../memory';
import { beginCrack, cornerOf, CrackRecord, gatherStar, listOf, originalOf, SPLIT } from './crack';
import { PART_ALL, split } from './split';
import { finishCrack } from './springs';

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
    if (crack.touched[originalOf(crack, cornerOf(crack.body, cell, k))] === SPLIT) return;
  split(crack, cornerOf(crack.body, cell, u32(crack.marks[cell]) / u32(CutMark.nearest)), PART_ALL);
}

/** Returns a CrackRecord. `source` is the particles' column, and `maxCopies` the most particles that may be added. */
export function cutBody(body: BodyRecord, marks: List<u8>, source: List<u32>, maxCopies: u32): usize {
  const crack = beginCrack(body, source, maxCopies);
  crack.marks = marks;
  const tried = listOf<u8>(crack, body.particles.count);
  for (let cell: u32 = 0; cell < body.topology.cellCount; cell++) {
    const mark = u32(marks[cell]);
    for (let k: u32 = 0; mark > 0 && !(mark & CutMark.unfinished) && k < body.topology.corners; k++) {
      const corner = cornerOf(body, cell, k);
      if (!((mark >> k) & 1) || corner >= body.particles.count || tried[corner]) continue;
      tried[corner] = 1;
      if (isPassed(crack, corner)) split(crack, corner, PART_ALL);
    }
  }
  for (let cell: u32 = 0; cell < body.topology.cellCount; cell++)
    if (u32(marks[cell]) & CutMark.nick) splitNearestCorner(crack, cell);
  return finishCrack(crack);
}
