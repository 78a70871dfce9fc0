/** The built-in beat, as a score: the playground plays it, and the sheets follow it while no sound is playing. */

/** A sixteenth note at 100 beats a minute, in s. */
export const STEP = 0.15;

/** One bar for each voice, from low to high. */
export const SCORE = {
  kick: 'x...x...x...x..x',
  snare: '....x.......x...',
  hat: '..x...x...x.x.x.',
};

export type Voice = keyof typeof SCORE;
export const VOICES = Object.keys(SCORE) as Voice[];

export function strikes(voice: Voice, step: number): boolean {
  return SCORE[voice][step % SCORE[voice].length] === 'x';
}

/** How loud each voice is at a time in s, from 0 to 1: a note dies away over its step. */
export function beatLevels(time: number): number[] {
  const step = Math.floor(time / STEP);
  return VOICES.map((voice) => (strikes(voice, step) ? 1 - 0.5 * (time / STEP - step) : 0));
}
