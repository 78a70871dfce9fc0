/** 100 ropes of 32 points swing with 50 kg each, in Billow and in Jolt, at the cheapest settings that keep their length. */
import { along } from '../../scenes/maths.js';
import type { Triple } from '../../scenes/types.js';
import { runOf } from '../engines/billow.js';
import { describeSetting, type Run, type Setting, type Variant } from '../engines/engine.js';
import { engine as jolt } from '../engines/jolt.js';
import { type Figure, figure, inMs } from '../figure.js';
import { distance } from '../geometry.js';
import { library } from '../library.js';
import { TICKS } from '../quality.js';
import type { SceneBody } from '../scene.js';
import { search } from '../search.js';
import { interleave, median, processorTime } from '../timing.js';

const POINTS = 32;
const LINKS = POINTS - 1;
/** In kg/m, and in kg. Each rope is 1 m long. */
const DENSITY = 0.1;
const WEIGHT = 50;
/** The quality bar: the links' mean strain over the last ticks, as in the workloads. */
const MOST_STRAIN = 0.005;
const JUDGED_TICKS = 60;

/** They hang 3 m apart, and are let go from 20° to 70°. */
const ropes = Array.from({ length: 100 }, (_, i) => {
  const angle = ((20 + i / 2) * Math.PI) / 180;
  const position: Triple = [3 * (i % 10), 0, 3 * Math.floor(i / 10)];
  const to: Triple = [Math.sin(angle), -Math.cos(angle), 0];
  return { position, end: along(position, to), mesh: library.line({ from: [0, 0, 0], to, points: POINTS }) };
});
/** A point's share of the rope, in kg. */
const massOf = (point: number): number => (point % LINKS ? DENSITY : DENSITY / 2) / LINKS;

/** The weight is the last point, or else a rigid ball on an attachment. */
function startBillow({ substeps }: Setting, rigid: boolean): Run {
  const simulation = library.createSimulation({ substeps, airDensity: 0, sleeping: false });
  const cord = { density: DENSITY, stiffness: Infinity, flexuralRigidity: 0, damping: 0 };
  const weighted = Array.from({ length: POINTS }, (_, i) => (i < LINKS ? 1 : 1 + WEIGHT / massOf(i)));
  for (const { mesh, position, end: point } of ropes) {
    const rope = simulation.addRope({
      mesh,
      position,
      cord,
      pins: [0],
      densityScale: rigid ? undefined : weighted,
    });
    if (!rigid) continue;
    const ball = simulation.addCollider({
      shape: 'sphere',
      radius: 0.1,
      position: point,
      mass: WEIGHT,
      mask: 0,
    });
    simulation.attach({ a: { to: rope, point }, b: { to: ball, point } });
  }
  return runOf(simulation);
}

/**
 * Jolt cannot join a soft body to a rigid one, so its weight is always the last point. Its ropes cannot touch, so they
 * all hang at the origin, where floats are finest.
 */
function startJolt(setting: Setting): Run {
  const bodies = ropes.map(({ mesh }): SceneBody => ({
    positions: Float32Array.from(mesh.positions),
    masses: Float32Array.from({ length: POINTS }, (_, i) => massOf(i) + (i < LINKS ? 0 : WEIGHT)),
    pins: [0],
    springs: Array.from({ length: LINKS }, (_, i) => ({
      ends: [i, i + 1],
      family: 'structural',
      stiffness: Infinity,
    })),
    triangles: [],
    tetrahedra: [],
  }));
  return jolt.start({ workload: {}, bodies, selfCollision: false }, setting);
}

function strainOf(positions: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < LINKS; i++) sum += Math.abs(distance(positions, i, i + 1) - 1 / LINKS);
  return sum;
}

function cheapest(start: (setting: Setting) => Run, variants: Variant[]): { run: Run; text: string } {
  const setting = search(variants, (tried) => {
    const run = start(tried);
    const times: number[] = [];
    let strain = 0;
    while (times.length < TICKS) {
      times.push(processorTime(run.tick));
      if (times.length > TICKS - JUDGED_TICKS)
        for (const positions of run.positions) strain += strainOf(positions);
    }
    const met = strain / (JUDGED_TICKS * ropes.length) <= MOST_STRAIN;
    run.dispose();
    return { outcome: met ? 'met' : 'missed', time: median(times) };
  });
  if (!setting) throw new Error('no setting keeps the ropes to their length');
  return { run: start(setting), text: describeSetting(setting) };
}

export function measure(): Figure[] {
  const entries = [
    cheapest(startJolt, [{ tethers: 1 }, { tethers: 0 }]),
    cheapest((setting) => startBillow(setting, false), [{}]),
    cheapest((setting) => startBillow(setting, true), [{}]),
  ];
  const times = interleave(
    entries.map(({ run }) => run.tick),
    TICKS,
  );
  const [peer, point, ball] = entries.map(({ text }, i) => `${inMs(times[i])} at ${text}`);
  return [
    figure(
      '100 weighted ropes: speed over Jolt',
      times[0] / times[1],
      '×',
      { least: 3 },
      `${peer} against ${point}`,
    ),
    figure('The same, with rigid weights in Billow alone', times[0] / times[2], '×', undefined, ball),
  ];
}
