/** Times a game. Its ticks differ in cost, so the median would hide those that matter. */
import { time } from '../timing.js';
import type { Play } from './billow.js';
import { type Game, ticksOf } from './scenes.js';

/** The first ticks cook what was added. */
const SKIPPED = 3;

/** Each side's mean tick, or its worst in an impact, in ms. They take turns, and a tick counts as its least of all replays. */
export function timeGame(game: Game, sides: (() => Play)[], replays: number): number[] {
  const least = sides.map(() => new Array<number>(ticksOf(game)).fill(Infinity));
  for (let replay = 0; replay < replays; replay++) {
    const plays = sides.map((start) => start());
    for (let tick = 0; tick < ticksOf(game); tick++)
      plays.forEach((play, side) => (least[side][tick] = Math.min(least[side][tick], time(play.tick))));
    for (const play of plays) play.dispose();
  }
  return least
    .map((ticks) => ticks.slice(SKIPPED))
    .map((ticks) =>
      game.impact ? Math.max(...ticks) : ticks.reduce((sum, tick) => sum + tick) / ticks.length,
    );
}
