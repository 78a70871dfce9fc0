/**
 * Takes a stroke through one body. What has been cut falls away, and would fall into the blade again. So the stroke is
 * traced in the shape that the body had when the blade met it, which moves on rigidly with the body, or with its pins.
 */
import { CutMark } from '../../../components/enums.js';
import { rotated } from '../../../components/math/quaternion.js';
import { fitRigidly } from '../../../components/math/rigid-fit.js';
import {
  dot,
  isSameAt,
  minus,
  norm,
  normAt,
  plus,
  times,
  tripleAt,
} from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { cellOf } from '../../../components/stroke.js';
import type { Incision, Pose, Stroke } from '../../../components/stroke.js';
import { BLADE_FOLLOW_THROUGH, MAX_CUT_INTERVAL } from '../../../kernels/tolerances/solve.js';
import { originOf, vectorsOf, wordsAt } from '../../bodies/columns.js';
import type { BodyState } from '../../runtime/records.js';
import { timeOf } from '../../runtime/state.js';
import type { State } from '../../runtime/state.js';
import { hasArea, sectionBy } from './blade.js';
import type { Section } from './blade.js';
import { cutCells } from './crack.js';
import { findCrumbs } from './crumbs.js';
import { markCells, pinsOnOneSide } from './marks.js';
import { snapToCut } from './snap.js';

/** One triangle of a stroke, in the world. */
export interface Cut {
  /** If it continues the stroke, the first two are the edge that it shares with the last cut. */
  readonly corners: readonly Triple[];
  /** The unit vector in its plane that leads away from that edge; zero for a stroke's first cut. */
  readonly heading: Triple;
}

/** The blade is shifted by this, in cells and in no direction that a mesh has, so that it meets no particle exactly. */
const NUDGE: Triple = [2.3e-4, 3.1e-4, 1.7e-4];

export const timeSince = (state: State, stroke: Stroke): number =>
  Math.min(timeOf(state) - stroke.time, MAX_CUT_INTERVAL);

const edgeLength = (vectors: Float32Array, cells: Uint32Array, first: number): number =>
  norm(minus(tripleAt(vectors, 4 * cells[first]), tripleAt(vectors, 4 * cells[first + 1])));

function inFrame({ topology: { mesh } }: BodyState, pose: Pose, points: readonly Triple[]): Triple[] {
  const nudge = times(NUDGE, edgeLength(mesh.rest, mesh.cells, 0));
  return points.map((point) => plus(rotated(minus(point, pose.position), pose.rotation, -1), nudge));
}

function poseOf(state: State, body: BodyState, { positions, rest, carriers }: Incision): Pose {
  const restNow = vectorsOf(state, body, 'rest');
  // One that has slid onto the cut is other material now.
  const unmoved = carriers.filter((p) => isSameAt(rest, 4 * p, restNow, 4 * p));
  const weights = new Uint8Array(positions.length / 4);
  for (const p of unmoved.length > 0 ? unmoved : carriers) weights[p] = 1;
  const { position, rotation } = fitRigidly(positions, vectorsOf(state, body, 'position'), weights);
  return { position: plus(position, originOf(state, body)), rotation };
}

/** The pins of a particle's piece, or all of the piece if it has none. */
function carriersOf(state: State, { record, topology }: BodyState, particle: number): Uint32Array {
  const pieces = wordsAt(state, record.topology.piece, topology.particleCount);
  const pinned = state.elements.Particle.pinned.subarray(topology.firstParticle);
  const piece: number[] = [];
  for (let p = 0; p < pieces.length; p++) if (pieces[p] === pieces[particle]) piece.push(p);
  const pins = piece.filter((p) => pinned[p]);
  return new Uint32Array(pins.length > 0 ? pins : piece);
}

/** Starts an incision, if the blade meets the body as it is now. */
function begin(
  state: State,
  body: BodyState,
  stroke: Stroke,
  { corners, heading }: Cut,
): Incision | undefined {
  const stride = body.topology.mesh.cellStride;
  const positions = vectorsOf(state, body, 'position');
  const cells = wordsAt(state, body.record.topology.cells, stride * body.topology.sources.length);
  const pose: Pose = { position: originOf(state, body), rotation: [0, 0, 0, 1] };
  const [cell] = sectionBy(inFrame(body, pose, corners), { positions, cells }, stride).met;
  if (cell === undefined) return undefined;
  // The body may have come to meet the blade since the last cut, so the stroke starts from farther back.
  const time = timeOf(state);
  const corner = cells[stride * cell];
  const travel = normAt(vectorsOf(state, body, 'velocity'), 4 * corner) * timeSince(state, stroke);
  pose.position = plus(
    pose.position,
    times(heading, 2 * travel + edgeLength(positions, cells, stride * cell)),
  );
  return {
    positions: positions.slice(),
    rest: vectorsOf(state, body, 'rest').slice(),
    cells: cells.slice(),
    carriers: carriersOf(state, body, corner),
    pose,
    crossings: new Map(),
    time,
    heading,
  };
}

/** Adds a cut to the incision's crossings. Returns its section, or nothing if it misses. */
function trace(
  state: State,
  body: BodyState,
  incision: Incision,
  { corners, heading }: Cut,
): Section | undefined {
  const [lastA, lastB] = inFrame(body, incision.pose, corners);
  incision.pose = poseOf(state, body, incision);
  const [a, b, c] = inFrame(body, incision.pose, corners);
  // The shared edge has moved in the body's frame since the last cut. Two more triangles close that gap.
  const gap =
    norm(heading) > 0
      ? [
          [lastA, lastB, b],
          [lastA, b, a],
        ].filter(hasArea)
      : [];
  const sections = [[a, b, c], ...gap].map((blade) =>
    sectionBy(blade, incision, body.topology.mesh.cellStride),
  );
  for (const { severed } of sections) {
    // An edge that is crossed twice has both ends on one side again.
    for (const [key, fraction] of severed)
      if (!incision.crossings.delete(key)) incision.crossings.set(key, fraction);
  }
  return sections.find(({ met }) => met.size > 0);
}

/** A stroke's first cut may be the whole stroke, so the first cut goes right through each cell that it meets. */
function sever(state: State, body: BodyState, incision: Incision, section: Section, isFirst: boolean): void {
  const { topology, record } = body;
  const { firstParticle, particleCount, mesh } = topology;
  const pins = pinsOnOneSide(
    state.elements.Particle.pinned.subarray(firstParticle, firstParticle + particleCount),
    [...section.crossings.map((crossing) => crossing[0]), ...incision.crossings.keys()],
    incision.cells,
    mesh.cellStride,
  );
  const marksOf = (crossings: Map<number, number>): Map<number, number> =>
    markCells(crossings, incision.cells, mesh.cellStride, pins);
  const marks = marksOf(isFirst ? new Map(section.crossings) : incision.crossings);
  const passed = new Set<number>();
  for (const [cell, mark] of marks) {
    if (isFirst) marks.set(cell, mark | (section.met.has(cell) ? CutMark.nick : CutMark.unfinished));
    if (!(marks.get(cell)! & CutMark.unfinished)) passed.add(cell);
  }
  const crossings = new Map(section.crossings.filter((ahead) => isFirst || !passed.has(cellOf(ahead[0]))));
  incision.crossings.forEach((fraction, key) => crossings.set(key, fraction));
  const foreseen = marksOf(crossings);
  for (const cell of mesh.cellStride === 4 ? findCrumbs(foreseen, incision.cells, particleCount) : []) {
    foreseen.set(cell, foreseen.get(cell)! ^ CutMark.beyond);
    if (passed.has(cell)) marks.set(cell, marks.get(cell)! ^ CutMark.beyond);
  }
  // A skin has a place for each of the mesh's vertices, and none between them. Force springs were accepted as
  // stable for the cells that they were made with.
  if (!topology.skinAnchor && !record.params.forceSprings)
    snapToCut(state, body, { incision, passed, crossings, marks: foreseen });
  cutCells(state, body, marks);
}

/** The body's record must be current. */
export function incise(state: State, body: BodyState, stroke: Stroke, cut: Cut): void {
  const time = timeOf(state);
  let incision = stroke.incisions.get(body);
  let section = incision && trace(state, body, incision, cut);
  if (!section) {
    if (incision && time - incision.time < BLADE_FOLLOW_THROUGH && dot(cut.heading, incision.heading) >= 0)
      return;
    stroke.incisions.delete(body);
    incision = begin(state, body, stroke, cut);
    section = incision && trace(state, body, incision, cut);
  }
  if (!incision || !section) return;
  stroke.incisions.set(body, Object.assign(incision, { time, heading: cut.heading }));
  sever(state, body, incision, section, norm(cut.heading) === 0);
}
