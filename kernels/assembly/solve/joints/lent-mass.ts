/** Makes a body's constraints feel the mass that its joints have lent to some particles. */
import { particleIn } from '../../cook/chain-bending';
import { BodyRecord } from '../../layout/body';
import { ChainRow } from '../../layout/chains';
import { JoinedParticle } from '../../layout/lent-mass';
import { mix } from '../../math/vector';
import { growRows } from '../../memory';

// @inline
export function joinedParticle(body: BodyRecord, particle: u32): JoinedParticle {
  return changetype<JoinedParticle>(body.lent.places[particle]);
}

/** Finds where the joined particles lie in the chains. */
export function findJoinedLanes(body: BodyRecord): void {
  const lent = body.lent;
  lent.laneCount = 0;
  for (let i: u32 = 0; i < 4 * body.chains.rowCount; i++) {
    const row = body.chains.rows[i >> 2];
    const address = changetype<usize>(row) + (i & 3) * sizeof<f32>();
    if (
      !(load<f32>(address, offsetof<ChainRow>('inverseMass')) > 0) ||
      !lent.places[particleIn(body, row, i & 3)]
    )
      continue;
    lent.lanes = growRows(body, lent.lanes, lent.laneCount + 1);
    const lane = lent.lanes[lent.laneCount++];
    lane.address = address;
    lane.before = i < 4 ? address : address - offsetof<ChainRow>();
    lane.particle = joinedParticle(body, particleIn(body, row, i & 3));
  }
}

// @inline
function isPulling(address: usize): bool {
  return load<f32>(address, offsetof<ChainRow>('tension')) > 0;
}

/**
 * Before the chains. A chain buckles long before it could push a heavy mass, and its solve does not know that, so it
 * feels the mass only where it pulled in the last substep. The links' limits stay those of the lighter particles.
 */
export function weighChains(body: BodyRecord): void {
  const lent = body.lent;
  for (let i: u32 = 0; i < lent.laneCount; i++) {
    const lane = lent.lanes[i];
    if (isPulling(lane.address) || isPulling(lane.before)) lane.particle.weighed = 1;
  }
  for (let i: u32 = 0; i < lent.laneCount; i++) {
    const lane = lent.lanes[i];
    const squared = body.params.step * body.params.step;
    lane.saved = load<f32>(lane.address, offsetof<ChainRow>('inverseMass'));
    if (lane.particle.weighed)
      store<f32>(lane.address, lane.particle.inverseMass * squared, offsetof<ChainRow>('inverseMass'));
  }
}

/** After the chains. */
export function unweighChains(body: BodyRecord): void {
  for (let i: u32 = 0; i < body.lent.laneCount; i++)
    store<f32>(body.lent.lanes[i].address, body.lent.lanes[i].saved, offsetof<ChainRow>('inverseMass'));
  scaleJoinedMoves(body);
}

export function saveJoinedPositions(body: BodyRecord): void {
  for (let i: u32 = 0; i < body.lent.count; i++)
    body.lent.particles[i].position = body.particles.position[body.lent.particles[i].index];
}

/** After constraints that were cooked for the particles' own masses: the same impulse moves a heavier one less. */
export function scaleJoinedMoves(body: BodyRecord): void {
  const position = body.particles.position;
  for (let i: u32 = 0; i < body.lent.count; i++) {
    const joined = body.lent.particles[i];
    const own = body.particles.inverseMass[joined.index];
    if (own > 0 && !joined.weighed)
      position[joined.index] = mix(joined.position, position[joined.index], joined.inverseMass / own);
    joined.position = position[joined.index];
    joined.weighed = 0;
  }
}
