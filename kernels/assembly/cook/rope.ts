/** What a rope needs besides its chain, which is cooked as a thread of cloth is. */
import { ROPE_RELAXATION_TIME } from '../../tolerances/solve';
import { BodyRecord } from '../layout/body';
import { BendRow, ChainRow } from '../layout/chains';
import { add, clamp, div, lane0, length, splat, sub, zero } from '../math/vector';
import { List, next, reserveRows } from '../memory';
import { NO_LINK } from '../solve/chain-limits';
import { minCompliance, stiffnessScale } from '../solve/material';
import { factorChainBending, particleIn } from './chain-bending';

/** After the masses. Measures what a surface gets from its triangles. */
export function cookRope(body: BodyRecord): void {
  const contact = body.contact;
  const cells = body.topology.cells;
  let total: f32 = 0;
  contact.leastRadius = f32.MAX_VALUE;
  contact.greatestRadius = 0;
  for (let i: u32 = 0; i < 2 * body.topology.cellCount; i++) {
    const radius: f32 = 0.5 * length(sub(body.particles.rest[cells[i]], body.particles.rest[cells[i ^ 1]]));
    contact.radius[cells[i]] = max<f32>(contact.radius[cells[i]], radius);
    contact.leastRadius = min<f32>(contact.leastRadius, radius);
    contact.greatestRadius = max<f32>(contact.greatestRadius, radius);
    total += radius;
  }
  body.surface.restArea = 2 * body.params.thickness * total;
  contact.spacing = total / f32(max<u32>(1, body.topology.cellCount));
}

/**
 * A link's compliance over a substep, l h / (EA (h + τ)), has a floor of 2 minCompliance h² / (ρ l). A damper that
 * took it below that would leave the rope softer under a steady load, so a stiff rope gets less damping.
 */
export function cookRopeDamping(body: BodyRecord): void {
  const params = body.params;
  const squared = body.contact.spacing * body.contact.spacing;
  const most =
    (params.density * squared) / (2 * minCompliance(body) * params.step * lane0(params.familyStiffness));
  params.relaxationTime = clamp(most - params.step, 0, ROPE_RELAXATION_TIME);
}

// @inline
function hasLink(row: ChainRow): v128 {
  return f32x4.lt(row.compliance, splat(NO_LINK));
}

/** After the chains. Between links of length l₁ and l₂ the stiffness is 2 EI / (l₁ + l₂), which sums to ½ EI κ² a metre. */
export function cookRopeBending(body: BodyRecord): void {
  const chains = body.chains;
  chains.bending = body.params.flexuralRigidity > 0 && chains.batchCount > 0;
  if (!chains.bending) return;
  chains.bends = reserveRows(body, chains.bends, chains.rowCount + 1);
  memory.fill(changetype<usize>(chains.bends), 0, (chains.rowCount + 1) * offsetof<BendRow>());
  const rigidity = splat(2 * body.params.flexuralRigidity);
  for (let i: u32 = 0; i + 1 < chains.rowCount; i++) {
    const row = chains.rows[i];
    const stiffness = div(rigidity, add(row.restLength, next(row).restLength));
    chains.bends[i + 1].inversePivot = v128.bitselect(
      stiffness,
      zero(),
      v128.and(hasLink(row), hasLink(next(row))),
    );
    const lanes = changetype<List<f32>>(
      changetype<usize>(chains.bends[i + 1]) + offsetof<BendRow>('inversePivot'),
    );
    for (let lane: u32 = 0; lane < 4; lane++) {
      const p = particleIn(body, next(row), lane);
      if (lanes[lane] > 0) lanes[lane] *= stiffnessScale(body, p, p);
    }
  }
  factorChainBending(body);
}
