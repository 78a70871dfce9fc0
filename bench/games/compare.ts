/** Runs one game in Billow, and in Jolt if it can. Neither is tuned, so each one's faults stand beside its time. */
import type { EngineName } from '../engines/index.js';
import { library } from '../library.js';
import { type Play, playInBillow } from './billow.js';
import { bodiesOf } from './bodies.js';
import { describeFaults, measureFaults } from './faults.js';
import { type GameName, games } from './scenes.js';
import { timeGame } from './timing.js';

export interface GameComparison {
  name: GameName;
  engines: EngineName[];
}

export interface GameResult {
  game: GameName;
  engine: EngineName;
  /** In ms. */
  time: number;
  faults: string;
}

const REPLAYS = 3;
/** These are all about contact between soft bodies, which Jolt lacks. */
const NOT_IN_JOLT: readonly GameName[] = ['layers', 'heap'];

export async function compareGame({ name, engines }: GameComparison): Promise<GameResult[]> {
  const game = games[name](library);
  const bodies = bodiesOf(library, game);
  const sides = new Map<EngineName, () => Play>();
  if (engines.includes('Billow')) sides.set('Billow', () => playInBillow(library, game));
  if (engines.includes('Jolt') && !NOT_IN_JOLT.includes(name)) {
    const { playInJolt } = await import('./jolt.js');
    sides.set('Jolt', () => playInJolt(game, bodies));
  }
  const times = timeGame(game, [...sides.values()], REPLAYS);
  return [...sides].map(([engine, start], side) => {
    const play = start();
    const faults = describeFaults(measureFaults(game, bodies, play));
    play.dispose();
    return { game: name, engine, time: times[side], faults };
  });
}
