/** Timing. A machine's speed drifts, so the runs to be compared are interleaved, and only their ratio is trusted. */

/** Calls in a turn: enough that one engine's data is back in the cache for most of them. */
const TURN = 10;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** In ms. */
function wallTime(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** In ms. Other programs disturb it less, so it suits runs that do not take turns. A page has no such clock. */
export function processorTime(work: () => unknown): number {
  if (typeof process === 'undefined') return wallTime(work);
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** In ms, by the clock that the command line chose. */
export const time = globalThis.process?.env.BENCH_CLOCK === 'processor' ? processorTime : wallTime;

/** The median time of each piece of work over `calls` calls, in ms. `after` is not timed. */
export function interleave(
  works: (() => unknown)[],
  calls: number,
  after?: (index: number) => void,
): number[] {
  const times = works.map((): number[] => []);
  for (let done = 0; done < calls; done += TURN) {
    works.forEach((work, index) => {
      for (let call = done; call < Math.min(calls, done + TURN); call++) {
        times[index].push(time(work));
        after?.(index);
      }
    });
  }
  return times.map(median);
}

export function repeat(count: number, work: () => unknown): void {
  for (let call = 0; call < count; call++) work();
}
