/** Runs the schedule. */
import { settleEdits } from './bodies/elements.js';
import { followTeleports } from './integrate/riders.js';
import { buryDoomed } from './lifecycle.js';
import { finishEarly, renderSync } from './render-sync.js';
import { AFTER_SUBSTEPS, BEFORE_SUBSTEPS } from './schedule.js';
import type { Step } from './schedule.js';
import { noticeForces } from './sleep.js';
import { attempt } from './state.js';
import type { Island, Stage, State } from './state.js';
import { Program } from './threads/pool.js';
import { runWindScripts } from './wind/zones.js';

function now(state: State): number {
  return state.settings.profiling ? performance.now() : 0;
}

function charge(state: State, system: string, since: number): void {
  if (state.settings.profiling)
    state.timings[system] = (state.timings[system] ?? 0) + performance.now() - since;
}

function runSteps(state: State, steps: readonly Step[], ticksLeft: number): void {
  for (const [system, run] of steps) {
    const since = now(state);
    run(state, ticksLeft);
    charge(state, system, since);
  }
}

function runKernels(state: State, { name, kernels }: Stage, island: Island, substep: number): void {
  const since = now(state);
  for (let k = 0; k < kernels.length; k++) kernels[k](island.record.address, substep);
  charge(state, name, since);
}

function runGameSystem(state: State, { name, run }: Stage, dt: number): void {
  if (!run) return;
  const since = now(state);
  attempt(state, () => run(dt));
  charge(state, name, since);
}

/** With a game's system among them, every island must reach it before it runs, and so take as many substeps. */
function runInLockstep(state: State, stages: readonly Stage[]): void {
  const substeps = state.islands[0]?.substeps ?? state.settings.substeps;
  const dt = 1 / (state.settings.tickRate * substeps);
  for (let substep = 0; substep < substeps; substep++) {
    for (const stage of stages) {
      for (const island of state.islands) runKernels(state, stage, island, substep);
      runGameSystem(state, stage, dt);
    }
  }
  noticeForces(state);
}

function runIsland(state: State, stages: readonly Stage[], island: Island): void {
  for (let substep = 0; substep < island.substeps; substep++) {
    for (let i = 0; i < stages.length; i++) runKernels(state, stages[i], island, substep);
  }
}

/** Contact among particles grows its lists as it goes, and only the main thread can allocate or read the clock. */
function needsMainThread({ settings }: State, { bodies }: Island): boolean {
  return settings.profiling || bodies.length > 1 || bodies[0].record.contact.hasPairs;
}

function runIslands(state: State, stages: readonly Stage[], ticksLeft: number): void {
  const { pool, islands } = state;
  for (const island of islands) {
    if (needsMainThread(state, island)) continue;
    finishEarly(state, island.bodies[0], ticksLeft === 1);
    pool.add(island.record.address, island.substeps);
  }
  pool.begin(Program.substeps);
  try {
    for (const island of islands) if (needsMainThread(state, island)) runIsland(state, stages, island);
  } finally {
    pool.finish();
  }
}

/** Starts a `step()` or `advance()`. */
export function beginFrame(state: State): void {
  const { impulse, angularImpulse } = state.tables.Collider;
  impulse.fill(0);
  angularImpulse.fill(0);
  state.timings = state.settings.profiling
    ? Object.fromEntries(state.stages.map(({ name }) => [name, 0]))
    : {};
}

/** Runs one tick. `ticksLeft` counts it and those that the same call has still to run. */
export function tick(state: State, ticksLeft: number): void {
  const stages = state.stages.slice(0, renderSyncIndex(state));
  state.lockstep = stages.some(({ run }) => run !== undefined);
  state.ticking = true;
  try {
    runWindScripts(state);
    runSteps(state, BEFORE_SUBSTEPS, ticksLeft);
    if (state.lockstep) runInLockstep(state, stages);
    else runIslands(state, stages, ticksLeft);
    runSteps(state, AFTER_SUBSTEPS, ticksLeft);
    state.clock.ticks++;
  } finally {
    state.ticking = false;
  }
  attempt(state, () => buryDoomed(state));
}

function renderSyncIndex(state: State): number {
  return state.stages.findIndex(({ name }) => name === 'renderSync');
}

/** Ends a `step()` or `advance()` of `seconds`: draws, and then runs the game's systems that come after that. */
export function finishFrame(state: State, seconds: number): void {
  const since = now(state);
  settleEdits(state);
  followTeleports(state);
  renderSync(state);
  charge(state, 'renderSync', since);
  for (const stage of state.stages.slice(renderSyncIndex(state) + 1)) runGameSystem(state, stage, seconds);
}
