/** Numbers as people type and read them. */
import type { Range } from '../scenes/types.js';

const THOUSANDS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** A comma groups thousands in `5,000`, and is the decimal point in `0,5`. It throws unless the range takes the number. */
export function readNumber(typed: string, { min, max, integer, logarithmic }: Range): number {
  const text = typed.replace(/\s/g, '').replace('−', '-');
  const plain = THOUSANDS.test(text) ? text.replaceAll(',', '') : text.replace(',', '.');
  const value = DECIMAL.test(plain) ? Number(plain) : NaN;
  const orZero = logarithmic === 'orZero';
  if (value >= min && value <= max && (!integer || Number.isInteger(value))) return value;
  if (value === 0 && orZero) return 0;
  throw new Error(
    `it must be ${orZero ? '0 or ' : ''}a ${integer ? 'whole ' : ''}number from ${min} to ${max}`,
  );
}

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  const extreme = size !== 0 && (size >= 1e5 || size < 1e-3);
  return extreme ? value.toExponential(1).replace('+', '') : String(Number(value.toPrecision(4)));
}
