/** Runs the schedule. */
import { finishEarly } from '../render-sync/draw.js';
import { renderSync } from '../render-sync/index.js';
import { AFTER_SUBSTEPS, BEFORE_SUBSTEPS, END_OF_FRAME, SKIPPED_WHILE_SETTLING } from '../schedule.js';
import { flushRemovals } from './lifecycle.js';
import type { Island } from '../runtime/records.js';
import { OWNERS } from './stages.js';
import { guardCallback } from '../runtime/state.js';
import type { Stage, State } from '../runtime/state.js';
import type { Step } from '../runtime/system.js';
import { Program } from '../runtime/threads/pool.js';

function now(state: State): number {
  return state.settings.profiling ? performance.now() : 0;
}

function charge(state: State, owner: string, since: number): void {
  const { timings } = state.scheduling;
  if (state.settings.profiling) timings[owner] = (timings[owner] ?? 0) + performance.now() - since;
}

function runSteps(state: State, steps: readonly Step[], ticksLeft: number): void {
  for (const { owner, run } of steps) {
    const since = now(state);
    run(state, ticksLeft);
    charge(state, owner, since);
  }
  state.elements.changes++;
}

function runKernels(state: State, { kernels }: Stage, island: Island, substep: number): void {
  for (let k = 0; k < kernels.length; k++) {
    const since = now(state);
    kernels[k].run(island.record.address, substep);
    charge(state, kernels[k].owner, since);
  }
}

function runGameSystem(state: State, { name, run }: Stage, dt: number): void {
  if (!run) return;
  const since = now(state);
  state.elements.changes++;
  guardCallback(state, () => run(dt));
  charge(state, name, since);
}

/** The parts of a tick, in `runs × island.substeps`, by which this run of a game's system ends after a substep does. */
function overhangOf({ substeps }: Island, run: number, runs: number): number {
  return ((run + 1) * substeps) % runs;
}

/** Whether the island has fewer substeps than there are runs, and one of them ends during this run. */
function endsSubstep(island: Island, run: number, runs: number): boolean {
  return island.substeps < runs && overhangOf(island, run, runs) < island.substeps;
}

/** One substep of the islands that have `runs` of them, which stops at each of the game's systems to run it. */
function runInterleaved(state: State, stages: readonly Stage[], run: number, runs: number): void {
  const { pool, settings } = state;
  const islands = state.islands.awake;
  // The kernels from `done` up to `due` have yet to run.
  let done = 0;
  let due = 0;
  for (let i = 0; i < stages.length; i++) {
    const stage = stages[i];
    due += stage.kernels.length;
    if (settings.profiling) {
      for (const island of islands) if (island.substeps === runs) runKernels(state, stage, island, run);
    } else if (due > done && (stage.run || i === stages.length - 1)) {
      for (const island of islands) if (island.substeps === runs) pool.add(island.record.address, 1, run);
      pool.run(Program.substeps, done, due);
      done = due;
    }
    runGameSystem(state, stage, 1 / (settings.tickRate * runs));
  }
}

/**
 * A game's system sees all bodies at once. It runs between the stages of the islands that have the most substeps. The
 * others keep their own count: each takes a whole substep when one is due, with the mean of the forces added meanwhile.
 */
function runInLockstep(state: State, stages: readonly Stage[]): void {
  const { kernels, pool, settings } = state;
  const islands = state.islands.awake;
  let runs = islands.length > 0 ? 0 : settings.substeps;
  for (const island of islands) runs = Math.max(runs, island.substeps);
  for (const island of islands) if (island.substeps < runs) kernels.beginHeldForces(island.record.address);
  for (let run = 0; run < runs; run++) {
    for (const island of islands)
      if (endsSubstep(island, run, runs)) kernels.holdForces(island.record.address, runs);
    runInterleaved(state, stages, run, runs);
    for (const island of islands) {
      if (!endsSubstep(island, run, runs)) continue;
      kernels.releaseForces(island.record.address, runs, overhangOf(island, run, runs));
      const substep = Math.floor(((run + 1) * island.substeps) / runs) - 1;
      if (settings.profiling) for (const stage of stages) runKernels(state, stage, island, substep);
      else pool.add(island.record.address, 1, substep);
    }
    pool.run(Program.substeps);
  }
}

function runIsland(state: State, stages: readonly Stage[], island: Island): void {
  for (let substep = 0; substep < island.substeps; substep++) {
    for (let i = 0; i < stages.length; i++) runKernels(state, stages[i], island, substep);
  }
}

function runIslands(state: State, stages: readonly Stage[], isDrawn: boolean): void {
  for (const island of state.islands.awake) {
    // Only the main thread can read the clock.
    if (state.settings.profiling) {
      runIsland(state, stages, island);
      continue;
    }
    for (const body of island.bodies) finishEarly(state, body, isDrawn);
    state.pool.add(island.record.address, island.substeps);
  }
  state.pool.run(Program.substeps);
}

/** Starts a `step()` or `advance()`. */
export function beginFrame(state: State): void {
  const { scheduling } = state;
  const { impulse, angularImpulse } = state.tables.Collider;
  for (let slot = scheduling.pushed.pop(); slot !== undefined; slot = scheduling.pushed.pop())
    for (let at = 3 * slot; at < 3 * slot + 3; at++) impulse[at] = angularImpulse[at] = 0;
  scheduling.timings = state.settings.profiling
    ? Object.fromEntries([...scheduling.stages.map(({ name }) => name), ...OWNERS].map((key) => [key, 0]))
    : {};
}

/** Runs one tick. `ticksLeft` counts it and those that the same call has still to run. `isDrawn` is whether drawing follows it. */
export function tick(state: State, ticksLeft: number, isDrawn: boolean = ticksLeft === 1): void {
  const stages = state.scheduling.stages.slice(0, renderSyncIndex(state));
  state.scheduling.lockstep = stages.some(({ run }) => run !== undefined);
  state.status.ticking = true;
  try {
    runSteps(state, BEFORE_SUBSTEPS, ticksLeft);
    if (state.scheduling.lockstep) runInLockstep(state, stages);
    else runIslands(state, stages, isDrawn);
    runSteps(state, AFTER_SUBSTEPS, ticksLeft);
    state.clock.ticks++;
    state.heap.steadyTicks++;
  } finally {
    state.status.ticking = false;
  }
  guardCallback(state, () => flushRemovals(state));
}

const isRunWhileSettling = (step: Step): boolean => !SKIPPED_WHILE_SETTLING.includes(step);
const BEFORE_SETTLING = BEFORE_SUBSTEPS.filter(isRunWhileSettling);
const AFTER_SETTLING = AFTER_SUBSTEPS.filter(isRunWhileSettling);

/** A tick that takes no time, and runs none of the game's systems. With endless ticks left, no skin nears its target. */
export function settlingTick(state: State): void {
  state.scheduling.lockstep = false;
  runSteps(state, BEFORE_SETTLING, Infinity);
  runIslands(state, state.scheduling.stages, false);
  runSteps(state, AFTER_SETTLING, Infinity);
}

function renderSyncIndex(state: State): number {
  return state.scheduling.stages.findIndex(({ name }) => name === renderSync.name);
}

export function drawFrame(state: State): void {
  runSteps(state, END_OF_FRAME, 0);
}

/** Ends a `step()` or `advance()` of `seconds`: draws, and then runs the game's systems that come after that. */
export function finishFrame(state: State, seconds: number): void {
  drawFrame(state);
  for (const stage of state.scheduling.stages.slice(renderSyncIndex(state) + 1))
    runGameSystem(state, stage, seconds);
}
