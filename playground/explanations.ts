/** Tells a visitor, in the words of the panel, why a setting was refused or has no effect. */
import type { Stage } from '../scenes/stage.js';
import { BillowError } from '../src/index.js';
import { textOf } from './page.js';

export const MAX_SUBSTEPS = 200;

/** Wind whose pressure is under this share of a cloth's weight hardly moves it. */
const FAINT = 0.02;
const WIND_KEYS = ['wind', 'windSpeed', 'windHeading', 'windPattern', 'turbulence', 'gusts'];

/** `key` is the setting that was refused. */
export function explain(error: unknown, key: string): string {
  if (!(error instanceof BillowError && error.code === 'unstable')) return textOf(error);
  const needed = Number(/needs (\d+) substeps/.exec(error.message)?.[1]);
  const substeps = needed <= MAX_SUBSTEPS ? `set “substeps” on the World tab to ${needed} or more, or ` : '';
  const family = /\.(structural|shear|bending)(Springs)?$/.exec(key)?.[1];
  const springs = family
    ? `“${family} N/m”`
    : 'the greatest of “structural N/m”, “shear N/m” and “bending N/m”';
  return (
    `Force springs would blow up like that. First ${substeps}raise “density kg/m²” or lower ${springs} ` +
    'on the Body tab. The “constraint” spring model is always stable.'
  );
}

/** Why a change to the wind will not be seen, if it will not. */
export function idleReason({ simulation, weather }: Stage, key: string): string | undefined {
  if (!WIND_KEYS.includes(key)) return undefined;
  const { on, speed } = weather.settings;
  if (!on) return key === 'wind' ? undefined : 'The wind is off. Tick “wind” to see this.';
  const fastest = Math.max(speed, ...weather.gusts.script.gusts.map((gust) => gust.speed));
  if (fastest === 0) return key === 'gusts' ? undefined : 'The air is calm. Raise “wind m/s” to see this.';
  const { airDensity, gravity } = simulation.settings;
  const lightest = Math.min(...simulation.bodies.map(({ settings }) => settings.fabric?.density ?? Infinity));
  const heavy =
    lightest > 5 && lightest < Infinity && 0.6 * fastest * fastest < FAINT * lightest * -gravity.y;
  const lighten = heavy
    ? ` This cloth weighs ${lightest} kg/m², too much for this wind: lower “density kg/m²”.`
    : '';
  const fill = airDensity === 0 ? 'There is no air here. Raise “air kg/m³” on the World tab.' : '';
  return (fill + lighten).trim() || undefined;
}
