/** The worst tick while a 64 × 64 sheet is pulled apart, against a quiet tick of the same sheet. */
import type { Anchor, Simulation } from '../../src/index.js';
import { type Figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { median, time } from '../timing.js';
import { cottonSheet } from './shared.js';

const QUIET_TICKS = 60;
const PULLING_TICKS = 180;
/** Of each edge, in m/s. */
const SPEED = 0.5;
/** Every replay does the same work, so a tick's shortest time is its cost without the machine's noise. */
const REPLAYS = 5;

function holdEdges(simulation: Simulation): Anchor[] {
  const sheet = simulation.addCloth({ mesh: cottonSheet().mesh, tearing: true });
  return [0, 1].map((edge) => {
    const anchor = simulation.addAnchor();
    sheet.pin(({ x }) => Math.abs(x - edge) < 1e-6, anchor);
    return anchor;
  });
}

function replay(): number[] {
  const simulation = library.createSimulation({ sleeping: false });
  const [left, right] = holdEdges(simulation);
  const times = Array.from({ length: QUIET_TICKS + PULLING_TICKS }, (_, tick) => {
    const pulled = (SPEED * Math.max(0, tick + 1 - QUIET_TICKS)) / simulation.settings.tickRate;
    left.moveTo([-pulled, 0, 0]);
    right.moveTo([pulled, 0, 0]);
    return time(() => simulation.step());
  });
  if (simulation.bodies[0].pieces().length < 2) throw new Error('the sheet did not tear apart');
  simulation.dispose();
  return times;
}

export function measure(): Figure[] {
  const replays = Array.from({ length: REPLAYS }, replay);
  const times = replays[0].map((_, tick) => Math.min(...replays.map((all) => all[tick])));
  const quiet = median(times.slice(0, QUIET_TICKS));
  return [
    ratio('The worst tearing tick over a quiet one', Math.max(...times.slice(QUIET_TICKS)), quiet, {
      most: 3,
    }),
  ];
}
