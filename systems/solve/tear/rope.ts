/** Chooses where a rope parts. The kernels split it there, as they do cloth and solids. */
import { minus } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { cellOf } from '../../../components/stroke.js';
import { CrackRecord } from '../../../kernels/generated/records.js';
import { originOf, uniformScaleOf } from '../../bodies/columns.js';
import { endCell } from '../../bodies/winding.js';
import { refresh } from '../../prepare/cook.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { crossingsOf, withCut } from './blade.js';
import { crackBody } from './crack.js';

/** `end` is one end of a segment, as an index into the rope's cells. */
function goesOn({ topology }: BodyState, end: number): boolean {
  const segments = topology.triangles.view();
  return segments[end % 2 ? end + 1 : end - 1] === segments[end];
}

function isCutEnd({ elements }: State, body: BodyState, end: number): boolean {
  const { triangles, firstParticle, mesh, winding } = body.topology;
  if (winding) return !goesOn(body, end) && endCell(body.topology, end % 2 ? 1 : 0) !== end >> 1;
  const source = elements.Particle.source[firstParticle + triangles.view()[end]];
  return !goesOn(body, end) && source > 0 && source < mesh.sources.length;
}

/** Parts the rope at one end of a segment. Returns false where the rope ends there. */
function partAt(state: State, body: BodyState, end: number): boolean {
  const { particleCount } = body.topology;
  if (!goesOn(body, end)) return false;
  refresh(state, body);
  crackBody(state, body, (crack) => {
    state.heap.u8[new CrackRecord(state.heap, crack).marks + (end >> 1)] = 1 << (end & 1);
    state.kernels.cutBody(crack);
  });
  return body.topology.particleCount > particleCount;
}

/** Parts a rope at the nearer end of a segment, or at the other end if the nearer one is pinned. */
function partNear(state: State, body: BodyState, near: number): void {
  const { triangles: segments, firstParticle } = body.topology;
  const first = state.elements.Particle.pinned[firstParticle + segments.view()[near]] ? near ^ 1 : near;
  if (!partAt(state, body, first)) partAt(state, body, first ^ 1);
}

/**
 * Tears it at the most stretched segment, if that is past the tear ratio. The piece must be as much too long as a whole,
 * since a fold that is being crushed has segments that are long and short by turns. A piece of a torn rope must not be getting
 * shorter either: it is then recoiling.
 */
export function tearRope(state: State, body: BodyState): void {
  const { position, velocity, rest, slid } = state.elements.Particle;
  const { triangles, firstParticle } = body.topology;
  const segments = triangles.view();
  const scale = uniformScaleOf(state, body);
  let worst = state.tables.Body.tearRatio[body.slot];
  let most = worst;
  let found = -1;
  let candidate = -1;
  let [rate, strains] = [0, 0];
  for (let i = 0; i < segments.length; i += 2) {
    let squared = 0;
    let atRest = 0;
    let closing = 0;
    for (let k = 0; k < 3; k++) {
      const a = 4 * (firstParticle + segments[i]) + k;
      const b = 4 * (firstParticle + segments[i + 1]) + k;
      squared += (position[a] - position[b]) * (position[a] - position[b]);
      atRest += (rest[a] - rest[b]) * (rest[a] - rest[b]);
      closing += (position[a] - position[b]) * (velocity[a] - velocity[b]);
    }
    rate += closing / (Math.sqrt(squared) || 1);
    const gained = slid[firstParticle + segments[i + 1]] - slid[firstParticle + segments[i]];
    // A link that has given its length to the next keeps its extension, so that is measured against its own length.
    const stretch = (Math.sqrt(squared) - gained) / (scale * Math.sqrt(atRest));
    strains += stretch - 1;
    if (stretch > most) [candidate, most] = [i, stretch];
    if (segments[i + 2] === segments[i + 1]) continue;
    if (candidate >= 0 && strains >= worst - 1 && (rate >= 0 || !body.record.topology.torn))
      [found, worst] = [candidate, most];
    candidate = -1;
    most = worst;
    rate = strains = 0;
  }
  if (found >= 0) partNear(state, body, found);
}

/** Parts it wherever a segment passes through a triangle of the world. */
export function cutRope(state: State, body: BodyState, corners: Triple[]): void {
  const blade = corners.map((corner) => minus(corner, originOf(state, body)));
  const { edges, shares } = withCut(state, body, undefined, [blade], (cut) => crossingsOf(state, cut));
  edges.forEach((key, i) => {
    const first = 2 * cellOf(key);
    // A blade that is still on the end that it has just cut must not shave off more.
    if (!isCutEnd(state, body, first) && !isCutEnd(state, body, first + 1))
      partNear(state, body, shares[i] < 0.5 ? first : first + 1);
  });
}
