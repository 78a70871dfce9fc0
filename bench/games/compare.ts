/** Runs one game in Billow, and in Jolt if it can. Each one's faults stand beside its time. */
import type { EngineName } from '../engines/index.js';
import { library } from '../library.js';
import { USUAL_SUBSTEPS } from '../search.js';
import { type Play, playInBillow } from './billow.js';
import { bodiesOf } from './bodies.js';
import { describeSetting, equalSettings, isAsGood, type JoltSetting } from './equal-quality.js';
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
    const at = (setting: JoltSetting) => (): Play => playInJolt(game, bodies, setting);
    const [billow] = sides;
    const usual = { substeps: USUAL_SUBSTEPS, steps: 1 };
    enter('Jolt', describeSetting(usual), at(usual));
    if (billow && !game.sleeping) {
      const equal = equalSettings((setting) => isAsGood(faultsOf(at(setting)), billow.faults));
      const costs = timeGame(game, equal.map(at), 1);
      const cheapest = equal.at(costs.indexOf(Math.min(...costs)));
      if (cheapest) enter('Jolt', `equal quality: ${describeSetting(cheapest)}`, at(cheapest));
      else sides[1].setting += '; no setting is of equal quality';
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
