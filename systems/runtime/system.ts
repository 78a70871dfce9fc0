/** How a system declares its work. `schedule.ts` puts that work in order. */
import type { Kernels } from '../../kernels/generated/exports.js';
import type { State } from './state.js';

/** `ticksLeft` counts this tick and those that the same `step()` or `advance()` has still to run. */
type StepFunction = (state: State, ticksLeft: number) => void;

/** Work on the main thread, outside the substeps. Its time goes to `owner` in the profile. */
export interface Step {
  readonly owner: string;
  readonly run: StepFunction;
}

/** A kernel that runs on each awake island in every substep. Its time goes to `owner` in the profile. */
export interface Pass {
  readonly owner: string;
  readonly kernel: keyof Kernels;
}

export interface SystemWork<Before extends string, Kernel extends string, After extends string> {
  readonly name: string;
  readonly before: Record<Before, Step>;
  readonly substep: Record<Kernel, Pass>;
  readonly after: Record<After, Step>;
}

/** Declares the steps that run before and after the substeps, and the kernels that run in each of them. */
export function defineSystem<
  Before extends string = never,
  Kernel extends keyof Kernels = never,
  After extends string = never,
>(
  owner: string,
  work: { before?: Record<Before, StepFunction>; substep?: Kernel[]; after?: Record<After, StepFunction> },
): SystemWork<Before, Kernel, After> {
  const steps = (functions: Record<string, StepFunction> = {}): Record<string, Step> =>
    Object.fromEntries(Object.entries(functions).map(([name, run]) => [name, { owner, run }]));
  const passes: Record<string, Pass> = Object.fromEntries(
    (work.substep ?? []).map((kernel) => [kernel, { owner, kernel }]),
  );
  return { name: owner, before: steps(work.before), substep: passes, after: steps(work.after) };
}
