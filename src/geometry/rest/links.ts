/** Cuts traced threads into links between nodes, and gives each link its width. */
import type { Faces } from './grain.js';
import { squaredDistance, triangleArea } from './measures.js';
import { atCorner, type Point, type Tracer } from './trace.js';
import { cornerAfter } from './triangles.js';

/** The least length of a link, in cells: along the grain, where a shorter one would turn over in a substep, and on the bias. */
const MIN_LINK_CELLS = [0.3, 1.8];
/** An edge under this fraction of the cells round it, or of its triangle's length, is a sliver's. */
const SLIVER_EDGE_FRACTION = 0.15;
/** A thread may stay beside one vertex for this many points, two a triangle. If it is there later, it has come back. */
const LEAST_LOOP_POINTS = 16;

export interface Thread {
  points: Point[];
  /** The points that are nodes, by index. */
  nodes: number[];
  /** Of each node's link to the next, in m. */
  widths: number[];
}

/** Whether a thread has a junction where it leaves one triangle, at an odd index, and enters the next. */
const isJunction = (points: Point[], i: number): boolean => points[i].isJunction || points[i + 1].isJunction;

/** A set of vertices that is emptied in no time. */
export class VertexSet {
  private readonly stamps: Uint32Array;
  private stamp = 1;

  constructor(
    private readonly cells: Uint32Array,
    count: number,
  ) {
    this.stamps = new Uint32Array(count);
  }

  clear(): void {
    this.stamp++;
  }

  add({ near, far }: Point): void {
    this.stamps[this.cells[near]] = this.stamps[this.cells[far]] = this.stamp;
  }

  has(corner: number): boolean {
    return this.stamps[this.cells[corner]] === this.stamp;
  }

  touches({ near, far }: Point): boolean {
    return this.has(near) || this.has(far);
  }
}

export class Linker {
  /** Each vertex's third of its triangles, in m². */
  private readonly areas: Float64Array;
  private readonly used: VertexSet;

  constructor(
    private readonly faces: Faces,
    private readonly rest: Float32Array,
  ) {
    const { cells } = faces;
    this.areas = new Float64Array(rest.length / 4);
    this.used = new VertexSet(cells, this.areas.length);
    for (let c = 0; c < cells.length; c += 3) {
      const third = triangleArea(rest, cells[c], cells[c + 1], cells[c + 2]) / 3;
      for (let k = 0; k < 3; k++) this.areas[cells[c + k]] += third;
    }
  }

  /** The threads along the grain, or with `bias` 1, those at 45° to it. */
  link(tracer: Tracer, bias: number): Thread[] {
    const threads = tracer
      .traceAll(bias)
      .flatMap((points) => this.openLoops(points))
      .map((points) => ({ points, nodes: this.chooseNodes(points, MIN_LINK_CELLS[bias]), widths: [] }))
      .filter(({ nodes }) => nodes.length > 1);
    this.measureWidths(tracer, threads);
    return threads;
  }

  /** A link along each edge of a sliver. The threads may pull its two ends apart by many times its length. */
  stitchSlivers(): Thread[] {
    const { areas, rest } = this;
    const { cells, across } = this.faces;
    const stitches: Thread[] = [];
    for (let side = 0; side < cells.length; side++) {
      if (across[side] > side) continue;
      const from = cornerAfter(side, 1);
      const to = cornerAfter(side, 2);
      const area = areas[cells[from]] + areas[cells[to]];
      const size = Math.max(area, squaredDistance(rest, cells[side], cells[to]));
      if (squaredDistance(rest, cells[from], cells[to]) < SLIVER_EDGE_FRACTION * SLIVER_EDGE_FRACTION * size)
        stitches.push({
          points: [atCorner(from, 0), atCorner(to, 0)],
          nodes: [0, 1],
          widths: [Math.sqrt(area)],
        });
    }
    return stitches;
  }

  private distance(from: Point, to: Point): number {
    const { rest } = this;
    const { cells } = this.faces;
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      const gap =
        (1 - to.fraction) * rest[4 * cells[to.near] + k] +
        to.fraction * rest[4 * cells[to.far] + k] -
        (1 - from.fraction) * rest[4 * cells[from.near] + k] -
        from.fraction * rest[4 * cells[from.far] + k];
      squared += gap * gap;
    }
    return Math.sqrt(squared);
  }

  /** Cuts a thread that comes back to a vertex that it has left, as a hoop does, into halves until none does. */
  private openLoops(points: Point[]): Point[][] {
    const { used } = this;
    const last = points.length - 1;
    used.clear();
    used.add(points[0]);
    let isLoop = last > LEAST_LOOP_POINTS / 2 && used.touches(points[last]);
    for (let i = LEAST_LOOP_POINTS + 1; i <= last && !isLoop; i += 2) {
      used.add(points[i - LEAST_LOOP_POINTS]);
      isLoop = used.touches(points[i]);
    }
    if (!isLoop) return [points];
    const half = 2 * (points.length >> 2);
    return [...this.openLoops(points.slice(0, half)), ...this.openLoops(points.slice(half))];
  }

  /**
   * A thread's nodes: its ends, then its junctions, then the vertices that it goes through, then the rest in order. No vertex is in two of them,
   * which keeps the thread's system tridiagonal.
   */
  private chooseNodes(points: Point[], leastCells: number): number[] {
    const { used } = this;
    const last = points.length - 1;
    used.clear();
    used.add(points[0]);
    if (used.touches(points[last])) return [];
    used.add(points[last]);
    const isFree = new Uint8Array(last);
    for (let rank = 0; rank < 3; rank++) {
      for (let i = 1; i < last; i += 2) {
        if (
          (isJunction(points, i) ? 0 : points[i].fraction === 0 ? 1 : 2) !== rank ||
          used.touches(points[i])
        )
          continue;
        used.add(points[i]);
        isFree[i] = 1;
      }
    }
    const nodes = [0];
    for (let i = 1; i < last; i += 2) {
      if (!isFree[i]) continue;
      const least = leastCells * Math.sqrt(this.areas[this.faces.cells[points[i].near]]);
      const before = this.distance(points[nodes[nodes.length - 1]], points[i]);
      if (isJunction(points, i) || Math.min(before, this.distance(points[i], points[last])) > least)
        nodes.push(i);
    }
    nodes.push(last);
    return nodes;
  }

  /**
   * Gives each link the width of cloth that it stands for. On each axis, a vertex's area is divided among the threads that
   * pass it, by their lengths there. From one junction to the next the width is constant, as the tension is.
   */
  private measureWidths(tracer: Tracer, threads: Thread[]): void {
    const { areas } = this;
    const lengths = new Float64Array(2 * areas.length);
    const halves = threads.map(({ points }) => {
      const half = new Float64Array(points.length);
      for (let i = 0; i < points.length; i++) {
        const { near, far, fraction, direction } = points[i];
        half[i] = i & 1 ? half[i - 1] : this.distance(points[i], points[i + 1]) / 2;
        lengths[tracer.laneOf(near, direction)] += (1 - fraction) * half[i];
        lengths[tracer.laneOf(far, direction)] += fraction * half[i];
      }
      return half;
    });
    const widthAt = (lane: number): number => lengths[lane] && areas[lane >> 1] / lengths[lane];
    let woven = 0;
    threads.forEach(({ points, nodes, widths }, t) => {
      // The thread's area and its length, up to each point.
      const area = new Float64Array(points.length);
      const run = new Float64Array(points.length);
      for (let i = 0; i < points.length; i++) {
        const { near, far, fraction, direction } = points[i];
        const width =
          (1 - fraction) * widthAt(tracer.laneOf(near, direction)) +
          fraction * widthAt(tracer.laneOf(far, direction));
        area[i | 1] += (i & 1 || i === 0 ? 0 : area[i - 1]) + width * halves[t][i];
        run[i | 1] += (i & 1 || i === 0 ? 0 : run[i - 1]) + halves[t][i];
      }
      for (let i = 1, from = 0; i < nodes.length; i++) {
        const to = nodes[i];
        if (i + 1 < nodes.length && !isJunction(points, to)) continue;
        while (widths.length < i) widths.push((area[to] - area[from]) / (run[to] - run[from]) || 0);
        from = to;
      }
      woven += area[points.length - 1];
    });
    // Vertices that no thread passes have an area too.
    const scale = (2 * areas.reduce((sum, area) => sum + area)) / woven;
    for (const { widths } of threads) for (let i = 0; i < widths.length; i++) widths[i] *= scale;
  }
}
