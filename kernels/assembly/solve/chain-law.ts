/** Each link's extension in a substep, as a line in its tension: the law in material.ts, and the stop at `maxStretch`. */
import { MIN_LINK_COMPLIANCE, MIN_STRETCH_LIMIT_DAMPING } from '../../tolerances/solve';
import { BodyRecord } from '../layout/body';
import { ChainRow, ChainScratch, LinkLawRecord } from '../layout/chains';
import { add, addProduct, div, mul, splat, sub } from '../math/vector';
import { next } from '../memory';
import { dampingMemory, maxStiffness, yieldFactor } from './material';

/** With `again`, each link starts from the extension that an earlier iteration has reached. */
export function setLinkLaw(body: BodyRecord, again: bool): void {
  const law = body.linkLaw;
  const memory = dampingMemory(body);
  const softening = yieldFactor(body);
  const capMemory = max<f32>(memory, MIN_STRETCH_LIMIT_DAMPING);
  const rigid: f32 = 1 / maxStiffness(body);
  law.memory = splat(again ? 1 : memory * softening);
  law.softening = splat(softening);
  law.capStrain = splat(body.params.maxStretch * body.constraints.pinStretch - 1);
  law.capRelease = splat(again ? 0 : 1 - capMemory);
  law.rigid = splat(rigid * (1 - memory));
  law.capCompliance = splat(rigid * softening * (1 - capMemory));
  law.minCompliance = splat(MIN_LINK_COMPLIANCE);
}

/** Writes the `offset` and `compliance` of a row's links. */
// @inline
export function applyLinkLaw(law: LinkLawRecord, row: ChainRow, scratch: ChainScratch): void {
  const extension = row.extension;
  scratch.offset = mul(extension, law.memory);
  scratch.compliance = mul(row.compliance, law.softening);
  const atCap = mul(law.capStrain, row.restLength);
  const capped = f32x4.gt(extension, atCap);
  if (!v128.any_true(capped)) return;
  // Past `maxStretch` a link has the least compliance. Its tension is continuous with the spring's at that length.
  const start = sub(atCap, mul(atCap, div(law.rigid, row.compliance)));
  const offset = addProduct(extension, sub(start, extension), law.capRelease);
  const bothW = add(row.inverseMass, next(row).inverseMass);
  scratch.offset = v128.bitselect(offset, scratch.offset, capped);
  scratch.compliance = v128.bitselect(
    addProduct(law.capCompliance, bothW, law.minCompliance),
    scratch.compliance,
    capped,
  );
}
