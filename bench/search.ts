/** Finds an engine's cheapest setting that meets a quality bar. */
import type { Setting, Variant } from './engines/engine.js';

/** The substep counts that are tried: every one up to 20, then steps of about a tenth. */
const LADDER: readonly number[] = [
  ...Array.from({ length: 20 }, (_, index) => index + 1),
  ...[22, 24, 26, 28, 30, 33, 36, 40, 44, 48, 53, 58, 64, 70, 77, 85, 93, 100],
];
export const USUAL_SUBSTEPS = 10;

export interface Trial {
  /** 'slow' is a run that was given up, because it could not have been the cheapest. */
  outcome: 'met' | 'missed' | 'slow';
  /** The median tick, in ms. */
  time: number;
}

/** Runs one setting. It may give up once a tick clearly takes longer than `budget` ms. */
export type Attempt = (setting: Setting, budget: number) => Trial;

/** Finds the lowest substep count that is enough: an exponential search from `start`, then a binary search. */
function climb(start: number, isHighEnough: (rung: number) => boolean): void {
  let tooLow = -1;
  let enough = LADDER.length;
  for (let rung = start, stride = 1; enough - tooLow > 1; stride *= 2) {
    if (isHighEnough(rung)) enough = rung;
    else tooLow = rung;
    if (tooLow < 0) rung = Math.max(0, enough - stride);
    else if (enough === LADDER.length) rung = Math.min(LADDER.length - 1, tooLow + stride);
    else rung = (tooLow + enough) >> 1;
  }
}

/** Takes the fewest substeps of each variant, and then the fastest of those. A hint only says where to begin. */
export function search(variants: Variant[], attempt: Attempt, hint?: Setting): Setting | undefined {
  const isHinted = (variant: Variant): number =>
    Number(JSON.stringify(variant) === JSON.stringify(hint?.variant));
  let best: (Trial & { setting: Setting }) | undefined;
  for (const variant of variants.toSorted((a, b) => isHinted(b) - isHinted(a))) {
    const from = (best?.setting ?? hint)?.substeps ?? USUAL_SUBSTEPS;
    let least: typeof best;
    climb(
      Math.max(
        0,
        LADDER.findLastIndex((substeps) => substeps <= from),
      ),
      (rung) => {
        const setting = { substeps: LADDER[rung], variant };
        const trial = attempt(setting, best?.time ?? Infinity);
        if (trial.outcome === 'met') least = { ...trial, setting };
        return trial.outcome !== 'missed';
      },
    );
    if (least && least.time < (best?.time ?? Infinity)) best = least;
  }
  return best?.setting;
}
