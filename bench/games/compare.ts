/** Runs one game in Billow, and in Jolt if it can. Each one's faults stand beside its time. */
import type { EngineName } from '../engines/index.js';
import { library } from '../library.js';
import { USUAL_SUBSTEPS } from '../search.js';
import { type Play, playInBillow } from './billow.js';
import { bodiesOf } from './bodies.js';
import { fewestSubsteps, isAsGood, MOST_SUBSTEPS } from './equal-quality.js';
import { describeFaults, type Faults, measureFaults } from './faults.js';
import { type GameName, games } from './scenes.js';
import { timeGame } from './timing.js';

export interface GameComparison {
  name: GameName;
  engines: EngineName[];
}

export interface GameResult {
  game: GameName;
  engine: EngineName;
  setting: string;
  /** In ms. */
  time: number;
  faults: string;
}

interface Side {
  engine: EngineName;
  setting: string;
  start: () => Play;
  faults: Faults;
}

const REPLAYS = 3;
/** These are all about contact between soft bodies, which Jolt lacks. */
const NOT_IN_JOLT: readonly GameName[] = ['layers', 'heap'];

export async function compareGame({ name, engines }: GameComparison): Promise<GameResult[]> {
  const game = games[name](library);
  const bodies = bodiesOf(library, game);
  const faultsOf = (start: () => Play): Faults => {
    const play = start();
    const faults = measureFaults(game, bodies, play);
    play.dispose();
    return faults;
  };
  const sides: Side[] = [];
  const enter = (engine: EngineName, setting: string, start: () => Play): number =>
    sides.push({ engine, setting, start, faults: faultsOf(start) });
  if (engines.includes('Billow')) enter('Billow', 'default', () => playInBillow(library, game));
  if (engines.includes('Jolt') && !NOT_IN_JOLT.includes(name)) {
    const { playInJolt } = await import('./jolt.js');
    const at = (substeps: number) => (): Play => playInJolt(game, bodies, substeps);
    const [billow] = sides;
    enter('Jolt', `${USUAL_SUBSTEPS} substeps`, at(USUAL_SUBSTEPS));
    if (billow && !game.sleeping) {
      const fewest = fewestSubsteps((substeps) => isAsGood(faultsOf(at(substeps)), billow.faults));
      if (fewest) enter('Jolt', `${fewest}, the fewest of equal quality`, at(fewest));
      else sides[1].setting += `; even ${MOST_SUBSTEPS} are not of equal quality`;
    }
  }
  const times = timeGame(
    game,
    sides.map(({ start }) => start),
    REPLAYS,
  );
  return sides.map(({ engine, setting, faults }, side) => ({
    game: name,
    engine,
    setting,
    time: times[side],
    faults: describeFaults(faults),
  }));
}
