/** Parts a rope, by giving a segment its own copy of the particle that it shares with the next. */
import { cross, dot, minus, plus, times, tripleAt } from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { copyParticle } from '../../bodies/elements.js';
import { storeSpringState } from '../../bodies/solver-state.js';
import { endCell } from '../../bodies/winding.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { roomForCopies } from './crack.js';

function worldPosition({ elements, tables }: State, { topology, slot }: BodyState, particle: number): Triple {
  const local = tripleAt(elements.Particle.position, 4 * (topology.firstParticle + particle));
  return plus(local, tripleAt(tables.Transform.position, 3 * slot));
}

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
  const { triangles: segments, springs } = body.topology;
  const particle = segments.view()[end];
  if (!goesOn(body, end) || roomForCopies(state) === 0) return false;
  storeSpringState(state, body);
  const copy = copyParticle(state, body, particle);
  // The segment after the particle gets the copy.
  segments.view()[end + (end % 2)] = copy;
  const { ends } = state.elements.Spring;
  for (const spring of springs.view()) if (ends[2 * spring] === particle) ends[2 * spring] = copy;
  if (!state.events.tears.has(body)) state.events.tears.set(body, worldPosition(state, body, particle));
  return true;
}

/** Parts a rope at the nearer end of a segment, or at the other end if the nearer one is pinned. */
function partNear(state: State, body: BodyState, near: number): boolean {
  const { triangles: segments, firstParticle } = body.topology;
  const first = state.elements.Particle.pinned[firstParticle + segments.view()[near]] ? near ^ 1 : near;
  return partAt(state, body, first) || partAt(state, body, first ^ 1);
}

/**
 * Tears it at the most stretched segment, if that is past the tear ratio. A piece that is getting shorter has torn
 * already, and its far end has yet to feel that.
 */
export function tearRope(state: State, body: BodyState): void {
  const { position, velocity, rest } = state.elements.Particle;
  const { triangles, firstParticle } = body.topology;
  const segments = triangles.view();
  let worst = state.tables.Body.tearRatio[body.slot];
  let most = worst;
  let found = -1;
  let candidate = -1;
  let rate = 0;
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
    if (squared > most * most * atRest) [candidate, most] = [i, Math.sqrt(squared / atRest)];
    if (segments[i + 2] === segments[i + 1]) continue;
    if (candidate >= 0 && (rate >= 0 || !body.record.topology.torn)) [found, worst] = [candidate, most];
    candidate = -1;
    most = worst;
    rate = 0;
  }
  if (found >= 0) partNear(state, body, found);
}

/** Parts it wherever a segment passes through the triangle, whose normal is given. Returns whether it parted. */
export function cutRope(state: State, body: BodyState, corners: Triple[], normal: Triple): boolean {
  let parted = false;
  const segments = body.topology.triangles.view().slice();
  for (let i = 0; i < segments.length; i += 2) {
    const [from, to] = [i, i + 1].map((end) => worldPosition(state, body, segments[end]));
    const [above, below] = [from, to].map((point) => dot(minus(point, corners[0]), normal));
    if (above < 0 === below < 0) continue;
    const fraction = above / (above - below);
    const point = plus(from, times(minus(to, from), fraction));
    const inside = corners.every(
      (corner, k) => dot(cross(minus(corners[(k + 1) % 3], corner), minus(point, corner)), normal) >= 0,
    );
    // A blade that is still on the end that it has just cut must not shave off more.
    if (!inside || isCutEnd(state, body, i) || isCutEnd(state, body, i + 1)) continue;
    parted = partNear(state, body, fraction < 0.5 ? i : i + 1) || parted;
  }
  return parted;
}
