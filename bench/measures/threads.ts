/** What a second thread gains on crowd, against the most that it could: two processes with half the crowd each. */
import { fork } from 'node:child_process';
import { simulate, type Tuning, workloads } from '../../scenes/workloads.js';
import { runOf } from '../engines/billow.js';
import { type Figure, figure, ratio } from '../figure.js';
import { nextMessage } from '../messages.js';
import { library } from '../library.js';
import { median, repeat } from '../timing.js';
import { settingOf, startJolt } from './shared.js';

const ROUNDS = 15;
const TICKS_A_TURN = 20;

type Turn = () => unknown;

const turnOf =
  (tick: () => void): Turn =>
  () =>
    repeat(TICKS_A_TURN, tick);

async function onTwoThreads(tuning: Tuning): Promise<Turn> {
  const simulation = simulate(library, workloads.crowd(library), { ...tuning, threads: 2 } as Tuning);
  const running = await simulation.threading;
  if (running.threads !== 2) throw new Error(`two threads cannot run: ${running.reason}`);
  return turnOf(runOf(simulation).tick);
}

function inTwoProcesses(tuning: Tuning): Turn {
  const halves = [0, 1].map(() => fork(new URL('half-crowd.ts', import.meta.url), [JSON.stringify(tuning)]));
  const ready = Promise.all(halves.map(nextMessage));
  return async () => {
    await ready;
    for (const half of halves) half.send(TICKS_A_TURN);
    await Promise.all(halves.map(nextMessage));
  };
}

export async function measure(): Promise<Figure[]> {
  const { substeps, variant } = await settingOf('Billow', 'crowd');
  const tuning = { substeps, ...variant };
  const turns = [
    turnOf(runOf(simulate(library, workloads.crowd(library), tuning)).tick),
    await onTwoThreads(tuning),
    turnOf((await startJolt('crowd')).tick),
    turnOf((await startJolt('crowd', { workers: 1 })).tick),
    inTwoProcesses(tuning),
  ];
  const times = turns.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, turn] of turns.entries()) {
      const start = performance.now();
      await turn();
      times[index].push((performance.now() - start) / TICKS_A_TURN);
    }
  }
  const [one, two, joltOne, joltTwo, processes] = times.map(median);
  return [
    ratio('crowd: speed-up from two processes', one, processes),
    ratio('crowd: speed-up from two threads', one, two),
    figure("The threads' speed-up as a share of the processes'", (100 * processes) / two, '%', { least: 85 }),
    ratio("crowd: Jolt's speed-up from two threads", joltOne, joltTwo),
    ratio('crowd: speed over Jolt, both on two threads', joltTwo, two),
  ];
}
