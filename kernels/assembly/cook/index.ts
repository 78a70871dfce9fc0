/** Cooking derives the solver's caches from the components, in three stages. Each needs the ones before it. */
import { BodyRecord, isRope, meetsAir, multiplierCount } from '../layout/body';
import { reserveList } from '../memory';
import { cookOffsets } from '../solve/mass/index';
import { storeSpringState } from '../solve/spring-state';
import { cookChains } from './chains';
import { cookFaces } from './faces';
import { cookGeodesics } from './geodesics';
import { cookHinges } from './hinges';
import { cookMasses } from './masses';
import { cookRope, cookRopeBending, cookRopeDamping } from './rope';
import { cookFrequency, cookSpringBatches } from './spring-batches';
import { cookTetherBatches } from './tether-batches';
import { cookVolumes } from './volumes';

/** After a change of material or pins. */
export function cookMassesAndPins(body: BodyRecord): void {
  cookMasses(body);
  if (body.solverMass.offsetCount > 0) cookOffsets(body);
  if (isRope(body)) cookRope(body);
  cookFrequency(body);
  cookGeodesics(body);
  if (meetsAir(body)) cookFaces(body);
}

/** After a change of the substep, which is in s, or a move of the particle columns. */
export function cookBatches(body: BodyRecord, step: f32, isStale: bool): void {
  storeSpringState(body, body.topology.springTension, body.topology.springExtension);
  body.params.step = step;
  if (isRope(body)) cookRopeDamping(body);
  cookSpringBatches(body);
  cookChains(body, isStale);
  if (isRope(body)) cookRopeBending(body);
  else cookHinges(body);
  cookVolumes(body);
  cookTetherBatches(body);
  if (body.params.iterations > 1)
    body.constraints.multipliers = reserveList(body, body.constraints.multipliers, multiplierCount(body));
}
