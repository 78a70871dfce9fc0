/** What is left alone comes to rest, but for what truly swings or rolls for long. */
import { Deformable, GRAVITY, type Part } from '../parts.js';
import { CLEARANCE, type Law, type Thing } from '../scene.js';
import { overlap, union, type Bounds } from '../vectors.js';

/** A part is at rest while the root mean square of its points' speeds is under this, in m/s. */
const REST_SPEED = 0.02;
/** A load that swings or rolls faster than this can keep what it touches moving, in m/s. */
const STIRRING_SPEED = 0.004;
/** How long a scene has to come to rest, in s. */
const PATIENCE = 30;
/** It fails only if it moves in each of this many last seconds, since a pile may slip late. */
const LAST_SECONDS = 5;

/** Neither air nor damping slows a weight, and next to nothing a soft body. */
const isLoad = (part: Part) => !(part instanceof Deformable) || part.body.kind === 'softBody';

/** Groups the things that may have touched, directly or through others. */
function groupsOf(swept: Map<Thing, Bounds>): Set<Thing>[] {
  const left = new Set(swept.keys());
  const groups: Set<Thing>[] = [];
  for (const first of left) {
    const group = new Set([first]);
    for (const thing of group) {
      left.delete(thing);
      for (const other of left)
        if (overlap(swept.get(thing)!, swept.get(other)!, CLEARANCE)) group.add(other);
    }
    groups.push(group);
  }
  return groups;
}

/** Whether a load is still swinging, bouncing on what is hung, or rolling. That may go on for minutes. */
function isStirred(group: Thing[], speeds: Map<Part, number>): boolean {
  const parts = group.flatMap((thing) => thing.parts);
  // A load that is tied to something may hang from the scenery by that, and one on a balloon rolls with it.
  const sways = group.some(({ hung, parts, work }) => hung || work || parts.length > 1);
  return parts.some((part) => isLoad(part) && (sways || part.rolls) && speeds.get(part)! > STIRRING_SPEED);
}

/** With a damping c, a swing's speed falls as e^(−c t / 2), from at most that of a fall from the top. In m/s. */
function swingLeft(parts: Part[], height: number, seconds: number): number {
  const dampings = parts.flatMap((part) => (isLoad(part) ? [] : (part as Deformable).material.damping));
  return Math.sqrt(2 * GRAVITY * height) * Math.exp((-Math.min(...dampings) * seconds) / 2);
}

export const rest: Law = (scene) => {
  const swept = new Map<Thing, Bounds>();
  const squaredSteps = new Map<Part, number>();
  let [ticks, restlessSeconds] = [0, 0];
  return () => {
    if (!scene.leftAlone) return;
    const { things, parts, tickRate } = scene;
    for (const thing of things)
      if (thing.mass) swept.set(thing, union([thing.bounds, swept.get(thing) ?? thing.bounds]));
    for (const part of parts) {
      const sum = part.squaredSteps().reduce((a, b) => a + b);
      squaredSteps.set(part, (squaredSteps.get(part) ?? 0) + sum / part.points.length);
    }
    if (++ticks % tickRate) return;

    const seconds = ticks / tickRate;
    const speeds = new Map(parts.map((part) => [part, Math.sqrt(squaredSteps.get(part)! * tickRate)]));
    squaredSteps.clear();
    const groups = groupsOf(swept).map((group) => [...group]);
    const calm = groups
      .filter((group) => !isStirred(group, speeds))
      .map((group) => group.flatMap((thing) => thing.parts));
    const height = union([...swept.values()]).max[1];
    const restless = calm.flatMap((group) =>
      group.filter((part) => speeds.get(part)! > REST_SPEED + swingLeft(group, height, seconds)),
    );
    restlessSeconds = restless.length ? restlessSeconds + 1 : 0;
    if (seconds >= PATIENCE && restlessSeconds >= LAST_SECONDS)
      return `the ${restless[0].name} still moves at ${speeds.get(restless[0])!.toFixed(3)} m/s after ${seconds} s alone`;
    const still = calm.flat().every((part) => speeds.get(part)! <= REST_SPEED);
    scene.ended = seconds >= PATIENCE || (seconds >= LAST_SECONDS && still);
  };
};
