/** How near each spring is to breaking. A load is a strain over the strain that tears: 0 at rest, and 1 at the ratio. */
import { stiffnessOf } from '../cook/spring-batches';
import { List } from '../memory';
import { BodyRecord } from '../records';
import { dot, length, sub, TINY } from '../vector';
import { BENDING } from './springs';

/** A sliver's short edge is judged as if it were this share of a usual one, or the least jostle would break it. */
const SHORTEST: f32 = 0.25;

/**
 * Returns the worst load if that is over `least`, and else `least`. If `loads` is given, it gets each particle's worst
 * likewise. Bending springs are left out: they cannot stretch more than the two that they pass over.
 */
// @inline
export function findLoads(body: BodyRecord, least: f32, loads: List<f32>, listed: bool): f32 {
  const strain = body.tearRatio - 1;
  const shortest = SHORTEST * sqrt<f32>(body.restArea / f32(body.triangleCount));
  const stretch: f32 = 1 + least * strain;
  const entities = body.springEntities;
  const families = body.springFamily;
  const restLengths = body.springRestLength;
  const ends = body.springEnds;
  const position = body.position;
  let worst = least;
  for (let i: u32 = 0, count = body.springCount; i < count; i++) {
    const spring = entities[i];
    if (families[spring] === BENDING) continue;
    const a = ends[2 * spring];
    const b = ends[2 * spring + 1];
    const span = sub(position[a], position[b]);
    const squared = dot(span, span);
    const rest = restLengths[spring];
    if (!(squared > rest * stretch * (rest * stretch))) continue;
    if (!(stiffnessOf(body, spring) > 0) || (body.pinned[a] && body.pinned[b])) continue;
    // The crack of a flag's tail stretches fine cloth for an instant, far more in the solver than in life.
    const before = body.windy && !listed ? length(sub(body.start[a], body.start[b])) : f32.MAX_VALUE;
    const load = (min<f32>(sqrt<f32>(squared), before) - rest) / (strain * max<f32>(rest, shortest));
    if (load > worst) worst = load;
    if (listed && load > loads[a]) loads[a] = load;
    if (listed && load > loads[b]) loads[b] = load;
  }
  return worst;
}

/** Whether the springs, all told, are giving up energy: Σ k (length − rest) × its rate of change is negative. */
export function isUnloading(body: BodyRecord): bool {
  let power: f32 = 0;
  for (let i: u32 = 0; i < body.springCount; i++) {
    const spring = body.springEntities[i];
    if (body.springFamily[spring] !== 0) continue;
    const a = body.springEnds[2 * spring];
    const b = body.springEnds[2 * spring + 1];
    const span = sub(body.position[a], body.position[b]);
    const slack = body.springRestLength[spring] / (length(span) + TINY);
    if (slack < 1)
      power += body.springWeight[spring] * (1 - slack) * dot(span, sub(body.velocity[a], body.velocity[b]));
  }
  return power < 0;
}
