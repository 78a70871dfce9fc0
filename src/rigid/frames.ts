/** Relates a game's frames to the engine's steps, from the lengths of both. All times are in s. */
import { FRAME_SPREADS, STEP_AVERAGING_TIME } from './tolerances.js';

export class Frames {
  /** The steps since the last frame. */
  steps: number = 0;
  /** The mean length of a frame, or 0 before the first. */
  mean: number = 0;
  /** The mean distance of a frame's length from that. */
  #spread = 0;
  #count = 0;
  #step = 0;
  /** How far the frames are ahead of the steps. */
  #leftover = 0;
  /** Whether some frame has had no step or several, so that the game must be keeping a fixed step of its own. */
  #accumulates = false;

  addStep(h: number): void {
    this.#step = h;
    this.#leftover -= h;
    this.steps++;
  }

  addFrame(seconds: number): void {
    const h = this.#step;
    const leftover = this.#leftover + seconds;
    if (seconds > 0 && h > 0 && this.steps !== 1) this.#accumulates = true;
    // One step, where a game that kept time would have taken none or two.
    else if (Math.abs(leftover - h / 2) > h) this.#accumulates = false;
    this.steps = 0;
    this.#leftover = Math.max(0, Math.min(leftover, h || Infinity));
    if (seconds === 0) return;
    // One long frame says little of the next.
    const change = Math.min(seconds - this.mean, this.mean / 2 || Infinity);
    const weight = Math.max(1 / ++this.#count, Math.min(1, seconds / STEP_AVERAGING_TIME));
    if (this.mean > 0) this.#spread += (Math.abs(change) - this.#spread) * weight;
    this.mean += change * weight;
  }

  /** How long before the engine's time the game draws its bodies. `blend` is the game's word on it. */
  drawnLag(blend: number | undefined): number {
    if (blend !== undefined) return (1 - blend) * this.#step;
    return this.#accumulates ? this.#step - this.#leftover : 0;
  }

  /**
   * How long after the engine's time the last frame's poses are due. They were given before the steps that follow that frame,
   * so they are due a frame late, and by enough more that a long frame does not run out of them.
   */
  timeToPoses(): number {
    return this.#leftover + this.mean + FRAME_SPREADS * this.#spread;
  }
}
