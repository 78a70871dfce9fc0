/** Gusts, which blow everywhere at once or travel as a plane front, and blasts. */
import { smoothstep } from '../../components/math/smoothstep.js';
import { AXES, dot, minus, norm, times, tripleAt, unit } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import type { Blast, Gust } from '../../components/wind-zone.js';
import { FrontRecord } from '../../kernels/generated/records.js';
import { GUST_FRONT_LIFE } from '../../kernels/tolerances/wind.js';
import { originOf } from '../bodies/columns.js';
import { BODIES } from '../runtime/queries.js';
import type { WindState } from '../runtime/records.js';
import { timeOf } from '../runtime/state.js';
import type { State } from '../runtime/state.js';

/** A box in the world: lower x, y, z, then upper. */
export type Box = ArrayLike<number>;

/** Rises from 0 to 1 at the middle of the gust and falls again, with no jump in value or slope. */
export const envelope = ({ start, duration }: Gust, time: number): number =>
  smoothstep(1 - Math.abs((2 * (time - start)) / duration - 1));

/** How long a front takes to reach a point, in s. It is negative upwind of its start, where it counts as 0. */
const delayAt = ({ from, velocity, slowness }: Gust, point: Triple): number =>
  slowness * dot(minus(point, from), unit(velocity));

/** The most of a front's envelope anywhere in a box; 0 for a gust that is no front. */
export function frontPeak(state: State, gust: Gust, box: Box): number {
  if (gust.slowness === 0) return 0;
  const [earliest, latest] = [true, false].map((far) => {
    const corner = AXES.map((k) => box[gust.velocity[k] > 0 === far ? k + 3 : k]) as Triple;
    return timeOf(state) - Math.max(0, delayAt(gust, corner));
  });
  return envelope(gust, Math.max(earliest, Math.min(gust.start + gust.duration / 2, latest)));
}

export function isOver(state: State, gust: Gust): boolean {
  const since = timeOf(state) - (gust.start + gust.duration);
  if (gust.slowness === 0) return since >= 0;
  const late = since - GUST_FRONT_LIFE;
  return (
    late > 0 && state.entities.query(BODIES).every((body) => delayAt(gust, originOf(state, body)) < late)
  );
}

/** Lists in a zone's record the fronts that are in a box, for points that are measured from `origin`. */
export function writeFronts(state: State, { record, script }: WindState, box: Box, origin: Triple): void {
  const { heap } = state;
  for (const gust of script.gusts) {
    if (frontPeak(state, gust, box) === 0) continue;
    const at = record.frontCount++ * FrontRecord.BYTES;
    record.fronts = heap.reserve(record.fronts, at + FrontRecord.BYTES, record.address);
    const front = new FrontRecord(heap, record.fronts + at);
    front.setVelocity(...gust.velocity);
    front.setSlowness(...times(unit(gust.velocity), gust.slowness / gust.duration));
    front.progress = (timeOf(state) - gust.start) / gust.duration;
    front.delay = delayAt(gust, origin) / gust.duration;
  }
}

/**
 * A blast's speed at its centre, in m/s. It starts in full, and eases out. Time stands still in `settle()`, which has
 * no blasts.
 */
export function blastSpeed(state: State, { speed, start, duration }: Blast): number {
  return state.scheduling.settling
    ? 0
    : speed * smoothstep(Math.min(1, 1 - (timeOf(state) - start) / duration));
}

/** The most speed that a blast has anywhere in a box, in m/s. */
export function blastPeak(state: State, blast: Blast, box: Box): number {
  const gap = blast.center.map((x, k) => Math.max(0, box[k] - x, x - box[k + 3]));
  return Math.abs(blastSpeed(state, blast)) * Math.max(0, 1 - norm(tripleAt(gap, 0)) / blast.radius);
}
