/** Synthesises one bar of the built-in beat, sample by sample. */
import { SCORE, STEP, strikes, VOICES, type Voice } from '../../scenes/beat.js';

const TURN = 2 * Math.PI;

/** A metallic ring: a sum of tones in Hz that are no harmonics of one another. */
function ring(time: number, tones: number[]): number {
  return tones.reduce((sum, tone) => sum + Math.sin(TURN * tone * time), 0) / tones.length;
}

/** Each voice's wave, at a time in s since it was struck. */
const WAVES: Record<Voice, (time: number) => number> = {
  // Its pitch falls from 140 Hz to 50.
  kick: (time) => 0.55 * Math.sin(TURN * (50 * time + 3 * (1 - Math.exp(-30 * time)))) * Math.exp(-14 * time),
  snare: (time) =>
    (0.3 * ring(time, [410, 587, 823, 1171]) + 0.08 * (Math.random() - 0.5)) * Math.exp(-18 * time),
  hat: (time) => 0.16 * ring(time, [5230, 6710, 7930, 9370, 10_610]) * Math.exp(-32 * time),
};

/** How long a note is left to ring, in s. */
const NOTE = 0.45;

export function createBar(context: BaseAudioContext): AudioBuffer {
  const { sampleRate } = context;
  const steps = SCORE.kick.length;
  const bar = context.createBuffer(1, Math.round(steps * STEP * sampleRate), sampleRate);
  const samples = bar.getChannelData(0);
  for (let step = 0; step < steps; step++) {
    const start = Math.round(step * STEP * sampleRate);
    for (const voice of VOICES.filter((candidate) => strikes(candidate, step))) {
      for (let i = 0; i < NOTE * sampleRate; i++)
        samples[(start + i) % samples.length] += WAVES[voice](i / sampleRate);
    }
  }
  return bar;
}
