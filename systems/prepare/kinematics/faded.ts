/**
 * A body whose `blend` is 0 is faded out: it is not simulated, but lies on its skin, or is carried by its pins' anchor.
 * A disabled body stays where it is. Both must come back with no jolt.
 */
import { turnBetween } from '../../../components/math/quaternion.js';
import { minus, norm, plus, tripleAt } from '../../../components/math/vector.js';
import { hasMass } from '../../../components/tags.js';
import { originOf, vectorsOf } from '../../bodies/columns.js';
import { moveRigidly, saveStartPositions, setOrigin } from '../../bodies/origin.js';
import { checkBody } from '../../finalize/faults.js';
import { moveWithFrame } from '../../integrate/inertia.js';
import { FADED_BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import type { State } from '../../runtime/state.js';
import { refresh } from '../cook.js';
import { hasMoved } from './anchors.js';
import { allPinsAttached, followTeleports, pinTarget, teleportPins } from './attached-pins.js';
import { carry, carryJoined, fitHanging, JOINT_SLOP, reshapeWithJoined } from './carry.js';
import { isLoose } from './groups.js';
import { pointCount, snapToSkin, writePoses } from './skin.js';
import { carrierOf, catchUpWithHolders, setVelocities } from './waiting-motion.js';

/** To every other system, a faded body is asleep. A change to it or its skin wakes it, until the next tick. */
export function moveFadedBodies(state: State): void {
  const { Anchor, Body, Transform } = state.tables;
  for (const body of state.entities.query(FADED_BODIES)) {
    const anchor = carrierOf(state, body);
    if (Body.asleep[body.slot] && !(anchor && hasMoved(state, anchor))) continue;
    refresh(state, body);
    const { position, rotation } = Transform;
    const at = 3 * (anchor?.slot ?? 0);
    if (anchor && body.topology.skinAnchor) {
      setOrigin(state, body, position[at], position[at + 1], position[at + 2]);
      writePoses(state, body, anchor);
      state.kernels.placeOnSkin(body.record.address, pointCount(body));
    } else if (anchor) {
      const turn = [0, 0, 0, 1];
      turnBetween(turn, Anchor.previousRotation, rotation, 4 * anchor.slot);
      moveRigidly(state, body, Anchor.previousPosition.slice(at, at + 3), position.slice(at, at + 3), turn);
    }
    checkBody(state, body);
    saveStartPositions(state, body);
    Body.asleep[body.slot] = 1;
    body.drawing.dirty = true;
  }
}

/** Call it just before a faded body is simulated again. It starts off at the speed of what has carried it. */
export function fadeIn(state: State, body: BodyState): void {
  followTeleports(state);
  refresh(state, body);
  if (body.topology.skinAnchor) state.kernels.resetSolverState(body.record.address);
  if (carrierOf(state, body)) moveWithFrame(state, body);
  teleportPins(state, body, () => true);
}

/** Moves and turns a body so that its pins best meet their anchors. */
function catchUpWithPins(state: State, body: BodyState): void {
  const origin = originOf(state, body);
  const pins = [...body.topology.attachedPins].filter(([, { anchor }]) => !hasMass(anchor));
  const before = pins.map(([p]) => plus(origin, tripleAt(vectorsOf(state, body, 'position'), 4 * p)));
  const after = pins.map(([p]) => plus(origin, tripleAt(pinTarget(state, body, p), 0)));
  if (after.every((target, i) => norm(minus(target, before[i])) < JOINT_SLOP)) return;
  const motion = fitHanging(state, before, after);
  carry(state, body, motion);
  carryJoined(state, new Map([[body, motion]]));
}

/** Call it just before a disabled body is enabled. It goes to what holds it, and takes along what hangs from it. */
export function catchUp(state: State, body: BodyState): void {
  followTeleports(state);
  refresh(state, body);
  if (body.topology.skinAnchor) {
    for (const group of reshapeWithJoined(state, [body], () => snapToSkin(state, body, true)))
      setVelocities(state, group);
  } else if (isLoose(state, body)) catchUpWithHolders(state, body);
  else if (allPinsAttached(state, body)) catchUpWithPins(state, body);
  teleportPins(state, body, () => true);
}
