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
  isSameAt,
  minus,
  norm,
  plus,
  times,
  tripleAt,
  unit,
} from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { Stale } from '../../../components/schema.js';
import { cellOf, cornerOf, edgeKey } from '../../../components/stroke.js';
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
import { blend, vectorsOf } from '../../bodies/columns.js';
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
  { heap: { u32 } }: State,
  { record: { surface } }: BodyState,
  particle: number,
): { cell: number; corners: Triple }[] {
  const star = [];
  const at = (surface.fanStarts >>> 2) + particle;
  for (let i = u32[at]; i < u32[at + 1]; i++) {
    const cell = u32[(surface.fans >>> 2) + i];
    star.push({ cell, corners: tripleAt(u32, (surface.triangles >>> 2) + 3 * cell) });
  }
  return star;
}

const restOf = ({ elements }: State, { topology }: BodyState, particle: number): Triple =>
  tripleAt(elements.Particle.rest, 4 * (topology.firstParticle + particle));

/** Whether a cell's corner has slid since the stroke met the body. */
function hasSlid(state: State, body: BodyState, { rest, cells }: Incision, corner: number): boolean {
  return !isSameAt(restOf(state, body, body.topology.triangles.at(corner)), 0, rest, 4 * cells[corner]);
}

/** The cheapest of the moves towards some places at rest, each as far as the triangles round the particle allow. */
function planMove(
  state: State,
  body: BodyState,
  cut: CutPath,
  particle: number,
  targets: Triple[],
): Move | undefined {
  if (targets.length === 0) return undefined;
  const { mesh, firstParticle } = body.topology;
  const { source } = state.elements.Particle;
  const from = restOf(state, body, particle);
  const star = starOf(state, body, particle).map(({ cell, corners }) => {
    const made = areaVector(corners.map((corner) => tripleAt(mesh.rest, 4 * source[firstParticle + corner])));
    const places = corners.map((corner) => restOf(state, body, corner));
    const own = corners.indexOf(particle);
    // The cut may pass through all three corners. Of two on the cell's own side, the first leaves the second its half.
    const mark = cut.marks.get(cell) ?? CutMark.beyond;
    const waiting = AXES.filter(
      (k) => !((mark >> k) & 1) && !hasSlid(state, body, cut.incision, 3 * cell + k),
    );
    const fraction = waiting.length === 2 && waiting.includes(own) ? 0.5 : 1;
    const normal = unit(made);
    return { places, own, fraction, normal, size: norm(made), now: dot(areaVector(places), normal) };
  });
  const areaWith = ({ places, own }: (typeof star)[0], place: Triple): Triple => {
    places[own] = place;
    return areaVector(places);
  };
  const areaAt = (place: Triple): number =>
    star.reduce((sum, triangle) => sum + norm(areaWith(triangle, place)) / 2, 0);
  const before = areaAt(from);
  let best: Move | undefined;
  for (const target of targets) {
    const cells = norm(minus(target, from)) / Math.sqrt((2 * before) / star.length);
    let reach = 1;
    for (const triangle of star) {
      const { fraction, normal, size, now } = triangle;
      const lost = now - dot(areaWith(triangle, target), normal);
      if (!(lost > 0)) continue;
      const least = (fraction * (now - SNAP_MIN_AREA * size)) / lost;
      const kept = (fraction * (now - SNAP_KEPT_AREA * size)) / lost;
      reach = Math.min(reach, least, Math.max(kept, 1 - SNAP_MAX_STRAY / cells));
    }
    const cost = 1 - reach + SNAP_LENGTH_COST * cells;
    if (!(reach > ON_CUT_FRACTION) || (best && best.cost <= cost)) continue;
    const place = plus(from, times(minus(target, from), reach));
    const areaGain = areaAt(place) - before;
    if (Math.abs(areaGain) <= SNAP_MAX_AREA_CHANGE * before) best = { place, cost, areaGain };
  }
  return best;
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
  crossings.forEach((fraction, key) => {
    const cell = cellOf(key);
    for (let end = 0; end < 2; end++) {
      if (!((marks.get(cell)! >> cornerOf(key, end)) & 1)) continue;
      const particle = corners[3 * cell + cornerOf(key, end)];
      distances.set(particle, Math.min(end ? 1 - fraction : fraction, distances.get(particle) ?? 1));
      if (passed.has(cell)) due.add(particle);
    }
  });
  // A nearer neighbour goes first, even if the blade has yet to reach it.
  for (const particle of [...due])
    for (const triangle of starOf(state, body, particle))
      for (const other of triangle.corners)
        if ((distances.get(other) ?? 1) < distances.get(particle)!) due.add(other);
  return [...distances].filter((entry) => due.has(entry[0])).sort((a, b) => a[1] - b[1]);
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
      else if (onCut.has(other)) targets.push(restOf(state, body, other));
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
    const targets = distance > ON_CUT_FRACTION ? targetsOf(state, body, cut, particle, onCut) : [];
    const move = planMove(state, body, cut, particle, targets);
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
