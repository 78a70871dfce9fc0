/** What a second thread gains, against the most that it could: two processes with half the scene each. */
import { fork } from 'node:child_process';
import { simulate, type Tuning, workloads } from '../../scenes/workloads.js';
import type { Simulation } from '../../src/index.js';
import { runOf } from '../engines/billow.js';
import { type Figure, figure, ratio } from '../figure.js';
import { playInBillow } from '../games/billow.js';
import { games } from '../games/scenes.js';
import { nextMessage } from '../messages.js';
import { library } from '../library.js';
import { median, repeat } from '../timing.js';
import type { Half } from './half-scene.js';
import { settingOf, startJolt } from './shared.js';

const ROUNDS = 15;
const TICKS_A_TURN = 20;

type Turn = () => unknown;

const turnOf =
  (tick: () => void): Turn =>
  () =>
    repeat(TICKS_A_TURN, tick);

async function awaitTwoThreads(simulation: Simulation): Promise<void> {
  const running = await simulation.threading;
  if (running.threads !== 2) throw new Error(`two threads cannot run: ${running.reason}`);
}

function inTwoProcesses(...parts: Half[]): Turn {
  const halves = parts.map((part) => fork(new URL('half-scene.ts', import.meta.url), [JSON.stringify(part)]));
  const ready = Promise.all(halves.map(nextMessage));
  return async () => {
    await ready;
    for (const half of halves) half.send(TICKS_A_TURN);
    await Promise.all(halves.map(nextMessage));
  };
}

/** The median tick of each, in ms. */
async function timeTurns(turns: Turn[]): Promise<number[]> {
  const times = turns.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, turn] of turns.entries()) {
      const start = performance.now();
      await turn();
      times[index].push((performance.now() - start) / TICKS_A_TURN);
    }
  }
  return times.map(median);
}

function gains(scene: string, [one, two, processes]: number[], least: number): Figure[] {
  return [
    ratio(`${scene}: speed-up from two processes`, one, processes),
    ratio(`${scene}: speed-up from two threads`, one, two),
    figure(`${scene}: the threads' speed-up as a share of the processes'`, (100 * processes) / two, '%', {
      least,
    }),
  ];
}

async function onCrowd(): Promise<Figure[]> {
  const { substeps, variant } = await settingOf('Billow', 'crowd');
  const tuning = { substeps, ...variant };
  const threaded = simulate(library, workloads.crowd(library), { ...tuning, threads: 2 } as Tuning);
  await awaitTwoThreads(threaded);
  const times = await timeTurns([
    turnOf(runOf(simulate(library, workloads.crowd(library), tuning)).tick),
    turnOf(runOf(threaded).tick),
    inTwoProcesses({ crowd: tuning }, { crowd: tuning }),
    turnOf((await startJolt('crowd')).tick),
    turnOf((await startJolt('crowd', { workers: 1 })).tick),
  ]);
  const [, two, , joltOne, joltTwo] = times;
  return [
    ...gains('crowd', times, 85),
    ratio("crowd: Jolt's speed-up from two threads", joltOne, joltTwo),
    ratio('crowd: speed over Jolt, both on two threads', joltTwo, two),
  ];
}

async function onRunners(): Promise<Figure[]> {
  const threaded = playInBillow(library, games.runners(), { threads: 2 });
  await awaitTwoThreads(threaded.simulation);
  const times = await timeTurns([
    turnOf(playInBillow(library, games.runners()).tick),
    turnOf(threaded.tick),
    inTwoProcesses({ firstLane: 0 }, { firstLane: 5 }),
  ]);
  return gains('runners', times, 80);
}

export async function measure(): Promise<Figure[]> {
  return [...(await onCrowd()), ...(await onRunners())];
}
