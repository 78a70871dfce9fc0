/**
 * Lays a grain over triangles: two axes at right angles in each, which turn as little as possible from one to the next, and
 * follow the borders and the quads. An axis at the angle θ is held as the complex number e^(4iθ), which is the same for all
 * four directions of the cross (Knöppel et al. 2013, "Globally Optimal Direction Fields").
 */
import { squaredDistance } from './measures.js';
import { cornerAfter } from './triangles.js';

/** Gauss-Seidel sweeps, breadth first from the guides. The first spreads the grain, and the others smooth where fronts met. */
const SWEEPS = 12;
/** A guide counts as this many neighbouring triangles. */
const GUIDE_WEIGHT = 2;

/** Triangles that are wound one way. Side `3t + k` is the one opposite corner `3t + k`. */
export interface Faces {
  cells: Uint32Array;
  /** For each side: the side across its edge, or −1. */
  across: Int32Array;
  /** For each side: whether a thread should run along it. */
  guides: Uint8Array;
}

export interface Grain {
  /** Each corner's place in its triangle's plane, along the grain and across it, in m. */
  x: Float64Array;
  y: Float64Array;
  /** For each side: the quarter turns from a direction's number in its triangle to its number in the triangle across. */
  turns: Uint8Array;
}

/** Lays each triangle flat, counter-clockwise, with its first two corners on the x axis. */
function flatten(cells: Uint32Array, rest: Float32Array, { x, y }: Grain): void {
  for (let c = 0; c < cells.length; c += 3) {
    const base = squaredDistance(rest, cells[c], cells[c + 1]);
    const side = squaredDistance(rest, cells[c], cells[c + 2]);
    x[c + 1] = Math.sqrt(base);
    x[c + 2] = base && (base + side - squaredDistance(rest, cells[c + 1], cells[c + 2])) / (2 * x[c + 1]);
    y[c + 2] = Math.sqrt(Math.max(0, side - x[c + 2] * x[c + 2]));
  }
}

const alongSide = (coordinates: Float64Array, side: number): number =>
  coordinates[cornerAfter(side, 2)] - coordinates[cornerAfter(side, 1)];

/** The triangles, breadth first from those with a guide. `field` gets a start in each patch that has none. */
function orderFromGuides({ across, guides }: Faces, field: Float64Array): number[] {
  const seen = new Uint8Array(across.length / 3);
  const order: number[] = [];
  const visit = (side: number): void => {
    const t = Math.floor(side / 3);
    if (side >= 0 && !seen[t]) order.push(t);
    if (side >= 0) seen[t] = 1;
  };
  guides.forEach((isGuide, side) => isGuide && visit(side));
  for (let i = 0, unseen = 0; i < seen.length; i++) {
    if (i === order.length) {
      unseen = seen.indexOf(0, unseen);
      field[2 * unseen] = 1;
      visit(3 * unseen);
    }
    for (let k = 0; k < 3; k++) visit(across[3 * order[i] + k]);
  }
  return order;
}

/** e^(4iθ) of each triangle's grain, as its real and imaginary parts. */
function smoothField(faces: Faces, { x, y }: Grain): Float64Array {
  const { across, guides } = faces;
  const field = new Float64Array((2 * across.length) / 3);
  // e^(4iφ) of each side.
  const real = new Float64Array(across.length);
  const imaginary = new Float64Array(across.length);
  for (let side = 0; side < across.length; side++) {
    const dx = alongSide(x, side);
    const dy = alongSide(y, side);
    const squared = dx * dx + dy * dy || 1;
    const cosine = (dx * dx - dy * dy) / squared;
    real[side] = 2 * cosine * cosine - 1;
    imaginary[side] = (4 * cosine * dx * dy) / squared;
  }
  const order = orderFromGuides(faces, field);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const t of order) {
      let sumReal = 0;
      let sumImaginary = 0;
      for (let side = 3 * t; side < 3 * t + 3; side++) {
        // What the side asks for, measured from the side itself.
        let a = GUIDE_WEIGHT * guides[side];
        let b = 0;
        const other = across[side];
        if (other >= 0) {
          const at = 2 * ((other / 3) | 0);
          a += field[at] * real[other] + field[at + 1] * imaginary[other];
          b += field[at + 1] * real[other] - field[at] * imaginary[other];
        }
        sumReal += a * real[side] - b * imaginary[side];
        sumImaginary += a * imaginary[side] + b * real[side];
      }
      const size = Math.sqrt(sumReal * sumReal + sumImaginary * sumImaginary);
      if (size === 0) continue;
      field[2 * t] = sumReal / size;
      field[2 * t + 1] = sumImaginary / size;
    }
  }
  return field;
}

const halfCosine = (cosine: number): number => Math.sqrt(Math.max(0, (1 + cosine) / 2));

export function layGrain(faces: Faces, rest: Float32Array): Grain {
  const { cells, across } = faces;
  const x = new Float64Array(cells.length);
  const y = new Float64Array(cells.length);
  const grain = { x, y, turns: new Uint8Array(cells.length) };
  flatten(cells, rest, grain);
  const field = smoothField(faces, grain);
  for (let corner = 0; corner < cells.length; corner++) {
    const at = 2 * Math.floor(corner / 3);
    // Half-angle formulas give θ from 4θ. `Math.atan2` and `Math.sin` differ between machines.
    const doubled = halfCosine(field[at]);
    const cosine = halfCosine(doubled);
    const sine = halfCosine(-doubled) * (field[at + 1] < 0 ? -1 : 1);
    const along = x[corner] * cosine + y[corner] * sine;
    y[corner] = y[corner] * cosine - x[corner] * sine;
    x[corner] = along;
  }
  across.forEach((other, side) => {
    if (other < 0) return;
    // The two triangles run along their edge in opposite directions.
    const cosine = -alongSide(x, side) * alongSide(x, other) - alongSide(y, side) * alongSide(y, other);
    const sine = alongSide(y, side) * alongSide(x, other) - alongSide(x, side) * alongSide(y, other);
    grain.turns[side] = Math.abs(cosine) > Math.abs(sine) ? (cosine > 0 ? 0 : 2) : sine > 0 ? 1 : 3;
  });
  return grain;
}
