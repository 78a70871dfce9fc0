/**
 * Takes a stroke through one body. What has been cut falls away, and would fall into the blade again. So the stroke is
 * traced in the shape that the body had when the blade met it, which moves on rigidly with the body, or with its pins.
 */
import { multiplyRotations, rotated } from '../../../components/math/quaternion.js';
import { fitRigidly } from '../../../components/math/rigid-fit.js';
import {
  areaVector,
  cross,
  dot,
  isSameAt,
  minus,
  norm,
  normAt,
  plus,
  times,
  tripleAt,
  unit,
} from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import type { Incision, Pose, Stroke } from '../../../components/stroke.js';
import { has, Has } from '../../../components/tags.js';
import {
  BLADE_FOLLOW_THROUGH,
  BLADE_GUIDE_FRACTION,
  MAX_CUT_INTERVAL,
} from '../../../kernels/tolerances/tearing.js';
import { originOf, vectorsOf, wordsAt } from '../../bodies/columns.js';
import type { BodyState } from '../../runtime/records.js';
import { timeOf } from '../../runtime/state.js';
import type { State } from '../../runtime/state.js';
import { crossingsOf, hasArea, withCut } from './blade.js';
import { sever } from './sever.js';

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

/**
 * A slit in a solid guides the blade. So of the change from the `last` pose, only what lies in the blade's plane counts,
 * unless the solid has moved right off. Its wobble would otherwise make the cut zigzag, and leave crumbs.
 */
function guided(body: BodyState, last: Pose, now: Pose, corners: readonly Triple[]): Pose {
  if (!has(body, Has.SoftBody)) return now;
  const normal = unit(areaVector(corners));
  const turned = rotated(rotated(normal, last.rotation, -1), now.rotation);
  const offset = dot(minus(last.position, now.position), normal);
  const cosine = dot(turned, normal);
  const size = Math.sqrt(body.record.surface.restArea);
  if (Math.abs(offset) > BLADE_GUIDE_FRACTION * size || !(cosine > 0)) return now;
  // The shortest rotation from `turned` to `normal`.
  const length = Math.sqrt(2 + 2 * cosine);
  return {
    position: plus(now.position, times(normal, offset)),
    rotation: multiplyRotations([...times(cross(turned, normal), 1 / length), length / 2], now.rotation),
  };
}

/** The pins of a particle's piece, or all of the piece if it has none. */
function carriersOf(state: State, { record, topology }: BodyState, particle: number): Uint32Array {
  const pieces = wordsAt(state, record.topology.piece, topology.particleCount);
  const { firstParticle, particleCount } = topology;
  const pinned = state.elements.Particle.pinned.subarray(firstParticle, firstParticle + particleCount);
  const piece = pieces[particle];
  const carriers: number[] = [];
  // This runs too seldom to be compiled, so a native search passes over the free particles.
  for (let p = -1; (p = pinned.indexOf(1, p + 1)) >= 0;) if (pieces[p] === piece) carriers.push(p);
  if (carriers.length === 0)
    for (let p = 0; p < particleCount; p++) if (pieces[p] === piece) carriers.push(p);
  return new Uint32Array(carriers);
}

/** Starts an incision, if the blade meets the body as it is now. */
function begin(
  state: State,
  body: BodyState,
  stroke: Stroke,
  { corners, heading }: Cut,
): Incision | undefined {
  const pose: Pose = { position: originOf(state, body), rotation: [0, 0, 0, 1] };
  const cell = withCut(state, body, undefined, [inFrame(body, pose, corners)], (cut) => cut.firstMet);
  if (cell < 0) return undefined;
  const stride = body.topology.mesh.cellStride;
  const positions = vectorsOf(state, body, 'position');
  const cells = wordsAt(state, body.record.topology.cells, stride * body.topology.sources.length);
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
    edges: new Uint32Array(),
    shares: new Float64Array(),
    time,
    heading,
  };
}

/** Adds a cut to the incision, and parts the body along it. Returns false if it misses. */
function trace(state: State, body: BodyState, incision: Incision, { corners, heading }: Cut): boolean {
  const [lastA, lastB] = inFrame(body, incision.pose, corners);
  incision.pose = guided(body, incision.pose, poseOf(state, body, incision), corners);
  const [a, b, c] = inFrame(body, incision.pose, corners);
  // The shared edge has moved in the body's frame since the last cut. Two more triangles close that gap.
  const gap =
    norm(heading) > 0
      ? [
          [lastA, lastB, b],
          [lastA, b, a],
        ].filter(hasArea)
      : [];
  return withCut(state, body, incision, [[a, b, c], ...gap], (cut) => {
    Object.assign(incision, crossingsOf(state, cut));
    if (cut.firstMet < 0) return false;
    Object.assign(incision, { time: timeOf(state), heading });
    sever(state, body, cut, norm(heading) === 0);
    return true;
  });
}

/** The body's record must be current. */
export function incise(state: State, body: BodyState, stroke: Stroke, cut: Cut): void {
  const last = stroke.incisions.get(body);
  if (last && trace(state, body, last, cut)) return;
  if (last && timeOf(state) - last.time < BLADE_FOLLOW_THROUGH && dot(cut.heading, last.heading) >= 0) return;
  stroke.incisions.delete(body);
  const incision = begin(state, body, stroke, cut);
  if (incision && trace(state, body, incision, cut)) stroke.incisions.set(body, incision);
}
