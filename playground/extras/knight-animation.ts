/** The knight's animation, as a function of time: he sprints round a bend, spins, and teleports back to the start. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { SIDES, type Knight } from './knight.js';

/** How long the animation lasts, and when each move starts and ends, in s. */
export const LOOP_DURATION = 10;
const SPRINT = [1.2, 5.2];
const SPIN = [5.8, 8.2];
const SPIN_TURNS = 3;
/** He runs this far round a circle of this radius, in rad and m, which at its fastest is 7 m/s. */
const [BEND, RADIUS] = [1.7 * Math.PI, 3.5];
/** Two steps, in m. */
const STRIDE = 3.1;

/** From 0 to 1 between two times, starting and ending at rest; and its speed, as a fraction of the highest. */
function ease(time: number, [start, end]: number[]): [done: number, pace: number] {
  const share = Math.min(1, Math.max(0, (time - start) / (end - start)));
  return [share * share * (3 - 2 * share), 4 * share * (1 - share)];
}

/** Where he is when this fraction of the sprint is done. */
export function placeAt(done: number): Vector3 {
  return new Vector3(Math.sin(BEND * done), 0, 1 - Math.cos(BEND * done)).scaleInPlace(RADIUS);
}

export function animate(knight: Knight, time: number): void {
  const { mesh } = knight;
  const [run, pace] = ease(time % LOOP_DURATION, SPRINT);
  const [spin, whirl] = ease(time % LOOP_DURATION, SPIN);
  const phase = (2 * Math.PI * run * BEND * RADIUS) / STRIDE;
  const effort = Math.min(1, 1.5 * pace);
  const breath = 0.015 * Math.sin(2 * time);

  mesh.position.copyFrom(placeAt(run));
  mesh.position.y = effort * (0.035 * Math.abs(Math.sin(phase)) - 0.03);
  mesh.rotation.set(0, Math.PI / 2 - BEND * run + 2 * Math.PI * SPIN_TURNS * spin, 0.2 * pace * pace);
  stride(knight, phase, effort, breath, whirl);
}

/** Poses his bones at a phase of the stride, in rad. The other numbers go from 0, for standing still, to 1. */
export function stride(
  { hips, chest, head, arms, legs }: Knight,
  phase: number,
  effort: number,
  breath: number = 0,
  whirl: number = 0,
): void {
  hips.rotation = new Vector3(0.14 * effort, 0.1 * effort * Math.sin(phase), 0);
  chest.rotation = new Vector3(0.2 * effort + breath, -0.25 * effort * Math.sin(phase), 0);
  head.rotation = new Vector3(-0.25 * effort, 0.15 * effort * Math.sin(phase), 0);
  SIDES.forEach((side, i) => {
    const swing = side * Math.sin(phase);
    const recovery = Math.max(0, side * Math.cos(phase + 0.5));
    const [[upperArm, forearm], [thigh, shin, foot]] = [arms[i], legs[i]];
    const knee = effort * (0.3 + 1.5 * recovery);
    thigh.rotation = new Vector3(-effort * (0.35 + 0.7 * swing), 0, side * 0.06 * (1 - effort));
    shin.rotation = new Vector3(knee, 0, 0);
    foot.rotation = new Vector3(0.15 * knee, 0, 0);
    upperArm.rotation = new Vector3(0.7 * effort * swing, 0, side * (0.14 + breath + 1.1 * whirl));
    forearm.rotation = new Vector3(-0.3 - 1.2 * effort, 0, 0);
  });
}
