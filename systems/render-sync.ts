/** Fills each body's drawn positions, normals and bounds, blended between the last two ticks. */
import type { Rider, Thing } from '../components/things.js';
import { refresh } from './bodies/cook.js';
import { ridesOnly } from './integrate/riders.js';
import { writePose, writePoses } from './integrate/skin.js';
import { blendRotations, rotateInPlace } from './pose.js';
import type { BodyState, State } from './state.js';
import { Program } from './threads/pool.js';

/**
 * Writes where an anchor is drawn: position, then rotation. A collider is blended as the bodies that touch it are.
 * A plain anchor stands for something that the game draws itself, at its latest target.
 */
export function drawnPose(out: number[] | Float64Array, { tables, clock }: State, anchor: Thing): void {
  const { Anchor, Transform } = tables;
  const { slot } = anchor;
  const blended = 'box' in anchor;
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

const isRiding = ({ topology }: BodyState): boolean => topology.riders.size > 0 || !!topology.skinAnchor;

/** Where a pin is drawn, from the body's origin. The answer is `state.place`. */
function drawnPlace(state: State, body: BodyState, particle: number): Float64Array {
  const { place, pose } = state;
  const { anchor, offset } = body.topology.riders.get(particle) as Rider;
  drawnPose(pose, state, anchor);
  for (let k = 0; k < 3; k++) place[k] = offset[k];
  rotateInPlace(place, pose, 3);
  for (let k = 0; k < 3; k++) place[k] += pose[k] - state.tables.Transform.position[3 * body.slot + k];
  return place;
}

/** Draws the pins on their drawn anchors. A body that hangs from anchors alone is shifted along, so it keeps its shape. */
function drawRiding(state: State, body: BodyState): void {
  const { record } = body;
  const { riders, skinAnchor } = body.topology;
  if (ridesOnly(body)) {
    const { f32 } = state.heap;
    for (const particle of riders.keys()) {
      const place = drawnPlace(state, body, particle);
      for (let k = 0, at = 4 * particle; k < 3; k++, at++) {
        const now = f32[(record.particles.position >>> 2) + at];
        const blended = now + (f32[(record.particles.start >>> 2) + at] - now) * record.render.lag;
        place[k] = record.render.shift(k) + (place[k] - blended) / riders.size;
      }
      record.render.setShift(place[0], place[1], place[2]);
    }
  }
  if (skinAnchor) {
    writePoses(state, body, skinAnchor);
    drawnPose(state.pose, state, skinAnchor);
    writePose(state, body, 2, state.pose, 0, state.pose, 3);
    state.kernels.interpolateSkinned(record.address);
  } else {
    state.kernels.interpolatePositions(record.address);
  }
  for (const particle of riders.keys())
    state.heap.f32.set(drawnPlace(state, body, particle), (record.render.positions >>> 2) + 4 * particle);
}

/** Draws a body, or queues it for the pool. */
function startDrawing(state: State, body: BodyState): void {
  refresh(state, body);
  const { record } = body;
  const enabled = state.tables.Body.enabled[body.slot] === 1;
  record.render.lag = enabled ? state.clock.lag : 0;
  record.render.setShift(0, 0, 0);
  body.redraw = false;
  if (enabled && isRiding(body)) {
    drawRiding(state, body);
    state.kernels.computeNormalsAndBounds(record.address);
  } else {
    state.pool.add(record.address, 1);
  }
}

/** Has a body measured along with its last substep, and in a call's last tick drawn, unless pins or a skin have yet to land. */
export function finishEarly(state: State, body: BodyState, isLastTick: boolean): void {
  const { record } = body;
  record.bounds.measuredEarly = !isRiding(body);
  record.render.syncedEarly = record.bounds.measuredEarly && isLastTick;
  if (!record.render.syncedEarly) return;
  record.render.lag = state.clock.lag;
  record.render.setShift(0, 0, 0);
  body.redraw = false;
}

export function draw(state: State, body: BodyState): void {
  startDrawing(state, body);
  state.pool.run(Program.draw);
}

export function renderSync(state: State): void {
  const { asleep, enabled } = state.tables.Body;
  const { moving } = state.tables.Anchor;
  const anyMoving = state.anchors.some(({ slot }) => moving[slot] === 1);
  for (const body of state.bodies) {
    const resting = asleep[body.slot] === 1 && !(anyMoving && isRiding(body));
    if (body.redraw || (enabled[body.slot] === 1 && !resting && !body.record.render.syncedEarly))
      startDrawing(state, body);
    body.record.render.syncedEarly = false;
  }
  state.pool.run(Program.draw);
}

/** A body's list of vectors as x, y, z side by side: a view, good until the next call. */
export function packed(state: State, body: BodyState, address: number, inWorld: boolean): Float32Array {
  const { heap, packing } = state;
  const length = 3 * body.record.particles.count;
  if (
    body.packed.buffer !== heap.f32.buffer ||
    body.packed.length !== length ||
    body.packed.byteOffset !== packing.address
  ) {
    packing.resize(length + 1);
    body.packed = heap.f32.subarray(packing.address >>> 2, (packing.address >>> 2) + length);
  }
  state.kernels.pack(body.record.address, address, packing.address, +inWorld);
  return body.packed;
}
