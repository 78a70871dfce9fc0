/** Traces threads over triangles along their grain, so that one passes beside every vertex on each axis. */
import type { Faces, Grain } from './grain.js';
import { cornerAfter } from './triangles.js';

/** A thread that crosses an edge within this fraction of an end goes through that vertex. */
const SNAP_FRACTION = 0.05;
/** A thread ends where it comes within this fraction of an edge of a parallel one, which takes over its load. */
const MERGE_FRACTION = 0.2;
/** A thread follows an edge whose cosine with the grain is over this: within 20°. */
const FOLLOW_COSINE = 0.94;
/** At a corner of the cloth, 1 − cos θ adds up to less than this over the angles. A straight border has more, as a rule. */
const MAX_CORNER_VERSINES = 1.1;
/** How good a way across a triangle is. An edge scores its cosine with the grain, and a guide 1 more. */
const CROSSING_SCORE = 1.5;

/** Directions are numbered by eighths of a turn from the grain, so the odd ones are the bias. */
const COSINES = Float64Array.of(1, Math.SQRT1_2, 0, -Math.SQRT1_2, -1, -Math.SQRT1_2, 0, Math.SQRT1_2);

/**
 * A point of a thread, `fraction` ≤ ½ of the way from one corner of a triangle to another. At a vertex, they are one corner.
 * A thread has two points in each triangle that it crosses: where it enters, and where it leaves.
 */
export interface Point {
  near: number;
  far: number;
  fraction: number;
  /** The thread's direction in that triangle. */
  direction: number;
  /** Whether another thread ends here, and hands its load on to this one. */
  isJunction: boolean;
}

interface Crossing {
  point: Point;
  /** Twice the thread's axis, plus its fraction along the side. */
  place: number;
  /** The crossing of the same side before this one. */
  earlier: number;
}

export const atCorner = (corner: number, direction: number): Point => ({
  near: corner,
  far: corner,
  fraction: 0,
  direction,
  isJunction: false,
});

export class Tracer {
  /** For each corner: the quarter turns from its triangle's directions to those of its vertex. */
  private readonly cornerTurns: Uint8Array;
  /** One corner for each fan of triangles round a vertex. */
  private readonly fans: number[] = [];
  /** What `listFan` found: corners, each with a direction. */
  private readonly fan: number[] = [];
  /** For each lane: the greatest weight that its vertex has in a point of a thread on that axis. */
  private readonly covered: Float32Array;
  /** For each lane: the point of the thread that goes through its vertex. */
  private readonly vertexPoints: (Point | undefined)[];
  /** For each side: the latest thread to cross it, in `crossings` and counted from 1. */
  private readonly lastCrossings: Uint32Array;
  private readonly crossings: Crossing[] = [];

  constructor(
    private readonly faces: Faces,
    private readonly grain: Grain,
    vertexCount: number,
  ) {
    this.covered = new Float32Array(2 * vertexCount);
    this.vertexPoints = new Array(2 * vertexCount);
    this.cornerTurns = new Uint8Array(faces.cells.length);
    this.lastCrossings = new Uint32Array(faces.cells.length);
    const seen = new Uint8Array(faces.cells.length);
    for (let first = 0; first < seen.length; first++) {
      if (seen[first]) continue;
      this.fans.push(first);
      for (let i = 0, end = this.listFan(first, 0); i < end; i += 2) {
        seen[this.fan[i]] = 1;
        this.cornerTurns[this.fan[i]] = this.fan[i + 1] >> 1;
      }
    }
  }

  /** Each vertex has two lanes, one for each axis. This is the one that a direction at a corner is on. */
  laneOf(corner: number, direction: number): number {
    return 2 * this.faces.cells[corner] + (((direction >> 1) + this.cornerTurns[corner]) & 1);
  }

  /** The threads along the grain, or with `bias` 1, those at 45° to it. Shear needs only half as many. */
  traceAll(bias: number): Point[][] {
    const { guides } = this.faces;
    const threads: Point[][] = [];
    this.covered.fill(0);
    this.vertexPoints.fill(undefined);
    this.lastCrossings.fill(0);
    const seed = (corner: number, direction: number): void => {
      const start = atCorner(corner, direction);
      this.pass(start);
      const points = this.trace(atCorner(corner, direction ^ 4), []).reverse();
      const seedAt = points.length;
      threads.push(this.trace(start, points));
      if (points.length > 0)
        this.vertexPoints[this.laneOf(corner, direction)] = points[Math.max(0, seedAt - 1)];
    };
    for (let side = 0; side < guides.length && !bias; side++) {
      for (let direction = 0; direction < 8 && guides[side]; direction += 2) {
        const corner = cornerAfter(side, 1);
        const isFree = this.covered[this.laneOf(corner, direction)] < 1 - MERGE_FRACTION;
        if (isFree && this.cosine(corner, cornerAfter(side, 2), direction) > FOLLOW_COSINE)
          seed(corner, direction);
      }
    }
    // Cloth is mostly held by its corners, where it shears most.
    for (const corner of bias ? this.fans.filter((first) => this.isClothCorner(first)) : []) {
      for (let direction = 1; direction < 4; direction += 2)
        if (this.covered[this.laneOf(corner, direction)] < 1) seed(corner, direction);
    }
    for (const corner of this.fans) {
      for (let direction = bias; direction < 4; direction += 2)
        if (!this.covered[this.laneOf(corner, direction)] && (!bias || this.isClear(corner, direction)))
          seed(corner, direction);
    }
    return threads.filter((thread) => thread.length > 0);
  }

  /** Lists the corners at a vertex, from one of them, with a direction as it is numbered in each. Returns the list's end. */
  private listFan(first: number, start: number): number {
    const { fan } = this;
    const { across } = this.faces;
    fan[0] = first;
    fan[1] = start;
    let end = 2;
    for (let way = 1; way <= 2; way++) {
      let direction = start;
      for (let side = cornerAfter(first, way); across[side] >= 0;) {
        const corner = cornerAfter(across[side], way);
        if (corner === first) return end;
        direction = (direction + 2 * this.grain.turns[side]) & 7;
        fan[end++] = corner;
        fan[end++] = direction;
        side = cornerAfter(corner, way);
      }
    }
    return end;
  }

  /** Whether the angles at a vertex add up to little more than a right angle. */
  private isClothCorner(first: number): boolean {
    const { x, y } = this.grain;
    const end = this.listFan(first, 0);
    let sum = 0;
    for (let i = 0; i < end; i += 2) {
      const corner = this.fan[i];
      const [ax, ay] = [x[cornerAfter(corner, 1)] - x[corner], y[cornerAfter(corner, 1)] - y[corner]];
      const [bx, by] = [x[cornerAfter(corner, 2)] - x[corner], y[cornerAfter(corner, 2)] - y[corner]];
      sum += 1 - (ax * bx + ay * by) / Math.sqrt((ax * ax + ay * ay) * (bx * bx + by * by));
    }
    return sum < MAX_CORNER_VERSINES;
  }

  /** Whether no thread passes the vertex's neighbours in this direction. */
  private isClear(corner: number, direction: number): boolean {
    for (let i = 0, end = this.listFan(corner, direction); i < end; i += 2)
      if (this.covered[this.laneOf(cornerAfter(this.fan[i], 1), this.fan[i + 1])]) return false;
    return true;
  }

  /** A corner's coordinate along a direction, in m. Two directions on, that is its distance to the left. */
  private along(corner: number, direction: number): number {
    const { x, y } = this.grain;
    return x[corner] * COSINES[direction & 7] + y[corner] * COSINES[(direction + 6) & 7];
  }

  private cosine(from: number, to: number, direction: number): number {
    const ahead = this.along(to, direction) - this.along(from, direction);
    const aside = this.along(to, direction + 2) - this.along(from, direction + 2);
    return ahead / Math.sqrt(ahead * ahead + aside * aside);
  }

  /** Where a thread that runs `offset` m to the left of its triangle's origin leaves by the side from `right` to `left`. */
  private cross(right: number, left: number, offset: number, direction: number): Point | undefined {
    const start = this.along(right, direction + 2);
    const width = this.along(left, direction + 2) - start;
    const part = (offset - start) / width;
    if (!(width > 0 && part >= 0 && part <= 1)) return undefined;
    const near = part > 0.5 ? left : right;
    const fraction = Math.min(part, 1 - part);
    // Across a quad's diagonal, a thread joins the line of edges that is there.
    const isQuad = this.faces.guides[right] + this.faces.guides[left] === 2;
    return fraction <= SNAP_FRACTION || isQuad
      ? atCorner(near, direction)
      : { near, far: left + right - near, fraction, direction, isJunction: false };
  }

  /** Goes on along a guide that is near the direction, or else across a triangle, or else along any edge that is near. */
  private leaveVertex(point: Point, points: Point[]): boolean {
    let from = 0;
    let best: Point | undefined;
    let bestScore = FOLLOW_COSINE;
    for (let i = 0, end = this.listFan(point.near, point.direction); i < end; i += 2) {
      const corner = this.fan[i];
      const direction = this.fan[i + 1];
      const right = cornerAfter(corner, 1);
      const left = cornerAfter(corner, 2);
      const before = best;
      for (let way = 0; way < 2; way++) {
        const cosine = this.cosine(corner, way ? left : right, direction);
        const score = cosine + (direction & 1 ? 0 : this.faces.guides[way ? right : left]);
        if (!(cosine > FOLLOW_COSINE && score > bestScore)) continue;
        bestScore = score;
        best = atCorner(way ? left : right, direction);
      }
      const crossing =
        bestScore < CROSSING_SCORE && this.cross(right, left, this.along(corner, direction + 2), direction);
      if (crossing) {
        bestScore = CROSSING_SCORE;
        best = crossing;
      }
      if (best !== before) from = corner;
    }
    if (best) points.push(atCorner(from, best.direction), best);
    return best !== undefined;
  }

  /** Goes on into the triangle across the point's side, and to another of its sides. */
  private leaveSide({ near, far, fraction, direction: before }: Point, points: Point[]): boolean {
    const isForward = far === cornerAfter(near, 1);
    const side = cornerAfter(isForward ? far : near, 1);
    const apex = this.faces.across[side];
    if (apex < 0) return false;
    const direction = (before + 2 * this.grain.turns[side]) & 7;
    const left = cornerAfter(apex, 1);
    const right = cornerAfter(apex, 2);
    const from = {
      near: isForward ? right : left,
      far: isForward ? left : right,
      fraction,
      direction,
      isJunction: false,
    };
    const offset =
      (1 - fraction) * this.along(from.near, direction + 2) + fraction * this.along(from.far, direction + 2);
    // Where the grain leads back out of the triangle, the thread runs along the side to its end.
    const to =
      this.cross(right, apex, offset, direction) ??
      this.cross(apex, left, offset, direction) ??
      atCorner(this.cosine(left, right, direction) > 0 ? right : left, direction);
    points.push(from, to);
    return true;
  }

  /** Notes that a thread passes a point. If it meets a parallel one there, it moves the point onto that, and returns true. */
  private pass(point: Point): boolean {
    const { covered, crossings, lastCrossings } = this;
    const { near, far, fraction, direction } = point;
    const nearLane = this.laneOf(near, direction);
    const farLane = this.laneOf(far, direction);
    covered[nearLane] = Math.max(covered[nearLane], 1 - fraction);
    covered[farLane] = Math.max(covered[farLane], fraction);
    if (near === far) {
      const other = (this.vertexPoints[nearLane] ??= point);
      return other !== point && (other.isJunction = true);
    }
    const isForward = far === cornerAfter(near, 1);
    const side = cornerAfter(isForward ? far : near, 1);
    // An edge's crossings are kept on the later of its two sides.
    const keeper = Math.max(side, this.faces.across[side]);
    const axis = ((direction >> 1) + (keeper === side ? 0 : this.grain.turns[side])) & 1;
    const place = 2 * axis + (isForward === (keeper === side) ? fraction : 1 - fraction);
    for (let i = lastCrossings[keeper]; i > 0; i = crossings[i - 1].earlier) {
      const { point: other, place: otherPlace } = crossings[i - 1];
      if (Math.abs(otherPlace - place) >= MERGE_FRACTION) continue;
      if (this.faces.cells[other.near] !== this.faces.cells[near]) [point.near, point.far] = [far, near];
      point.fraction = other.fraction;
      return (other.isJunction = true);
    }
    lastCrossings[keeper] = crossings.push({ point, place, earlier: lastCrossings[keeper] });
    return false;
  }

  /** Appends to `points`. It ends, since a side has room for only so many threads, and a vertex for one on each axis. */
  private trace(start: Point, points: Point[]): Point[] {
    for (let point = start; ;) {
      if (!(point.near === point.far ? this.leaveVertex(point, points) : this.leaveSide(point, points)))
        return points;
      point = points[points.length - 1];
      if (this.pass(point)) return points;
    }
  }
}
