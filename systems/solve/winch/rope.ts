/** Winds the ends of ropes. A tick sets the end segments' rest lengths, and the kernels spread the change over its substeps. */
import { Stale } from '../../../components/schema.js';
import { has, Has } from '../../../components/tags.js';
import { Reel, SIDES } from '../../../components/winch.js';
import type { Side, Winding } from '../../../components/winch.js';
import { MIN_ROPE_LENGTH } from '../../../kernels/tolerances/prepare.js';
import { restLengthOf as springLengthOf } from '../../bodies/elements.js';
import { uniformScaleOf } from '../../bodies/columns.js';
import { storeSpringState } from '../../bodies/solver-state.js';
import { invalidate, wake } from '../../bodies/stale.js';
import { distanceAt, endCell, meshPoint, restAt, restLengthOf } from '../../bodies/winding.js';
import { scaledLength, windingOf } from '../../bodies/winding.js';
import { refresh } from '../../prepare/cook.js';
import { planWaiting } from '../../prepare/kinematics/waiting.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { isIdle, remainderOf, travelOf, windJump, windSteadily } from './reel.js';
import { goesOn, outward, splice } from './splice.js';

/** A smaller change of length is rounding, in m. */
const ROUNDING = 1e-9;

/** How much an end can still reel in before it meets a pin, a cut or the other end, in m. */
function reelable(state: State, body: BodyState, side: Side): number {
  const { topology } = body;
  const first = endCell(topology, side);
  let cell = first;
  while (goesOn(state, body, side, cell)) cell -= outward(side);
  const length = distanceAt(topology, first, side) - distanceAt(topology, cell, (1 - side) as Side);
  return Math.max(0, outward(side) * length - MIN_ROPE_LENGTH);
}

/** What a rope's winches have still to pay out, in m. */
export function lengthToCome({ topology }: BodyState): number {
  let length = 0;
  for (const side of SIDES)
    if (topology.winding && endCell(topology, side) >= 0) length += remainderOf(topology.winding[side].reel);
  return length;
}

/** The mass of a rope with winches once they have finished, in kg. Winding does not change it. */
export function woundMassOf({ tables }: State, { topology, slot }: BodyState): number {
  let length = 0;
  for (let cell = 0; cell < topology.sources.length; cell++) {
    const [from, to] = SIDES.map((side) => {
      const toCome = endCell(topology, side) === cell ? remainderOf(topology.winding![side].reel) : 0;
      return distanceAt(topology, cell, side) + outward(side) * toCome;
    });
    length += scaledLength(topology, from, to, topology.sources.at(cell) | 0);
  }
  return Math.fround(tables.Material.density[slot]) * Math.max(0, length);
}

/** Has an end wind until the rope has this length before its `restScale`, or as near to that as the end can get. The rope must have that end. */
export function askForLength(state: State, body: BodyState, length: number, side: Side): void {
  const { topology } = body;
  const winding = windingOf(topology);
  const change = Math.max(
    length - restLengthOf(topology) - lengthToCome(body),
    -reelable(state, body, side) - remainderOf(winding[side].reel),
  );
  if (Math.abs(change) < ROUNDING) return;
  (topology.winding = winding)[side].reel[Reel.asked] += change;
  wake(state, body);
}

/** Takes a tick's step of one end's reel, and returns where that end will be. `taken` is what the other end reels in, in m. */
function stepEnd(state: State, body: BodyState, side: Side, ticksLeft: number, taken: number): number {
  const { reel, distance } = (body.topology.winding as Winding)[side];
  if (endCell(body.topology, side) < 0) reel.fill(0);
  if (isIdle(reel)) return distance;
  windSteadily(state, reel, ticksLeft);
  windJump(state, reel, Infinity);
  if (travelOf(reel) < 0) {
    const room = Math.max(0, reelable(state, body, side) - taken);
    if (travelOf(reel) < -room) reel.fill(0)[Reel.jumpStep] = -room;
  }
  return distance + outward(side) * travelOf(reel);
}

function moveEnds(state: State, body: BodyState, targets: number[], isSpliced: boolean): void {
  const { topology, record } = body;
  const winding = topology.winding as Winding;
  const { Particle, Spring } = state.elements;
  const sides = SIDES.filter((side) => endCell(topology, side) >= 0);
  for (const side of sides) {
    const particle = topology.triangles.at(2 * endCell(topology, side) + side);
    const rest = restAt(topology.mesh, winding[side].segment, (winding[side].distance = targets[side]));
    Particle.rest.set(rest, 4 * (topology.firstParticle + particle));
    // It has the density and the stiffness of the rope that is at the winch now.
    Particle.source[topology.firstParticle + particle] = meshPoint(
      topology.mesh,
      winding[side].segment + side,
    );
  }
  const scale = uniformScaleOf(state, body);
  const springs = isSpliced
    ? topology.springs.view()
    : sides.map((side) => topology.springs.at(endCell(topology, side)));
  for (const spring of springs) {
    Spring.restLength[spring] = springLengthOf(
      state,
      body,
      Spring.ends[2 * spring],
      Spring.ends[2 * spring + 1],
    );
    Spring.weight[spring] = scale / Spring.restLength[spring];
  }
  record.winch.firstTravel = scale * travelOf(winding[0].reel);
  record.winch.lastTravel = scale * travelOf(winding[1].reel);
}

/** A rope that is not simulated cannot pull, so its winches wait with it. What they have missed is then a jump. */
function isHeldUp(state: State, body: BodyState): boolean {
  if (!has(body, Has.Enabled) || state.scheduling.settling?.has(body) === false) return true;
  return planWaiting(state).groups.some(({ members }) => members.has(body));
}

export function windRope(state: State, body: BodyState, ticksLeft: number): void {
  const winding = body.topology.winding as Winding;
  if (isIdle(winding[0].reel) && isIdle(winding[1].reel)) return;
  if (isHeldUp(state, body)) {
    for (const { reel } of winding) {
      const remainder = remainderOf(reel);
      reel.fill(0)[Reel.jump] = remainder;
    }
    return;
  }
  refresh(state, body);
  storeSpringState(state, body);
  const first = stepEnd(state, body, 0, ticksLeft, 0);
  const targets = [first, stepEnd(state, body, 1, ticksLeft, Math.max(0, first - winding[0].distance))];
  moveEnds(state, body, targets, splice(state, body, targets));
  invalidate(state, body, Stale.masses);
  refresh(state, body);
}
