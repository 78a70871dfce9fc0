/**
 * Slides the particles along a cut onto it, so that an edge in cloth or a face in a solid is no staircase (node snapping: Nienhuys and van
 * der Stappen 2001). They move through the material: their places at rest change with their positions.
 */
import { CutMark } from '../../../components/enums.js';
import {
  areaVector,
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
import { has, Has } from '../../../components/tags.js';
import {
  ON_CUT_FRACTION,
  SNAP_KEPT_AREA,
  SNAP_LENGTH_COST,
  SNAP_MAX_AREA_CHANGE,
  SNAP_MAX_STRAY,
  SNAP_MAX_TOTAL_AREA_CHANGE,
  SNAP_MAX_VOLUME_CHANGE,
  SNAP_MIN_AREA,
  SNAP_VOLUME_COST,
} from '../../../kernels/tolerances/solve.js';
import { blend, uniformScaleOf, vectorsOf, wordsAt } from '../../bodies/columns.js';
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
  /** In a solid: see `chainCorners`. */
  chains?: Int32Array[];
}

interface Move {
  /** The new place at rest. */
  readonly place: Triple;
  readonly cost: number;
  /** In the unit of `sizeOf`. */
  readonly areaGain: number;
}

/** Twice a triangle's area, along its normal, or six times a tetrahedron's volume, along x. */
function sizeOf(places: readonly Triple[]): Triple {
  const area = areaVector(places);
  return places.length === 3 ? area : [dot(area, minus(places[3], places[0])), 0, 0];
}

function cornersOf(state: State, { record, topology }: BodyState): Uint32Array {
  return wordsAt(state, record.topology.cells, topology.mesh.cellStride * topology.sources.length);
}

/** Each particle's first corner among the cells, and each corner's next of the same particle, or −1. */
function chainCorners(corners: Uint32Array, particleCount: number): Int32Array[] {
  const [firsts, nexts] = [new Int32Array(particleCount).fill(-1), new Int32Array(corners.length)];
  for (let corner = corners.length - 1; corner >= 0; corner--) {
    nexts[corner] = firsts[corners[corner]];
    firsts[corners[corner]] = corner;
  }
  return [firsts, nexts];
}

/** The cells round a particle. */
function starOf(
  state: State,
  body: BodyState,
  cut: CutPath,
  particle: number,
): { cell: number; corners: number[] }[] {
  const { u32 } = state.heap;
  const { surface, topology } = body.record;
  const stride = body.topology.mesh.cellStride;
  const cells: number[] = [];
  if (stride === 3) {
    const at = (surface.fanStarts >>> 2) + particle;
    for (let i = u32[at]; i < u32[at + 1]; i++) cells.push(u32[(surface.fans >>> 2) + i]);
  } else {
    const [firsts, nexts] = (cut.chains ??= chainCorners(
      cornersOf(state, body),
      body.topology.particleCount,
    ));
    for (let corner = firsts[particle]; corner >= 0; corner = nexts[corner]) cells.push(corner >> 2);
  }
  return cells.map((cell) => {
    const at = (topology.cells >>> 2) + stride * cell;
    const corners = [u32[at], u32[at + 1], u32[at + 2]];
    if (stride === 4) corners.push(u32[at + 3]);
    return { cell, corners };
  });
}

const restOf = ({ elements }: State, { topology }: BodyState, particle: number): Triple =>
  tripleAt(elements.Particle.rest, 4 * (topology.firstParticle + particle));

/** Whether a cell's corner has slid since the stroke met the body. */
function hasSlid(state: State, body: BodyState, { rest, cells }: Incision, corner: number): boolean {
  const particle = state.heap.u32[(body.record.topology.cells >>> 2) + corner];
  return !isSameAt(restOf(state, body, particle), 0, rest, 4 * cells[corner]);
}

/** The cheapest of the moves towards some places at rest, each as far as the cells round the particle allow. */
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
  const isSolid = has(body, Has.SoftBody);
  const star = starOf(state, body, cut, particle).map(({ cell, corners }) => {
    const made = sizeOf(corners.map((corner) => tripleAt(mesh.rest, 4 * source[firstParticle + corner])));
    const places = corners.map((corner) => restOf(state, body, corner));
    const own = corners.indexOf(particle);
    // The cut may pass through all its corners. Of two on the cell's own side, the first leaves the second its half.
    const mark = cut.marks.get(cell) ?? CutMark.beyond;
    const waiting = corners.filter(
      (_, k) => !((mark >> k) & 1) && !hasSlid(state, body, cut.incision, corners.length * cell + k),
    );
    const fraction = waiting.length === 2 && waiting.includes(particle) && !isSolid ? 0.5 : 1;
    const normal = unit(made);
    return { places, own, fraction, normal, size: norm(made), now: dot(sizeOf(places), normal) };
  });
  const areaWith = ({ places, own }: (typeof star)[0], place: Triple): Triple => {
    places[own] = place;
    return sizeOf(places);
  };
  const areaAt = (place: Triple): number => star.reduce((sum, cell) => sum + norm(areaWith(cell, place)), 0);
  const before = areaAt(from);
  const edge = isSolid ? body.record.contact.spacing : Math.sqrt(before / star.length);
  let best: Move | undefined;
  for (const target of targets) {
    const cells = norm(minus(target, from)) / edge;
    let reach = 1;
    for (const triangle of star) {
      const { fraction, normal, size, now } = triangle;
      const lost = now - dot(areaWith(triangle, target), normal);
      if (!(lost > 0)) continue;
      const least = (fraction * (now - SNAP_MIN_AREA * size)) / lost;
      const kept = (fraction * (now - SNAP_KEPT_AREA * size)) / lost;
      // A sliver in a solid joins a larger cell, and does no harm.
      reach = Math.min(reach, least, isSolid ? 1 : Math.max(kept, 1 - SNAP_MAX_STRAY / cells));
    }
    let cost = 1 - reach + SNAP_LENGTH_COST * cells;
    if (!(reach > ON_CUT_FRACTION) || (best && best.cost <= cost)) continue;
    const place = plus(from, times(minus(target, from), reach));
    const areaGain = areaAt(place) - before;
    if (Math.abs(areaGain) > (isSolid ? SNAP_MAX_VOLUME_CHANGE : SNAP_MAX_AREA_CHANGE) * before) continue;
    if (isSolid) cost += (SNAP_VOLUME_COST * Math.abs(areaGain)) / before;
    if (!best || cost < best.cost) best = { place, cost, areaGain };
  }
  return best;
}

/** The particles to slide, nearest first, each with the least fraction of an edge from it to the cut. */
function particlesAlong(state: State, body: BodyState, cut: CutPath): [number, number][] {
  const { crossings, marks, passed } = cut;
  const corners = cornersOf(state, body);
  const distances = new Map<number, number>();
  const due = new Set<number>();
  crossings.forEach((fraction, key) => {
    const cell = cellOf(key);
    for (let end = 0; end < 2; end++) {
      if (!((marks.get(cell)! >> cornerOf(key, end)) & 1)) continue;
      const particle = corners[body.topology.mesh.cellStride * cell + cornerOf(key, end)];
      distances.set(particle, Math.min(end ? 1 - fraction : fraction, distances.get(particle) ?? 1));
      if (passed.has(cell)) due.add(particle);
    }
  });
  // A nearer neighbour goes first, even if the blade has yet to reach it.
  for (const particle of [...due])
    for (const cell of starOf(state, body, cut, particle))
      for (const other of cell.corners)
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
  const targets = new Map<number, Triple>();
  for (const { cell, corners } of starOf(state, body, cut, particle)) {
    const own = corners.indexOf(particle);
    const first = corners.length * cell;
    if (hasSlid(state, body, incision, first + own)) return [];
    corners.forEach((other, k) => {
      // A pin slides only along a row of pins.
      if (
        pinned[particle] &&
        !(pinned[other] && attachedPins.get(other)?.anchor === attachedPins.get(particle)?.anchor)
      )
        return;
      const [i, j] = [Math.min(own, k), Math.max(own, k)];
      const fraction = crossings.get(edgeKey(cell, i, j));
      const ends = [incision.cells[first + i], incision.cells[first + j]];
      if (fraction !== undefined) targets.set(other, blend(incision.rest, ends, [1 - fraction, fraction]));
      else if (onCut.has(other)) targets.set(~other, restOf(state, body, other));
    });
  }
  return [...targets.values()];
}

/** Gives a particle a new place at rest, and the motion of the material there. */
function slide(state: State, body: BodyState, cut: CutPath, particle: number, place: Triple): void {
  const rest = vectorsOf(state, body, 'rest');
  const [corners, weights] = starOf(state, body, cut, particle)
    .map(({ corners: cell }) => {
      const places = cell.map((corner) => tripleAt(rest, 4 * corner));
      const size = sizeOf(places);
      const weightOf = (own: Triple): number =>
        dot(sizeOf(places.map((other) => (other === own ? place : other))), size) / dot(size, size);
      return [cell, places.map(weightOf)];
    })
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
    slide(state, body, cut, particle, move.place);
    moved[particle] = 1;
    areaGain += move.areaGain;
  }
  if (!moved.includes(1)) return;
  storeSpringState(state, body);
  measureSpringsAt(state, body, moved);
  const { surface, solid } = body.record;
  const scale = uniformScaleOf(state, body);
  let gain = has(body, Has.SoftBody)
    ? areaGain / (6 * surface.restVolume)
    : (areaGain * scale * scale) / (2 * surface.restArea);
  solid.hasHistory = false;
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
