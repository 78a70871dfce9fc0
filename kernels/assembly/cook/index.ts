/** Cooking derives the solver's caches from the components, in three stages. Each needs the ones before it. */
import { reserveList } from '../memory';
import { BodyRecord } from '../records';
import { cookFaces } from './faces';
import { cookGeodesics } from './geodesics';
import { cookHinges } from './hinges';
import { cookMasses } from './masses';
import { cookSpringBatches } from './spring-batches';
import { cookTetherBatches } from './tether-batches';
import { cookVolumes } from './volumes';
import { giveCount } from '../solve/index';

export { cookSurface } from './surface';

/** After a change of material or pins. */
export function cookWeights(body: BodyRecord): void {
  cookMasses(body);
  cookGeodesics(body);
  if (body.drag > 0 || body.skinDrag > 0) cookFaces(body);
}

/** After a change of the substep, which is in s, or a move of the particle columns. */
export function cookBatches(body: BodyRecord, step: f32): void {
  body.step = step;
  cookSpringBatches(body);
  cookHinges(body);
  cookVolumes(body);
  cookTetherBatches(body);
  if (body.iterations > 1) body.give = reserveList(body, body.give, giveCount(body));
}
