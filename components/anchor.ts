/**
 * A frame that can move, on anchors and colliders. During a tick, Transform is the pose at the tick's end, and
 * `previous…` the pose at its start.
 */
import { LARGEST, stateField } from './schema.js';
import type { Component } from './schema.js';

export const Anchor = {
  previousPosition: stateField(3),
  previousRotation: stateField(4),
  velocity: stateField(3),
  angularVelocity: stateField(3),
  /** Whether it has a kinematic target that it has not reached yet. */
  moving: stateField(1, { saved: 'flag' }),
  /** Whether that target is for the end of the frame, instead of the end of the frame's last tick. */
  tracking: stateField(1, { saved: 'flag' }),
  /** Bounded as input is: pins that followed a much farther target would be out of range for the next snapshot. */
  targetPosition: stateField(3, { saved: LARGEST }),
  targetRotation: stateField(4),
  /** Whether it has teleported and its pins have not followed yet, and the pose that it left. */
  teleported: stateField(1, { saved: 'flag' }),
  departurePosition: stateField(3),
  departureRotation: stateField(4),
  /**
   * Whether a pointer moves the anchor. Dragged bodies are swept even through a long frame, so that walls still stop
   * them.
   */
  dragged: stateField(1, { saved: 'flag' }),
} satisfies Component;
