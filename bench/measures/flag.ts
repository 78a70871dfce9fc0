/** What self-collision by particles adds to the tick of a flag in the wind, which flaps but does not wrap round itself. */
import { type Figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { TICKS } from '../quality.js';
import { interleave, repeat } from '../timing.js';

/** Until the flag has risen. */
const WARM_UP_TICKS = 120;
/** The points along and down the flag, and the wind in m/s. */
const FLAGS = [
  [30, 20, 3],
  [30, 20, 8],
  [30, 20, 15],
  [60, 40, 8],
] as const;

function flag(columns: number, rows: number, speed: number, selfCollision: boolean): () => void {
  const simulation = library.createSimulation({ sleeping: false });
  simulation.addWind({ velocity: [speed, 0, speed / 10] });
  const mesh = library.grid({ u: [1.5, 0, 0], v: [0, -1, 0], points: [columns, rows] });
  simulation.addCloth({ mesh, pins: ({ x }) => x === 0, selfCollision });
  const tick = (): void => simulation.step();
  repeat(WARM_UP_TICKS, tick);
  return tick;
}

export function measure(): Figure[] {
  return FLAGS.map(([columns, rows, speed]) => {
    const [on, off] = interleave(
      [true, false].map((setting) => flag(columns, rows, speed, setting)),
      TICKS,
    );
    return ratio(`A ${columns} × ${rows} flag at ${speed} m/s, with self-collision over without`, on, off, {
      most: 1.5,
    });
  });
}
