/** Decides which springs a sheet of triangles gets, and each one's stiffness relative to its family's. */
import { Family } from '../../../components/enums.js';
import type { RestMesh } from '../../../components/topology.js';
import { squaredDistance, triangleArea } from './measures.js';
import { cornerAfter, sideAcross } from './triangles.js';
import type { Sheet } from './triangles.js';

/** A corner counts as square when its cosine is under this: within 12° of a right angle. */
const SQUARE = 0.2;
/**
 * At 3, a square of equilateral triangles has k N/m. A square of grid has from k, with no shear springs, to 1.5 k, with
 * shear as stiff as the rest; this is midway.
 */
const TRIANGLE_WEIGHT = 3.75;
/** The edges of a sliver must still hold together. */
const MIN_WEIGHT = 0.05;

class SpringList {
  private readonly ends: number[] = [];
  private readonly families: number[] = [];
  private readonly weights: number[] = [];

  add(a: number, b: number, family: number, weight: number): void {
    this.ends.push(a, b);
    this.families.push(family);
    this.weights.push(weight);
  }

  finish(): RestMesh['springs'] {
    return {
      ends: new Uint32Array(this.ends),
      families: new Uint8Array(this.families),
      weights: new Float32Array(this.weights),
    };
  }
}

/** Whether every triangle is half of a cell of a grid with this many columns. Cells may be missing. */
export function fitsGrid({ edges }: Sheet, columns: number): boolean {
  for (let edge = 0; edge < edges.count; edge++) {
    const [a, b] = [edges.ends[2 * edge], edges.ends[2 * edge + 1]];
    if (Math.abs((a % columns) - (b % columns)) > 1 || Math.floor(b / columns) - Math.floor(a / columns) > 1)
      return false;
  }
  return true;
}

/** The three families, every spring of weight 1, a direction at a time: that order colours in the fewest colours. */
export function gridSprings(sheet: Sheet, columns: number, count: number): RestMesh['springs'] {
  const springs = new SpringList();
  const { edges } = sheet;
  const joined = (a: number, b: number): boolean => edges.find(a, b) >= 0;
  const isInner = (a: number, b: number): boolean =>
    joined(a, b) && sideAcross(sheet, sheet.firstSide[edges.find(a, b)]) >= 0;
  const eachPoint = (across: number, visit: (p: number) => void): void => {
    for (let p = 0; p < count; p++) if ((p % columns) + across < columns) visit(p);
  };
  for (const [step, across] of [
    [1, 1],
    [columns, 0],
  ]) {
    eachPoint(across, (p) => joined(p, p + step) && springs.add(p, p + step, Family.structural, 1));
  }
  for (const [a, b, c, d] of [
    [0, columns + 1, 1, columns],
    [1, columns, 0, columns + 1],
  ]) {
    eachPoint(
      1,
      (p) => (joined(p + a, p + b) || isInner(p + c, p + d)) && springs.add(p + a, p + b, Family.shear, 1),
    );
  }
  for (const [step, across] of [
    [1, 2],
    [columns, 0],
  ]) {
    eachPoint(
      across,
      (p) =>
        joined(p, p + step) &&
        joined(p + step, p + 2 * step) &&
        springs.add(p, p + 2 * step, Family.bending, 1),
    );
  }
  return springs.finish();
}

/**
 * A quad of the weave is a cell of woven cloth, with shear springs on both diagonals. With no weave, so are two triangles
 * that make a rough rectangle.
 * Any other triangle gives each of its edges a weight in proportion to A / Σ L², which does not depend on its size.
 * `isRectangle` tells whether an edge is the diagonal of a cell that is a rough rectangle.
 */
export function meshSprings(
  sheet: Sheet,
  rest: Float32Array,
  weave: Uint8Array | undefined,
): { springs: RestMesh['springs']; isRectangle: (edge: number) => boolean } {
  const { triangles, edges, edgeOfSide } = sheet;
  const squares = Float64Array.from(triangles, (_, side) =>
    squaredDistance(rest, triangles[cornerAfter(side, 1)], triangles[cornerAfter(side, 2)]),
  );
  const facesSquareCorner = (side: number): boolean => {
    const [first, second] = [squares[cornerAfter(side, 1)], squares[cornerAfter(side, 2)]];
    return (
      squares[side] > Math.max(first, second) &&
      Math.abs(first + second - squares[side]) < 2 * SQUARE * Math.sqrt(first * second)
    );
  };
  const halvesRectangle = (side: number): boolean =>
    facesSquareCorner(side) && sideAcross(sheet, side) >= 0 && facesSquareCorner(sideAcross(sheet, side));
  const isDiagonal = (side: number): boolean =>
    weave ? weave[edgeOfSide[side]] === 1 : halvesRectangle(side);

  const springs = new SpringList();
  const weights = new Float64Array(edges.count);
  const diagonals = new Uint8Array(edges.count);
  for (let first = 0; first < triangles.length; first += 3) {
    const sides = [first, first + 1, first + 2];
    const area = triangleArea(rest, triangles[first], triangles[first + 1], triangles[first + 2]);
    const diagonal = sides.find(isDiagonal);
    const total = squares[first] + squares[first + 1] + squares[first + 2];
    for (const side of sides)
      weights[edgeOfSide[side]] +=
        diagonal === undefined ? (TRIANGLE_WEIGHT * area) / total : area / squares[side];
    if (diagonal === undefined) continue;
    diagonals[edgeOfSide[diagonal]] = 1;
    const across = sideAcross(sheet, diagonal);
    const [a, b] = [triangles[diagonal], triangles[across]];
    if (diagonal < across && edges.find(a, b) < 0) springs.add(a, b, Family.shear, 1);
  }
  for (let edge = 0; edge < edges.count; edge++) {
    const [a, b] = [edges.ends[2 * edge], edges.ends[2 * edge + 1]];
    if (diagonals[edge]) springs.add(a, b, Family.shear, 1);
    else springs.add(a, b, Family.structural, weights[edge] > MIN_WEIGHT ? weights[edge] : MIN_WEIGHT);
  }
  const isRectangle = (edge: number): boolean =>
    diagonals[edge] === 1 && halvesRectangle(sheet.firstSide[edge]);
  return { springs: springs.finish(), isRectangle };
}
