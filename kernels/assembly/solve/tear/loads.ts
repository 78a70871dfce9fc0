/** How near each spring is to breaking. A load is a strain over the strain that tears: 0 at rest, and 1 at the ratio. */
import { Family } from '../../../../components/enums';
import { MIN_TEAR_EDGE_FRACTION } from '../../../tolerances/tearing';
import { TRACED_TEAR_RADII } from '../../../tolerances/traced';
import { BodyRecord } from '../../layout/body';
import { dot, length, sub, TINY } from '../../math/vector';
import { List } from '../../memory';
import { stiffnessOf } from '../material';
import { isTraced } from '../traced';

/**
 * Returns the worst load if that is over `least`, and else `least`. If `loads` is given, it gets each particle's worst
 * likewise. Bending springs are left out: they cannot stretch more than the two that they pass over.
 */
export function findLoads(body: BodyRecord, least: f32, loads: List<f32>, listed: bool): f32 {
  const strain = body.params.tearRatio - 1;
  const shortest =
    MIN_TEAR_EDGE_FRACTION * sqrt<f32>(body.surface.restArea / f32(body.surface.triangleCount));
  const stretch: f32 = 1 + least * strain;
  const entities = body.topology.springEntities;
  const families = body.topology.springFamily;
  const restLengths = body.topology.springRestLength;
  const ends = body.topology.springEnds;
  const position = body.particles.position;
  const traced = isTraced(body);
  const radius = body.contact.radius;
  let worst = least;
  for (let i: u32 = 0, count = body.topology.springCount; i < count; i++) {
    const spring = entities[i];
    if (families[spring] === Family.bending) continue;
    const a = ends[2 * spring];
    const b = ends[2 * spring + 1];
    const span = sub(position[a], position[b]);
    const squared = dot(span, span);
    const rest = restLengths[spring];
    if (!(squared > rest * stretch * (rest * stretch))) continue;
    if (!(stiffnessOf(body, spring) > 0) || (body.particles.pinned[a] && body.particles.pinned[b])) continue;
    const cell: f32 = traced ? TRACED_TEAR_RADII * (radius[a] + radius[b]) : shortest;
    const load = (sqrt<f32>(squared) - rest) / (strain * max<f32>(rest, cell));
    if (load > worst) worst = load;
    if (listed && load > loads[a]) loads[a] = load;
    if (listed && load > loads[b]) loads[b] = load;
  }
  return worst;
}

/** Whether the springs, all told, are giving up energy: Σ k (length − rest) × its rate of change is negative. */
export function isUnloading(body: BodyRecord): bool {
  let power: f32 = 0;
  for (let i: u32 = 0; i < body.topology.springCount; i++) {
    const spring = body.topology.springEntities[i];
    if (body.topology.springFamily[spring] !== Family.structural) continue;
    const a = body.topology.springEnds[2 * spring];
    const b = body.topology.springEnds[2 * spring + 1];
    const span = sub(body.particles.position[a], body.particles.position[b]);
    const slack = body.topology.springRestLength[spring] / (length(span) + TINY);
    if (slack < 1)
      power +=
        body.topology.springWeight[spring] *
        (1 - slack) *
        dot(span, sub(body.particles.velocity[a], body.particles.velocity[b]));
  }
  return power < 0;
}
