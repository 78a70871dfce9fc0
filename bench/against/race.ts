/** Runs one scene on this build and on an earlier one, interleaved in one process. */
import { isDeepStrictEqual } from 'node:util';
import { runOf } from '../engines/billow.js';
import { playInBillow } from '../games/billow.js';
import { type Game, type GameName, games, type Library } from '../games/scenes.js';
import { timeGame } from '../games/timing.js';
import { library } from '../library.js';
import { TICKS } from '../quality.js';
import { interleave, median } from '../timing.js';
import { characterNames, type RaceScene, raceScene } from './scenes.js';

export interface Race {
  scene: string;
  /** The URL of the earlier build's headless entry. */
  entry: string;
}

interface Round {
  /** The median ticks, or a game's mean or worst, in ms. */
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

function playRound(game: Game, builds: Library[], swapped: boolean): Round {
  const ends: Float32Array[][] = [];
  const sides = (swapped ? builds.toReversed() : builds).map((build, side) => () => {
    const play = playInBillow(build, game);
    const dispose = (): void => {
      ends[side] = play.positions();
      play.dispose();
    };
    return { ...play, dispose };
  });
  // One tick alone is too noisy without replays.
  const times = timeGame(game, sides, game.impact ? 3 : 1);
  const [current, earlier] = swapped ? times.toReversed() : times;
  return { current, earlier, identical: isDeepStrictEqual(ends[0], ends[1]) };
}

function contestOf(
  name: string,
  builds: Library[],
  entry: string,
): { setting: string; round(swapped: boolean): Round | Promise<Round> } {
  if (characterNames.includes(name)) {
    const round = async (): Promise<Round> => {
      const { raceCharacter } = await import('./characters.js');
      const { raceParade } = await import('./crowd.js');
      const [current, earlier] = await (name === 'parade' ? raceParade(entry) : raceCharacter(name, entry));
      return { current, earlier, identical: false };
    };
    return { setting: 'default', round };
  }
  if (name in games) {
    const game = games[name as GameName](library);
    return { setting: 'default', round: (swapped) => playRound(game, builds, swapped) };
  }
  const scene = raceScene(name, library);
  return { setting: scene.setting, round: (swapped) => runRound(scene, builds, swapped) };
}

export async function race({ scene: name, entry }: Race): Promise<RaceResult> {
  const { setting, round } = contestOf(name, [library, await import(entry)], entry);
  // Not counted: the JavaScript engine is still compiling both builds.
  await round(false);
  const rounds: Round[] = [];
  for (let index = 0; index < ROUNDS; index++) rounds.push(await round(index % 2 === 1));
  return {
    scene: name,
    setting,
    current: median(rounds.map(({ current }) => current)),
    earlier: median(rounds.map(({ earlier }) => earlier)),
    ratios: rounds.map(({ current, earlier }) => current / earlier),
    identical: rounds.every(({ identical }) => identical),
  };
}
