import * as v from 'valibot';
import { dot, minus, norm, plus, times, unit } from '../../components/math/vector.js';
import type { Triple } from '../../components/math/vector.js';
import { limits } from '../limits.js';
import type { LineMesh, Vec3 } from '../types/geometry.js';
import { fields, integer, length as size, parse, refusal, vec3 } from '../validate.js';

/** What `line` takes. */
export interface LineDef {
  /** The first point, in m. Required. */
  from: Vec3;
  /** The last point, in m. Required. */
  to: Vec3;
  /** How many points, at least 2. Required. */
  points: number;
  /** Along the line, in m. More than the distance between the ends gives slack. Default: that distance. */
  length?: number;
}

const lineDef = fields({
  from: vec3,
  to: vec3,
  points: integer(2, limits.particles),
  length: v.optional(size),
});
/** A length within this share of the distance between the ends is that distance, but for rounding. */
const ROUNDING = 1e-9;

/**
 * The chords of 0 to `count` unit segments that each turn by 2φ: sin kφ / sin φ, by Chebyshev's recurrence from cos φ,
 * which rounds alike on every machine.
 */
function chordsOf(cosine: number, count: number): Float64Array {
  const chords = new Float64Array(count + 1).fill(1, 1, 2);
  for (let k = 2; k <= count; k++) chords[k] = 2 * cosine * chords[k - 1] - chords[k - 2];
  return chords;
}

/** The cos φ with which `count` unit segments span `span`, by bisection. */
function findCosine(span: number, count: number): number {
  let [bent, straight] = [0, 1];
  for (let i = 0; i < 54; i++) {
    const middle = (bent + straight) / 2;
    const chords = chordsOf(middle, count);
    if (chords[count] < span || chords.some((chord) => chord < 0)) bent = middle;
    else straight = middle;
  }
  return straight;
}

/** Evenly spaced points for a rope. Slack makes it a circular arc that bows towards −y, or towards +x if it is upright. */
export function line(def: LineDef): LineMesh {
  const { from, to, points, length: given } = parse(lineDef, def, 'line');
  const span = norm(minus(to, from));
  const length = given ?? span;
  const count = points - 1;
  if (length === 0) throw refusal('line', 'to', 'another point than from, unless length is given', def.to);
  if (length < span * (1 - ROUNDING))
    throw refusal('line', 'length', `at least the ${span} m between the ends`, length);
  const slack = length > span * (1 + ROUNDING);
  if (slack && count < 2) throw refusal('line', 'points', 'at least 3 for a line with slack', points);

  const along: Triple = span > 0 ? unit(minus(to, from)) : [1, 0, 0];
  const down: Triple = Math.abs(along[1]) < 0.999 ? [0, -1, 0] : [1, 0, 0];
  const aside = unit(minus(down, times(along, dot(down, along))));
  const cosine = slack ? findCosine((span * count) / length, count) : 1;
  const sine = Math.sqrt(1 - cosine * cosine);
  const chords = chordsOf(cosine, count);
  const positions = new Float64Array(3 * points);
  // The chord to point k leaves the first point at the angle (count − k) φ from the last.
  for (let k = 0; k < count; k++) {
    const left = count - k;
    const way = plus(
      times(along, cosine * chords[left] - chords[left - 1]),
      times(aside, sine * chords[left]),
    );
    positions.set(plus(from, times(way, (chords[k] * length) / count)), 3 * k);
  }
  positions.set(to, 3 * count);
  return { positions };
}
