/** One measured value, with the target that it is held to, if it has one. */
export interface Figure {
  name: string;
  value: string;
  target?: { text: string; met: boolean };
}

/** To three significant digits. */
export const short = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 6 });

export const inMs = (time: number): string => `${short(time)} ms`;

/** `unit` follows the number as it is, so it brings its own space. `detail` gives what the value was made from. */
export function figure(
  name: string,
  value: number,
  unit: string,
  bound?: { most: number } | { least: number },
  detail?: string,
): Figure {
  const shown = { name, value: `${short(value)}${unit}${detail ? ` (${detail})` : ''}` };
  if (!bound) return shown;
  return 'most' in bound
    ? { ...shown, target: { text: `at most ${bound.most}${unit}`, met: value <= bound.most } }
    : { ...shown, target: { text: `at least ${bound.least}${unit}`, met: value >= bound.least } };
}

/** One time as a multiple of another, both in ms. */
export function ratio(
  name: string,
  time: number,
  base: number,
  bound?: { most: number } | { least: number },
): Figure {
  return figure(name, time / base, '×', bound, `${inMs(time)} against ${inMs(base)}`);
}
