/** Measures how far the chains move their particles, for added-inertia.ts. */
import { BodyRecord } from '../layout/body';
import { ChainBatch, ChainRow, ChainScratch } from '../layout/chains';
import { dots, laneAt } from '../math/lanes';
import { mul, splat, sub, zero } from '../math/vector';
import { next } from '../memory';

/** The index of the particle in one lane of a row. */
// @inline
export function particleIn(body: BodyRecord, row: ChainRow, lane: u32): u32 {
  const address = load<usize>(
    changetype<usize>(row) + lane * sizeof<usize>(),
    offsetof<ChainRow>('particles'),
  );
  return u32(address - body.particles.position.addressOf(0)) / sizeof<v128>();
}

/** Adds the moves of a batch that has just been solved to `inertia.travel`. Moves far smaller than a link are passed over. */
export function measureTravel(body: BodyRecord, batch: ChainBatch): void {
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  let x = zero();
  let y = zero();
  let z = zero();
  for (let rows = batch.links + 1; rows > 0; rows--, row = next(row), scratch = next(scratch)) {
    const pullX = mul(scratch.x, row.tension);
    const pullY = mul(scratch.y, row.tension);
    const pullZ = mul(scratch.z, row.tension);
    x = sub(pullX, x);
    y = sub(pullY, y);
    z = sub(pullZ, z);
    const travel = mul(f32x4.sqrt(dots(x, y, z, x, y, z)), row.inverseMass);
    x = pullX;
    y = pullY;
    z = pullZ;
    if (!v128.any_true(f32x4.gt(travel, splat(0.01 * body.contact.leastRadius)))) continue;
    body.inertia.measured = true;
    scratch.value = travel;
    for (let lane: u32 = 0; lane < 4; lane++) {
      const moved = laneAt(changetype<usize>(scratch) + offsetof<ChainScratch>('value'), lane);
      if (moved > 0) body.inertia.travel[particleIn(body, row, lane)] += moved;
    }
  }
}
