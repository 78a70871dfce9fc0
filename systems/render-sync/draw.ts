/** Fills each body's drawn positions, normals and bounds, blended between the last two ticks. */
import type { EntityRecord } from '../../components/entity.js';
import { blendRotations, rotateInPlace } from '../../components/math/quaternion.js';
import { has, Has } from '../../components/tags.js';
import type { AttachedPin } from '../../components/topology.js';
import { refresh } from '../prepare/cook.js';
import { allPinsAttached } from '../prepare/kinematics/attached-pins.js';
import { writePose, writePoses } from '../prepare/kinematics/skin.js';
import { ACTIVE_ANCHORS, VISITED_BODIES } from '../runtime/queries.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { Program } from '../runtime/threads/pool.js';

/**
 * Writes where an anchor is drawn: position, then rotation. A collider is blended as the bodies that touch it are.
 * A plain anchor stands for something that the game draws itself, at its latest target.
 */
export function drawnPose(
  out: number[] | Float64Array,
  { tables, clock }: State,
  anchor: EntityRecord,
): void {
  const { Anchor, Transform } = tables;
  const { slot } = anchor;
  const blended = has(anchor, Has.Collider);
  const ahead = !blended && Anchor.moving[slot] === 1;
  const position = ahead ? Anchor.targetPosition : Transform.position;
  const lag = blended ? clock.lag : 0;
  for (let k = 0, at = 3 * slot; k < 3; k++, at++)
    out[k] = position[at] + (Anchor.previousPosition[at] - position[at]) * lag;
  blendRotations(
    out,
    3,
    ahead ? Anchor.targetRotation : Transform.rotation,
    Anchor.previousRotation,
    4 * slot,
    lag,
  );
}

const followsAnchor = ({ topology }: BodyState): boolean =>
  topology.attachedPins.size > 0 || !!topology.skinAnchor;

/**
 * Where an attached pin is drawn, from the body's origin. The result is `scratch.vector`. Pins in a row mostly share an anchor,
 * so its pose is left in `scratch.pose`, and `last` is the pin for which that was done.
 */
function drawnPlace(
  state: State,
  body: BodyState,
  { anchor, offset }: AttachedPin,
  last?: AttachedPin,
): Float64Array {
  const { vector: place, pose } = state.scratch;
  if (anchor !== last?.anchor) drawnPose(pose, state, anchor);
  for (let k = 0; k < 3; k++) place[k] = offset[k];
  rotateInPlace(place, pose, 3);
  for (let k = 0; k < 3; k++) place[k] += pose[k] - state.tables.Transform.position[3 * body.slot + k];
  return place;
}

/**
 * Draws the pins at their anchors' drawn poses. A body with only attached pins is shifted too, so that it keeps its
 * shape.
 */
function drawAttached(state: State, body: BodyState): void {
  const { record } = body;
  const { attachedPins, skinAnchor } = body.topology;
  if (allPinsAttached(state, body)) {
    const { f32 } = state.heap;
    let last: AttachedPin | undefined;
    for (const particle of attachedPins.keys()) {
      const pin = attachedPins.get(particle) as AttachedPin;
      const place = drawnPlace(state, body, pin, last);
      last = pin;
      for (let k = 0, at = 4 * particle; k < 3; k++, at++) {
        const now = f32[(record.particles.position >>> 2) + at];
        const blended = now + (f32[(record.particles.start >>> 2) + at] - now) * record.render.lag;
        place[k] = record.render.shift(k) + (place[k] - blended) / attachedPins.size;
      }
      record.render.setShift(place[0], place[1], place[2]);
    }
  }
  if (skinAnchor) {
    writePoses(state, body, skinAnchor);
    drawnPose(state.scratch.pose, state, skinAnchor);
    writePose(state, body, 2, state.scratch.pose, 0, state.scratch.pose, 3);
    record.skin.blend = state.tables.Body.blend[body.slot];
    state.kernels.interpolateSkinned(record.address);
  } else {
    state.kernels.interpolatePositions(record.address);
  }
  let last: AttachedPin | undefined;
  for (const particle of attachedPins.keys()) {
    const pin = attachedPins.get(particle) as AttachedPin;
    const place = drawnPlace(state, body, pin, last);
    last = pin;
    for (let k = 0; k < 3; k++) state.heap.f32[(record.render.positions >>> 2) + 4 * particle + k] = place[k];
  }
}

/** Draws a body, or queues it for the pool. */
function startDrawing(state: State, body: BodyState): void {
  refresh(state, body);
  const { record } = body;
  const enabled = !has(body, Has.Disabled);
  record.render.lag = enabled ? state.clock.lag : 0;
  record.render.setShift(0, 0, 0);
  body.drawing.dirty = false;
  body.drawing.count++;
  if (enabled && followsAnchor(body)) {
    drawAttached(state, body);
    state.kernels.computeNormalsAndBounds(record.address);
  } else {
    state.pool.add(record.address, 1);
  }
}

/**
 * Has a body measured right after its last substep, while it is in the cache, and drawn too if this is the call's last
 * tick. A body that follows an anchor must wait until its pins have been snapped.
 */
export function finishEarly(state: State, body: BodyState, isLastTick: boolean): void {
  const { record } = body;
  record.bounds.measuredEarly = !followsAnchor(body);
  record.render.syncedEarly = record.bounds.measuredEarly && isLastTick;
  if (!record.render.syncedEarly) return;
  record.render.lag = state.clock.lag;
  record.render.setShift(0, 0, 0);
  body.drawing.dirty = false;
  body.drawing.count++;
}

export function draw(state: State, body: BodyState): void {
  startDrawing(state, body);
  state.pool.run(Program.draw);
}

export function drawBodies(state: State): void {
  const { asleep } = state.tables.Body;
  const { moving } = state.tables.Anchor;
  const anyMoving = state.entities.query(ACTIVE_ANCHORS).some(({ slot }) => moving[slot] === 1);
  for (const body of state.entities.query(VISITED_BODIES)) {
    const resting = asleep[body.slot] === 1 && !(anyMoving && followsAnchor(body));
    // A faded body is drawn only if the game asks for it.
    if (has(body, Has.Faded)) body.drawing.dirty ||= !resting;
    else if (body.drawing.dirty || (has(body, Has.Enabled) && !resting && !body.record.render.syncedEarly))
      startDrawing(state, body);
    body.record.render.syncedEarly = false;
  }
  state.pool.run(Program.draw);
}
