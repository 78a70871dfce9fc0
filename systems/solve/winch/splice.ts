/** Adds and removes the particles at the ends of a rope, as its winches pass knots. See `bodies/winding.ts`. */
import { Family } from '../../../components/enums.js';
import { dot, minus, norm, plus, times, tripleAt } from '../../../components/math/vector.js';
import { Particle } from '../../../components/particle.js';
import { Stale } from '../../../components/schema.js';
import { SIDES } from '../../../components/winch.js';
import type { Side, Winding } from '../../../components/winch.js';
import { MAX_END_SEGMENT, MIN_END_SEGMENT } from '../../../kernels/tolerances/prepare.js';
import { MIN_SLID_LINK } from '../../../kernels/tolerances/solve.js';
import { uniformScaleOf, vectorsOf } from '../../bodies/columns.js';
import { copyParticle, writeSpring } from '../../bodies/elements.js';
import { invalidate } from '../../bodies/stale.js';
import { endCell, knotAt, meshPoint, restAt, segmentAt, segmentLength } from '../../bodies/winding.js';
import { BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { roomForCopies } from '../tear/crack.js';

interface Segment {
  number: number;
  readonly ends: number[];
  readonly spring: number;
}

const COLUMNS = Object.keys(Particle).filter((name) => name !== 'body') as (keyof typeof Particle)[];

/** The direction along the line in which an end pays out. */
export const outward = (side: Side): number => 2 * side - 1;

function isPinned({ elements }: State, { topology }: BodyState, particle: number): boolean {
  return (
    elements.Particle.pinned[topology.firstParticle + particle] === 1 || topology.attachedPins.has(particle)
  );
}

/**
 * How far out an end is from the inner knot of a segment, as a multiple of that segment's whole length. Past 1, the length
 * is that of the next segment outwards.
 */
function fillOf({ topology: { mesh } }: BodyState, side: Side, segment: number, distance: number): number {
  const beyond = outward(side) * (distance - knotAt(mesh, segment + side));
  return 1 + beyond / segmentLength(mesh, beyond > 0 ? segment + outward(side) : segment);
}

/** Whether an end segment is too short when its end is at `distance`: by its knots, or since its rope has slid out of it. */
function isSpent(
  state: State,
  body: BodyState,
  side: Side,
  segment: number,
  inner: number,
  distance: number,
): boolean {
  const { mesh, firstParticle } = body.topology;
  const fill = fillOf(body, side, segment, distance);
  const lost =
    (outward(side) * state.elements.Particle.slid[firstParticle + inner]) / uniformScaleOf(state, body);
  return fill < MIN_END_SEGMENT || fill - lost / segmentLength(mesh, segment) < MIN_SLID_LINK * fill;
}

/** Splits the end segment at its outer knot. The new particle moves along the rope as the inner one does. */
function split(state: State, body: BodyState, side: Side, segment: Segment, inner: number): Segment {
  const { topology } = body;
  const { mesh } = topology;
  const knot = knotAt(mesh, segment.number + side);
  const fraction = (knot - inner) / (topology.winding![side].distance - inner);
  const [from, to] = [segment.ends[1 - side], segment.ends[side]];
  const added = copyParticle(state, body, from);
  const spring = state.elements.springs.reserve(1);
  const { Particle, Spring } = state.elements;
  const entity = topology.firstParticle + added;
  const at = (particle: number): number => 4 * (topology.firstParticle + particle);
  const span = minus(tripleAt(Particle.position, at(to)), tripleAt(Particle.position, at(from)));
  const turning = minus(tripleAt(Particle.velocity, at(to)), tripleAt(Particle.velocity, at(from)));
  const across = minus(turning, times(span, dot(turning, span) / (dot(span, span) || 1)));
  Particle.position.set(plus(tripleAt(Particle.position, at(from)), times(span, fraction)), 4 * entity);
  Particle.velocity.set(plus(tripleAt(Particle.velocity, at(from)), times(across, fraction)), 4 * entity);
  Particle.rest.set(restAt(mesh, segment.number, knot), 4 * entity);
  Particle.force.fill(0, 4 * entity, 4 * entity + 4);
  Particle.source[entity] = meshPoint(mesh, segment.number + side);
  Particle.addedMass[entity] = Particle.pinned[entity] = 0;
  // The two parts share the rope that has slid into the segment or out of it, as they share its span.
  Particle.slid[entity] += fraction * (Particle.slid[topology.firstParticle + to] - Particle.slid[entity]);
  topology.attachedPins.delete(added);
  writeSpring(state, body, spring, added, to, Family.structural, 0);
  state.elements.springs.add(spring, body.id);
  Spring.tension[spring] = Spring.tension[segment.spring];
  Spring.extension[spring] = (1 - fraction) * Spring.extension[segment.spring];
  Spring.extension[segment.spring] *= fraction;
  segment.ends[side] = added;
  return { number: segment.number + outward(side), ends: side ? [added, to] : [to, added], spring };
}

/**
 * Call it before the end segment joins the next. Where the rope slides round an edge next to the winch, the particle between
 * those two lies on that edge, and without it the rope would cut the corner. So the next particle takes its place.
 */
function keepCorner(state: State, body: BodyState, side: Side, [third, next, last]: Segment[]): void {
  const { Particle, Spring } = state.elements;
  const first = body.topology.firstParticle;
  const [end, corner, inner] = [last.ends[side], next.ends[side], next.ends[1 - side]];
  if (Particle.slid[first + corner] === 0 || third.ends[side] !== inner || isPinned(state, body, inner))
    return;
  const position = vectorsOf(state, body, 'position');
  const apart = (a: number, b: number): number =>
    norm(minus(tripleAt(position, 4 * a), tripleAt(position, 4 * b)));
  const detour = (a: number, via: number, b: number): number => apart(a, via) + apart(via, b) - apart(a, b);
  if (!(detour(end, corner, inner) > detour(corner, inner, third.ends[1 - side]))) return;
  const start = state.heap.f32.subarray(body.record.particles.start >>> 2);
  for (const vectors of [position, start, vectorsOf(state, body, 'velocity')])
    vectors.copyWithin(4 * inner, 4 * corner, 4 * corner + 4);
  Particle.addedMass[first + inner] = Particle.addedMass[first + corner];
  Particle.slid[first + inner] =
    Particle.slid[first + corner] + outward(side) * Spring.restLength[next.spring];
  Spring.extension[third.spring] += Spring.extension[next.spring];
  Spring.extension[next.spring] = 0;
}

/** `segments` ends with the one at this end. `targets` is where the ends will be after the tick. */
function spliceEnd(state: State, body: BodyState, side: Side, segments: Segment[], targets: number[]): void {
  const { mesh } = body.topology;
  const winding = body.topology.winding as Winding;
  const [end, other] = [winding[side], winding[1 - side]];
  let last = segments[segments.length - 1];
  while (isSpent(state, body, side, last.number, last.ends[1 - side], targets[side])) {
    const next = segments[segments.length - 2];
    const particle = last.ends[1 - side];
    if (next?.ends[side] !== particle || isPinned(state, body, particle)) break;
    if (segments.length > 2) keepCorner(state, body, side, segments.slice(-3));
    next.ends[side] = last.ends[side];
    state.elements.Spring.extension[next.spring] += state.elements.Spring.extension[last.spring];
    state.elements.springs.release(last.spring);
    segments.pop();
    last = next;
  }
  let inner = knotAt(mesh, last.number + 1 - side);
  if (other.segment === last.number) {
    // One segment has both ends, and may have left its knots. It takes the number that leaves the other end enough.
    inner = other.distance;
    const innermost = (side ? Math.max : Math.min)(inner, targets[1 - side]);
    const number = segmentAt(mesh, innermost, last.number);
    const isShort = fillOf(body, (1 - side) as Side, number, innermost) < MIN_END_SEGMENT;
    other.segment = last.number = isShort ? number + outward(side) : number;
  }
  const reach = (side ? Math.min : Math.max)(end.distance, targets[side]);
  for (let room = roomForCopies(state); room > 0; room--) {
    if (!(fillOf(body, side, last.number, reach) > MAX_END_SEGMENT)) break;
    const knot = knotAt(mesh, last.number + side);
    segments.push((last = split(state, body, side, last, inner)));
    inner = knot;
  }
  end.segment = last.number;
}

/** Numbers the particles in order along the rope, and drops those that are in no segment. */
function renumber(state: State, body: BodyState, segments: readonly Segment[]): void {
  const { elements, heap, kernels } = state;
  const { topology, record } = body;
  const { firstParticle: first, particleCount: count } = topology;
  const order = [...new Set(segments.flatMap(({ ends }) => ends))];
  const numbers = new Uint32Array(count).fill(-1);
  order.forEach((old, particle) => (numbers[old] = particle));
  const reorder = (column: Float32Array | Uint32Array | Uint8Array, at: number, width: number): void => {
    const copy = column.slice(at, at + width * count);
    for (let i = 0; i < width * order.length; i++)
      column[at + i] = copy[width * order[Math.floor(i / width)] + (i % width)];
  };
  for (const name of COLUMNS)
    reorder(elements.Particle[name], Particle[name].width * first, Particle[name].width);
  reorder(heap.f32, record.particles.start >>> 2, 4);
  if (record.solverMass.offsetCount > 0) {
    record.particles.count = count;
    kernels.reserveOffsets(record.address);
    reorder(heap.f32, record.solverMass.offsets >>> 2, 4);
    record.solverMass.offsetCount = order.length;
  }
  const give = elements.exposed?.note(first, count);
  elements.particles.vacate(first + order.length, count - order.length);
  topology.particleCount = order.length;
  elements.particles.add(first, body.id, order.length);
  if (give) order.forEach((old, particle) => give(old, first + particle));

  const pins = [...topology.attachedPins];
  topology.attachedPins.clear();
  for (const [particle, pin] of pins)
    if (numbers[particle] < order.length) topology.attachedPins.set(numbers[particle], pin);
  for (const { ends, spring } of segments)
    elements.Spring.ends.set([numbers[ends[0]], numbers[ends[1]]], 2 * spring);
  topology.triangles.assign(segments.flatMap(({ ends }) => [numbers[ends[0]], numbers[ends[1]]]));
  topology.sources.assign(segments.map(({ number }) => number));
  topology.springs.assign(segments.map(({ spring }) => spring));

  const list = heap.allocate(numbers.byteLength);
  heap.u32.set(numbers, list >>> 2);
  for (const owner of state.entities.query(BODIES))
    kernels.renumberContacts(owner.record.address, body.serial, list, count);
  heap.free(list);
}

/** Whether the segment at an end is too long for the whole of a tick, or too short after it and able to join the next. */
function needsSplice(state: State, body: BodyState, side: Side, target: number): boolean {
  const { topology } = body;
  const cell = endCell(topology, side);
  if (cell < 0) return false;
  const { segment, distance } = topology.winding![side];
  const fill = fillOf(body, side, segment, target);
  if (topology.winding![1 - side].segment === segment) return target !== distance;
  const inner = topology.triangles.at(2 * cell + 1 - side);
  if (isSpent(state, body, side, segment, inner, target) && goesOn(state, body, side, cell)) return true;
  return Math.min(fill, fillOf(body, side, segment, distance)) > MAX_END_SEGMENT;
}

/** Whether a winch can take in the particle at the inner end of a segment: it is no pin, and the rope goes on there. */
export function goesOn(state: State, body: BodyState, side: Side, cell: number): boolean {
  const { triangles } = body.topology;
  const inner = 2 * cell + 1 - side;
  const next = inner - outward(side);
  return (
    next >= 0 &&
    next < triangles.length &&
    triangles.at(next) === triangles.at(inner) &&
    !isPinned(state, body, triangles.at(inner))
  );
}

/** Readies a rope's ends for a tick that takes them to these distances along the line. Returns whether its segments have changed. */
export function splice(state: State, body: BodyState, targets: number[]): boolean {
  if (!needsSplice(state, body, 0, targets[0]) && !needsSplice(state, body, 1, targets[1])) return false;
  const { topology } = body;
  const { triangles, sources, springs, particleCount } = topology;
  const segments = Array.from(sources.view(), (source, cell) => ({
    number: source | 0,
    ends: [triangles.at(2 * cell), triangles.at(2 * cell + 1)],
    spring: springs.at(cell),
  }));
  const present = SIDES.map((side) => endCell(topology, side) >= 0);
  for (const side of SIDES) {
    segments.reverse();
    if (present[side]) spliceEnd(state, body, side, segments, targets);
  }
  if (segments.length === sources.length && topology.particleCount === particleCount) {
    if (segments.length > 1 || segments[0].number === (sources.at(0) | 0)) return false;
  }
  renumber(state, body, segments);
  invalidate(state, body, Stale.surface);
  return true;
}
