/** The scenes that `--against` races. Each takes the library as an argument, so that both builds make the same one. */
import { simulate, type Workload, type WorkloadName, workloads } from '../../scenes/workloads.js';
import type * as Billow from '../../src/index.js';
import { describeSetting } from '../engines/engine.js';
import { gameNames, type Library } from '../games/scenes.js';
import { recordedFor } from '../record.js';
import { USUAL_SUBSTEPS } from '../search.js';

export interface RaceScene {
  /** As the table shows it. */
  setting: string;
  start(library: Library): Billow.Simulation;
}

/** What a scene holds. Every setting that it does not name is the build's own default. */
interface Contents {
  simulation?: Billow.SimulationDef;
  colliders?: Billow.ColliderDef[];
  cloths?: Billow.ClothDef[];
  solids?: Billow.SoftBodyDef[];
  wind?: Billow.WindDef;
  /** Whether timing starts only once every body is asleep. */
  asleep?: boolean;
}

const FLOOR: Billow.ColliderDef = { shape: 'plane' };
const BALL: Billow.ColliderDef = { shape: 'sphere', position: [0.5, 0.4, 0.5], radius: 0.4 };
const WIND: Billow.WindDef = { velocity: [2, 0, 6] };
/** For bodies to fall asleep, in simulated s. */
const LONGEST_WAIT = 20;

/** A level sheet of 1 m, `height` m up. Sheets with different indices lie apart. */
function sheet({ grid }: Library, points: number, height: number, index: number = 0): Billow.ClothDef {
  const origin: Billow.Vec3 = [3 * (index % 10), height, 4 * Math.floor(index / 10)];
  return { mesh: grid({ origin, u: [1, 0, 0], v: [0, 0, 1], points: [points, points] }) };
}

function hung(library: Library, points: number, index: number = 0): Billow.ClothDef {
  return { ...sheet(library, points, 2, index), pins: [0, points - 1] };
}

function cube({ box }: Library): Billow.SoftBodyDef {
  return { mesh: box({ center: [0, 1, 0], size: [0.5, 0.5, 0.5], points: [10, 10, 10] }) };
}

const hundred = <Item>(make: (index: number) => Item): Item[] =>
  Array.from({ length: 100 }, (_, index) => make(index));

/** To race another scene, add a line. */
// prettier-ignore
const CONTENTS: Record<string, (library: Library) => Contents> = {
  'sheet-in-wind': (library) => ({ cloths: [hung(library, 64)], wind: WIND }),
  'sheet-in-still-air': (library) => ({ cloths: [hung(library, 64)] }),
  'sheet-on-ball': (library) => ({ cloths: [sheet(library, 48, 1)], colliders: [FLOOR, BALL] }),
  'soft-cube': (library) => ({ solids: [cube(library)], colliders: [FLOOR] }),
  banners: (library) => ({ cloths: hundred((i) => hung(library, 8, i)), wind: WIND }),
  tiny: (library) => ({ cloths: hundred((i) => hung(library, 4, i)), simulation: { substeps: 1, sleeping: false } }),
  asleep: (library) => ({ cloths: hundred((i) => sheet(library, 4, 0.02, i)), colliders: [FLOOR], asleep: true }),
};

function populate(library: Library, contents: Contents): Billow.Simulation {
  const simulation = library.createSimulation(contents.simulation);
  for (const collider of contents.colliders ?? []) simulation.addCollider(collider);
  for (const cloth of contents.cloths ?? []) simulation.addCloth(cloth);
  for (const solid of contents.solids ?? []) simulation.addSoftBody(solid);
  if (contents.wind) simulation.addWind(contents.wind);
  while (contents.asleep && simulation.stats.awakeBodies > 0) {
    if (simulation.time > LONGEST_WAIT) throw new Error(`bodies are still awake after ${LONGEST_WAIT} s`);
    simulation.step();
  }
  return simulation;
}

/** Without the fields of a fabric that the build does not have, which the workloads only turn off. */
function workloadFor(library: Library, name: WorkloadName): Workload {
  const workload = workloads[name](library);
  for (const { fabric } of workload.cloths ?? [])
    for (const field of Object.keys(fabric))
      if (!(field in library.fabrics.cotton)) Reflect.deleteProperty(fabric, field);
  return workload;
}

/** Both builds get the setting that is recorded for Billow, so a change of a default does not count. */
function workloadScene(name: WorkloadName): RaceScene {
  const setting = recordedFor(name).Billow ?? { substeps: USUAL_SUBSTEPS, variant: {} };
  const tuning = { substeps: setting.substeps, ...setting.variant };
  return {
    setting: describeSetting(setting),
    start: (library) => simulate(library, workloadFor(library, name), tuning),
  };
}

/** These run through a binding: see characters.ts and crowd.ts. */
export const characterNames: string[] = ['character', 'character-three', 'faded-character', 'parade'];

export const raceNames: string[] = [
  ...Object.keys(workloads),
  ...gameNames,
  ...Object.keys(CONTENTS),
  ...characterNames,
];

export function raceScene(name: string, library: Library): RaceScene {
  if (name in workloads) return workloadScene(name as WorkloadName);
  const changes = Object.entries(CONTENTS[name](library).simulation ?? {}).map((entry) => entry.join(' '));
  return {
    setting: changes.join(', ') || 'default',
    start: (build) => populate(build, CONTENTS[name](build)),
  };
}
