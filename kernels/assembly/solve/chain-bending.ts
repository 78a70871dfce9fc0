/**
 * Bending along the straight threads of flat cloth, solved directly. The bend at particle i is the vector
 * κᵢ = dᵢ/lᵢ − dᵢ₋₁/lᵢ₋₁, for spans d of rest length l. That is linear in the positions, κ = A x, so the moments μ
 * solve (A W Aᵀ + 1/k) μ = κ, whose matrix is pentadiagonal and constant. cook/chain-bending.ts factors it.
 */
import { BodyRecord } from '../layout/body';
import { BendRow, ChainBatch, ChainRow } from '../layout/chains';
import { gatherX, gatherY, gatherZ, scatter } from '../math/lanes';
import { mul, sub, zero } from '../math/vector';
import { next, previous, Rows } from '../memory';

/** Finds the bends, and substitutes forwards through L and D. */
function findMoments(body: BodyRecord, batch: ChainBatch, bend: BendRow): void {
  let row = batch.first;
  let scratch = body.chains.scratch[0];
  let x = gatherX(changetype<usize>(row));
  let y = gatherY(changetype<usize>(row));
  let z = gatherZ(changetype<usize>(row));
  let alongX = zero();
  let alongY = zero();
  let alongZ = zero();
  // The first two rows stand for the particles before the chain's start.
  scratch.x = scratch.y = scratch.z = next(scratch).x = next(scratch).y = next(scratch).z = zero();
  for (let links = batch.links; links > 0; links--, bend = next(bend), scratch = next(scratch)) {
    row = next(row);
    const nextX = gatherX(changetype<usize>(row));
    const nextY = gatherY(changetype<usize>(row));
    const nextZ = gatherZ(changetype<usize>(row));
    const inverseLength = bend.inverseLength;
    const onX = mul(sub(nextX, x), inverseLength);
    const onY = mul(sub(nextY, y), inverseLength);
    const onZ = mul(sub(nextZ, z), inverseLength);
    const before = next(scratch);
    const here = next(before);
    here.x = sub(sub(sub(onX, alongX), mul(bend.far, scratch.x)), mul(bend.near, before.x));
    here.y = sub(sub(sub(onY, alongY), mul(bend.far, scratch.y)), mul(bend.near, before.y));
    here.z = sub(sub(sub(onZ, alongZ), mul(bend.far, scratch.z)), mul(bend.near, before.z));
    x = nextX;
    y = nextY;
    z = nextZ;
    alongX = onX;
    alongY = onY;
    alongZ = onZ;
  }
}

/** Substitutes backwards through Lᵀ, and moves the particles by −W Aᵀ μ. */
function applyMoments(body: BodyRecord, batch: ChainBatch, first: BendRow): void {
  let row = changetype<Rows<ChainRow>>(batch.first)[batch.links];
  let bend = changetype<Rows<BendRow>>(first)[batch.links];
  let scratch = body.chains.scratch[batch.links + 2];
  // The moments at the next two particles, and the shear force in the next link.
  let x = zero();
  let y = zero();
  let z = zero();
  let farX = zero();
  let farY = zero();
  let farZ = zero();
  let shearX = zero();
  let shearY = zero();
  let shearZ = zero();
  for (; bend !== first; row = previous(row)) {
    const near = bend.near;
    const far = next(bend).far;
    bend = previous(bend);
    scratch = previous(scratch);
    const hereX = sub(sub(mul(scratch.x, bend.inversePivot), mul(far, farX)), mul(near, x));
    const hereY = sub(sub(mul(scratch.y, bend.inversePivot), mul(far, farY)), mul(near, y));
    const hereZ = sub(sub(mul(scratch.z, bend.inversePivot), mul(far, farZ)), mul(near, z));
    const linkX = mul(sub(x, hereX), bend.inverseLength);
    const linkY = mul(sub(y, hereY), bend.inverseLength);
    const linkZ = mul(sub(z, hereZ), bend.inverseLength);
    scatter(
      changetype<usize>(row),
      sub(linkX, shearX),
      sub(linkY, shearY),
      sub(linkZ, shearZ),
      next(bend).inverseMass,
    );
    farX = x;
    farY = y;
    farZ = z;
    x = hereX;
    y = hereY;
    z = hereZ;
    shearX = linkX;
    shearY = linkY;
    shearZ = linkZ;
  }
  scatter(changetype<usize>(row), shearX, shearY, shearZ, f32x4.neg(bend.inverseMass));
}

export function solveChainBending(body: BodyRecord): void {
  const chains = body.chains;
  for (let i = chains.firstStructural, first: u32 = 0; i < chains.batchCount; i++) {
    const batch = chains.batches[i];
    findMoments(body, batch, chains.bends[first]);
    applyMoments(body, batch, chains.bends[first]);
    first += batch.links + 1;
  }
}
