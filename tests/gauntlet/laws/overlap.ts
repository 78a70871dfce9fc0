/** Nothing is inside what is rigid. How far a rigid-body engine lets its own bodies sink into one another is up to it. */
import { Deformable, isEngineBody, Rigid, type Part } from '../parts.js';
import type { Law, Scene } from '../scene.js';
import { mix, overlap, type Vector } from '../vectors.js';

/** How deep a point may be, in m. A hard landing dents a contact by less, and a player sees more as passing through. */
const MAX_DEPTH = 0.03;
/** Billow learns a tick late that an engine has stopped its body, and takes one more to catch up. */
const ENGINE_DELAY = 2;

const present = (scene: Scene): Part[] =>
  scene.things.flatMap(({ waiting, parts }) => (waiting ? [] : parts));

export const floor: Law = (scene) => () => {
  const part = scene.parts.find(
    (each) => each.mass > 0 && each.bounds.min[1] < -MAX_DEPTH && !isEngineBody(each),
  );
  return part && `the ${part.name} is ${(-part.bounds.min[1]).toFixed(3)} m under the floor`;
};

/** A rope is solid along its whole length, so the middles of its segments count too. */
function probesOf(part: Part): Vector[] {
  const { points } = part;
  if (!(part instanceof Deformable && part.body.kind === 'rope' && part.whole)) return points;
  return [...points, ...points.slice(1).map((point, i) => mix(points[i], point, 0.5))];
}

/** No body or collider is inside a weight or the scenery. */
export const solidity: Law = (scene) => {
  const ticksInside = new Map<Rigid, number>();
  function intruderOf(rigid: Rigid, parts: Part[]): string | undefined {
    for (const part of parts) {
      // The box round a round shape's probes is a little smaller than the shape.
      if (part === rigid || !overlap(part.bounds, rigid.bounds, MAX_DEPTH)) continue;
      if (isEngineBody(part) && isEngineBody(rigid)) continue;
      const depth = probesOf(part).reduce((most, point) => Math.max(most, rigid.depth(point)), 0);
      if (depth > MAX_DEPTH) return `the ${part.name} is ${depth.toFixed(3)} m inside the ${rigid.name}`;
    }
  }
  return () => {
    const parts = present(scene);
    for (const rigid of parts.filter((part) => part instanceof Rigid)) {
      const wrong = intruderOf(rigid, parts);
      ticksInside.set(rigid, wrong ? (ticksInside.get(rigid) ?? 0) + 1 : 0);
      if (ticksInside.get(rigid)! > (isEngineBody(rigid) && rigid.mass ? ENGINE_DELAY : 0)) return wrong;
    }
  };
};
