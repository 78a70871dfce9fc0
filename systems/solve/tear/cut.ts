/** Severs tearable bodies where a triangle crosses them, and joins cuts into strokes. */
import {
  areaVector,
  cross,
  dot,
  minus,
  norm,
  plus,
  times,
  tripleAt,
  unit,
} from '../../../components/math/vector.js';
import type { Triple } from '../../../components/math/vector.js';
import { MAX_STROKES } from '../../../components/stroke.js';
import type { Stroke } from '../../../components/stroke.js';
import { has, Has } from '../../../components/tags.js';
import { SAME_BLADE_CORNER, STROKE_TIMEOUT } from '../../../kernels/tolerances/tearing.js';
import { vectorsOf } from '../../bodies/columns.js';
import { isInMask } from '../../bodies/raycast.js';
import { refresh } from '../../prepare/cook.js';
import { followTeleports } from '../../prepare/kinematics/attached-pins.js';
import { TEARABLE_BODIES } from '../../runtime/queries.js';
import type { BodyState } from '../../runtime/records.js';
import { timeOf } from '../../runtime/state.js';
import type { State } from '../../runtime/state.js';
import { hasArea } from './blade.js';
import { incise, timeSince } from './incision.js';
import type { Cut } from './incision.js';
import { cutRope } from './rope.js';

/** Takes the stroke that a triangle continues out of the list, or makes a new one. */
function takeStroke(state: State, corners: Triple[]): [Stroke, Cut] {
  const { strokes } = state;
  const tolerance = SAME_BLADE_CORNER * norm(minus(corners[1], corners[0]));
  for (let i = strokes.length - 1; i >= 0; i--) {
    const shared = corners.filter((own) =>
      strokes[i].corners.some((its) => norm(minus(own, its)) <= tolerance),
    );
    if (shared.length !== 2) continue;
    const ordered = [...shared, ...corners.filter((corner) => !shared.includes(corner))];
    const heading = unit(cross(areaVector(ordered), minus(ordered[1], ordered[0])));
    return [strokes.splice(i, 1)[0], { corners: ordered, heading }];
  }
  return [
    { corners, time: timeOf(state), incisions: new Map() },
    { corners, heading: [0, 0, 0] },
  ];
}

/** A rope is thin enough to swing past the blade between two cuts, so the blade also reaches back as far as that. */
function sweepRope(state: State, body: BodyState, stroke: Stroke, { corners, heading }: Cut): void {
  const velocities = vectorsOf(state, body, 'velocity');
  let closing = 0;
  for (let at = 0; at < velocities.length; at += 4)
    closing = Math.min(closing, dot(tripleAt(velocities, at), heading));
  const [a, b, c] = corners;
  const [lastA, lastB] = [a, b].map((end) => plus(end, times(heading, closing * timeSince(state, stroke))));
  for (const blade of [
    [a, b, c],
    [lastA, lastB, b],
    [lastA, b, a],
  ].filter(hasArea))
    cutRope(state, body, blade);
}

/** Cuts the bodies whose layer is in `mask`, and returns those in which something came apart. */
export function cut(state: State, corners: Triple[], mask: number): BodyState[] {
  if (!hasArea(corners)) return [];
  // A pin that slides is measured again from its anchor's current pose.
  followTeleports(state);
  const [stroke, next] = takeStroke(state, corners);
  const parted = state.entities.query(TEARABLE_BODIES).filter((body) => {
    if (!isInMask(state, body, mask)) return false;
    const { particleCount } = body.topology;
    refresh(state, body);
    if (has(body, Has.Rope)) sweepRope(state, body, stroke, next);
    else incise(state, body, stroke, next);
    return body.topology.particleCount > particleCount;
  });
  if (state.strokes.push(Object.assign(stroke, { corners, time: timeOf(state) })) > MAX_STROKES)
    state.strokes.shift();
  return parted;
}

export function endStrokes(state: State): void {
  const { strokes } = state;
  while (strokes.length > 0 && timeOf(state) - strokes[0].time > STROKE_TIMEOUT) strokes.shift();
}
