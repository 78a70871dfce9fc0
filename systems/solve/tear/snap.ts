/**
 * Slides the particles along a cut in cloth onto it, so that its edge is no staircase (node snapping: Nienhuys and van
 * der Stappen 2001). They move through the material: their places at rest change with their positions.
 */
import { CutMark } from '../../../components/enums.js';
import {
  areaVector,
  AXES,
  barycentric,
  dot,
  minus,
  norm,
  plus,
  times,
  tripleAt,
  unit,
} from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { Stale } from '../../../components/schema.js';
import { edgeKey, edgeOf } from '../../../components/stroke.js';
import type { Incision } from '../../../components/stroke.js';
import {
  ON_CUT_FRACTION,
  SNAP_KEPT_AREA,
  SNAP_LENGTH_COST,
  SNAP_MAX_AREA_CHANGE,
  SNAP_MAX_STRAY,
  SNAP_MAX_TOTAL_AREA_CHANGE,
  SNAP_MIN_AREA,
} from '../../../kernels/tolerances/solve.js';
import { blend, vectorsOf, wordsAt } from '../../bodies/columns.js';
import { measureSpring } from '../../bodies/elements.js';
import { pinParticles } from '../../bodies/pins.js';
import { storeSpringState } from '../../bodies/solver-state.js';
import { invalidate } from '../../bodies/stale.js';
import { refresh } from '../../prepare/cook.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';

/** A cut, and where it will go if the blade keeps straight on. */
export interface CutPath {
  /** The cells that the blade has gone through. */
  readonly passed: ReadonlySet<number>;
  readonly incision: Incision;
  readonly crossings: ReadonlyMap<number, number>;
  readonly marks: ReadonlyMap<number, number>;
}

interface Move {
  /** The new place at rest. */
  readonly place: Triple;
  readonly cost: number;
  /** In m². */
  readonly areaGain: number;
}

/** The triangles round a particle. */
function starOf(
  state: State,
  { record: { surface }, topology }: BodyState,
  particle: number,
): { cell: number; corners: Triple }[] {
  const [first, end] = wordsAt(state, surface.fanStarts + 4 * particle, 2);
  return Array.from(wordsAt(state, surface.fans + 4 * first, end - first), (cell) => ({
    cell,
    corners: tripleAt(topology.triangles.view(), 3 * cell),
  }));
}

/** Whether a cell's corner has slid since the stroke met the body. */
function hasSlid(state: State, body: BodyState, { rest, cells }: Incision, corner: number): boolean {
  const now = tripleAt(vectorsOf(state, body, 'rest'), 4 * body.topology.triangles.view()[corner]);
  return now.some((x, k) => x !== rest[4 * cells[corner] + k]);
}

/** The move towards a place at rest, as far as the triangles round the particle allow. */
function planMove(
  state: State,
  body: BodyState,
  cut: CutPath,
  particle: number,
  target: Triple,
): Move | undefined {
  const { mesh, firstParticle } = body.topology;
  const { source } = state.elements.Particle;
  const rest = vectorsOf(state, body, 'rest');
  const from = tripleAt(rest, 4 * particle);
  const areaWith = (corners: number[], place: Triple): Triple =>
    areaVector(corners.map((corner) => (corner === particle ? place : tripleAt(rest, 4 * corner))));
  const star = starOf(state, body, particle);
  const areaAt = (place: Triple): number =>
    star.reduce((sum, { corners }) => sum + norm(areaWith(corners, place)) / 2, 0);
  const before = areaAt(from);
  const cells = norm(minus(target, from)) / Math.sqrt((2 * before) / star.length);
  let reach = 1;
  for (const { cell, corners } of star) {
    const made = areaVector(corners.map((corner) => tripleAt(mesh.rest, 4 * source[firstParticle + corner])));
    const [now, then] = [from, target].map((place) => dot(areaWith(corners, place), unit(made)));
    // The cut may pass through all three corners. Of two on the cell's own side, the first leaves the second its half.
    const mark = cut.marks.get(cell) ?? CutMark.beyond;
    const waiting = AXES.filter(
      (k) => !((mark >> k) & 1) && !hasSlid(state, body, cut.incision, 3 * cell + k),
    );
    const fraction = waiting.length === 2 && waiting.some((k) => corners[k] === particle) ? 0.5 : 1;
    const limit = (area: number): number => (fraction * (now - area * norm(made))) / (now - then);
    if (then < now)
      reach = Math.min(
        reach,
        limit(SNAP_MIN_AREA),
        Math.max(limit(SNAP_KEPT_AREA), 1 - SNAP_MAX_STRAY / cells),
      );
  }
  const place = plus(from, times(minus(target, from), reach));
  const areaGain = areaAt(place) - before;
  if (!(reach > ON_CUT_FRACTION && Math.abs(areaGain) <= SNAP_MAX_AREA_CHANGE * before)) return undefined;
  return { place, cost: 1 - reach + SNAP_LENGTH_COST * cells, areaGain };
}

/** The particles to slide, nearest first, each with the least fraction of an edge from it to the cut. */
function particlesAlong(
  state: State,
  body: BodyState,
  { crossings, marks, passed }: CutPath,
): [number, number][] {
  const corners = body.topology.triangles.view();
  const distances = new Map<number, number>();
  const due = new Set<number>();
  for (const [key, fraction] of crossings) {
    const [cell, ...ends] = edgeOf(key);
    ends.forEach((k, i) => {
      const particle = corners[3 * cell + k];
      if (!((marks.get(cell)! >> k) & 1)) return;
      distances.set(particle, Math.min(i ? 1 - fraction : fraction, distances.get(particle) ?? 1));
      if (passed.has(cell)) due.add(particle);
    });
  }
  // A nearer neighbour goes first, even if the blade has yet to reach it.
  for (const particle of [...due])
    for (const other of starOf(state, body, particle).flatMap((triangle) => triangle.corners))
      if ((distances.get(other) ?? 1) < distances.get(particle)!) due.add(other);
  return [...distances].filter(([particle]) => due.has(particle)).sort((a, b) => a[1] - b[1]);
}

/** Where a particle's edges meet the cut, at rest. None if it has slid already. */
function targetsOf(
  state: State,
  body: BodyState,
  cut: CutPath,
  particle: number,
  onCut: ReadonlySet<number>,
): Triple[] {
  const { incision, crossings } = cut;
  const { firstParticle, attachedPins } = body.topology;
  const pinned = state.elements.Particle.pinned.subarray(firstParticle);
  const targets: Triple[] = [];
  for (const { cell, corners } of starOf(state, body, particle)) {
    const own = corners.indexOf(particle);
    if (hasSlid(state, body, incision, 3 * cell + own)) return [];
    corners.forEach((other, k) => {
      // A pin slides only along a row of pins.
      if (
        pinned[particle] &&
        !(pinned[other] && attachedPins.get(other)?.anchor === attachedPins.get(particle)?.anchor)
      )
        return;
      const [i, j] = [Math.min(own, k), Math.max(own, k)];
      const fraction = crossings.get(edgeKey(cell, i, j));
      const ends = [incision.cells[3 * cell + i], incision.cells[3 * cell + j]];
      if (fraction !== undefined) targets.push(blend(incision.rest, ends, [1 - fraction, fraction]));
      else if (onCut.has(other)) targets.push(tripleAt(vectorsOf(state, body, 'rest'), 4 * other));
    });
  }
  return targets;
}

/** Gives a particle a new place at rest, and the motion of the material there. */
function slide(state: State, body: BodyState, particle: number, place: Triple): void {
  const rest = vectorsOf(state, body, 'rest');
  const [corners, weights] = starOf(state, body, particle)
    .map(({ corners: triangle }) => [
      triangle,
      barycentric(
        triangle.map((corner) => tripleAt(rest, 4 * corner)),
        place,
      ),
    ])
    .reduce((best, next) => (Math.min(...best[1]) > Math.min(...next[1]) ? best : next));
  const start = state.heap.f32.subarray(body.record.particles.start >>> 2);
  for (const vectors of [vectorsOf(state, body, 'position'), vectorsOf(state, body, 'velocity'), start])
    vectors.set(blend(vectors, corners, weights), 4 * particle);
  rest.set(place, 4 * particle);
  const pin = body.topology.attachedPins.get(particle);
  if (pin) pinParticles(state, body, [particle], pin.anchor);
}

function measureSpringsAt(state: State, body: BodyState, moved: Uint8Array): void {
  const { ends } = state.elements.Spring;
  const springs = body.topology.springs.view();
  for (let i = 0; i < springs.length; i++)
    if (moved[ends[2 * springs[i]]] | moved[ends[2 * springs[i] + 1]]) measureSpring(state, body, springs[i]);
}

/** The body's record must be current. */
export function snapToCut(state: State, body: BodyState, cut: CutPath): void {
  const moved = new Uint8Array(body.topology.particleCount);
  const onCut = new Set<number>();
  let areaGain = 0;
  for (const [particle, distance] of particlesAlong(state, body, cut)) {
    const [move] = (distance > ON_CUT_FRACTION ? targetsOf(state, body, cut, particle, onCut) : [])
      .flatMap((target) => planMove(state, body, cut, particle, target) ?? [])
      .sort((a, b) => a.cost - b.cost);
    onCut.add(particle);
    if (!move) continue;
    slide(state, body, particle, move.place);
    moved[particle] = 1;
    areaGain += move.areaGain;
  }
  if (!moved.includes(1)) return;
  storeSpringState(state, body);
  measureSpringsAt(state, body, moved);
  let gain = areaGain / body.record.surface.restArea;
  // Where density differs by vertex, even a slide that keeps the area changes the mass.
  if (body.topology.placement.scales.length > 0) {
    const before = body.record.particles.totalMass;
    invalidate(state, body, Stale.surface);
    refresh(state, body);
    gain = body.record.particles.totalMass / before - 1 || 0;
  }
  const { areaChange } = state.tables.Body;
  const change = (1 + areaChange[body.slot]) * (1 + gain) - 1;
  areaChange[body.slot] = Math.max(-SNAP_MAX_TOTAL_AREA_CHANGE, Math.min(change, SNAP_MAX_TOTAL_AREA_CHANGE));
  invalidate(state, body, Stale.surface);
}
