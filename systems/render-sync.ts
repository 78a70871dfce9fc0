/** Fills each body's drawn positions, normals and bounds, blended between the last two ticks. */
import type { Thing } from '../components/things.js';
import { refresh } from './bodies/cook.js';
import { ridesOnly } from './integrate/riders.js';
import { writePose, writePoses } from './integrate/skin.js';
import { blendRotations, rotate } from './pose.js';
import type { BodyState, State } from './state.js';
import { Program } from './threads/pool.js';

/**
 * Writes where an anchor is drawn: position, then rotation. A collider is blended as the bodies that touch it are.
 * A plain anchor stands for something that the game draws itself, at its latest target.
 */
export function drawnPose(out: number[], { tables, clock }: State, anchor: Thing): void {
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

/** Draws the pins on their drawn anchors. A body that hangs from anchors alone is shifted along, so it keeps its shape. */
function drawRiding(state: State, body: BodyState, lag: number): void {
  const { record, topology } = body;
  const { f32 } = state.heap;
  const origin = state.tables.Transform.position;
  const pose = [0, 0, 0, 0, 0, 0, 1];
  const place = [0, 0, 0];
  const eachPin = (visit: (at: number) => void): void =>
    topology.riders.forEach(({ anchor, offset }, particle) => {
      drawnPose(pose, state, anchor);
      rotate(place, pose, 3, offset[0], offset[1], offset[2]);
      for (let k = 0; k < 3; k++) place[k] += pose[k] - origin[3 * body.slot + k];
      visit(4 * particle);
    });
  const shift = [0, 0, 0];
  if (ridesOnly(body)) {
    eachPin((at) => {
      for (let k = 0; k < 3; k++) {
        const now = f32[(record.position >>> 2) + at + k];
        shift[k] +=
          (place[k] - now - (f32[(record.start >>> 2) + at + k] - now) * lag) / topology.riders.size;
      }
    });
  }
  record.setDrawnShift(shift[0], shift[1], shift[2]);
  if (topology.skinAnchor) {
    writePoses(state, body, topology.skinAnchor);
    drawnPose(pose, state, topology.skinAnchor);
    writePose(state, body, 2, pose, 0, pose, 3);
    state.kernels.drawSkin(record.address);
  } else {
    state.kernels.blend(record.address);
  }
  eachPin((at) => state.heap.f32.set(place, (record.drawn >>> 2) + at));
}

/** Draws a body, or queues it for the pool. */
function startDrawing(state: State, body: BodyState): void {
  refresh(state, body);
  const { record } = body;
  const enabled = state.tables.Body.enabled[body.slot] === 1;
  record.lag = enabled ? state.clock.lag : 0;
  body.redraw = false;
  if (enabled && isRiding(body)) {
    drawRiding(state, body, record.lag);
    state.kernels.shade(record.address);
  } else {
    record.setDrawnShift(0, 0, 0);
    state.pool.add(record.address, 1);
  }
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
    if (body.redraw || (enabled[body.slot] === 1 && !resting)) startDrawing(state, body);
  }
  state.pool.run(Program.draw);
}
