import { afterEach, expect, test, vi } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import { createSimulation } from '../../src/index.js';
import { AFTER_SUBSTEPS, BEFORE_SUBSTEPS, END_OF_FRAME, SUBSTEP } from '../../systems/schedule.js';
import { level } from '../support/sheets.js';

afterEach(() => void vi.restoreAllMocks());

test('the schedule runs every step and pass that a folder of systems/ declares, once', () => {
  const modules = import.meta.glob('../../systems/*/index.ts', { eager: true });
  const declared = Object.values(modules)
    .flatMap((module: any) => Object.values<any>(module))
    .flatMap(({ before, substep, after }) => [before, substep, after].flatMap(Object.values));
  const tick = [...BEFORE_SUBSTEPS, ...Object.values(SUBSTEP).flat(), ...AFTER_SUBSTEPS];
  const scheduled = [...tick, ...END_OF_FRAME.filter((step) => !tick.includes(step))];
  expect(declared.map((work) => scheduled.filter((other) => other === work).length)).toEqual(
    scheduled.map(() => 1),
  );
});

/** The profile of one tick of two substeps, on a clock that moves only in one kernel, by 1 ms a call. */
function profileWithSlow(kernel: string, lockstep: boolean): Record<string, number> {
  const simulation = createSimulation({ substeps: 2, profiling: true });
  simulation.addCloth({ mesh: level(3), selfCollision: true });
  if (lockstep) simulation.addSystem({ name: 'game', run() {} }, { after: 'solve' });
  const { scheduling, kernels } = (simulation as any)[inside]('test');
  let time = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => time);
  for (const pass of scheduling.stages.flatMap((stage) => stage.kernels))
    if (pass.run === kernels[kernel]) pass.run = () => time++;
  simulation.step();
  return Object.fromEntries(Object.entries(simulation.stats.systems).filter(([, spent]) => spent > 0));
}

test.each([
  ['applyForces', 'forces'],
  ['collide', 'collide'],
  ['selfCollide', 'selfCollide'],
  ['collideAfterSelfCollide', 'collide'],
  ['updateVelocities', 'integrate'],
])('the time of the kernel %s is charged to %s', (kernel, owner) => {
  for (const lockstep of [false, true]) expect(profileWithSlow(kernel, lockstep)).toEqual({ [owner]: 2 });
});

test("the time of a wind's function is charged to wind, and that of a game's system to itself", () => {
  const simulation = createSimulation({ substeps: 2, profiling: true });
  let time = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => time);
  simulation.addWind({ velocity: () => [(time += 5), 0, 0] });
  simulation.addSystem({ name: 'game', run: () => void time++ }, { after: 'wind' });
  simulation.step();
  expect(simulation.stats.systems).toMatchObject({ wind: 5, game: 2, prepare: 0, finalize: 0 });
});
