/** Runs one scene on this build and on an earlier one, interleaved in one process. */
import { isDeepStrictEqual } from 'node:util';
import { runOf } from '../engines/billow.js';
import { library } from '../library.js';
import { TICKS } from '../quality.js';
import { interleave, median } from '../timing.js';
import { type Library, type RaceScene, raceScene } from './scenes.js';

export interface Race {
  scene: string;
  /** The URL of the earlier build's headless entry. */
  entry: string;
}

interface Round {
  /** The median ticks, in ms. */
  current: number;
  earlier: number;
  /** Whether the builds ended with the same positions, bit for bit. */
  identical: boolean;
}

export interface RaceResult extends Round {
  scene: string;
  setting: string;
  /** This build's tick over the earlier one's, in each round. */
  ratios: number[];
}

/** Even, so that each build goes first equally often. */
const ROUNDS = 4;

function runRound(scene: RaceScene, builds: Library[], swapped: boolean): Round {
  const runs = (swapped ? builds.toReversed() : builds).map((build) => runOf(scene.start(build)));
  const ticks = runs.map((run) => run.tick);
  const times = interleave(ticks, TICKS);
  const [current, earlier] = swapped ? times.toReversed() : times;
  const identical = isDeepStrictEqual(runs[0].positions, runs[1].positions);
  for (const run of runs) run.dispose();
  return { current, earlier, identical };
}

export async function race({ scene: name, entry }: Race): Promise<RaceResult> {
  const builds: Library[] = [library, await import(entry)];
  const scene = raceScene(name, library);
  // Not counted: the JavaScript engine is still compiling both builds.
  runRound(scene, builds, false);
  const rounds = Array.from({ length: ROUNDS }, (_, round) => runRound(scene, builds, round % 2 === 1));
  return {
    scene: name,
    setting: scene.setting,
    current: median(rounds.map(({ current }) => current)),
    earlier: median(rounds.map(({ earlier }) => earlier)),
    ratios: rounds.map(({ current, earlier }) => current / earlier),
    identical: rounds.every(({ identical }) => identical),
  };
}
