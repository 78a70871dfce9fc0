/** Saves the search for paths between pins where bodies of one mesh have the same pins, as a game's spawned bodies do. */
import { BodyRecord, cookedOf } from '../layout/body';
import { PinPaths } from '../layout/cooked-topology';
import { PinPair } from '../layout/tethers';
import { lane0 } from '../math/vector';
import { clone, exists, growRows, newRecord } from '../memory';
import { cookGeodesics, usesTethers } from './geodesics';

/** As `cookGeodesics`. The topology keeps the paths of its first body that needs them at once, and needs no tethers. */
export function cookPinPaths(body: BodyRecord): void {
  const cooked = cookedOf(body);
  const tethers = body.tethers;
  const pinned = body.particles.pinned;
  const count = body.particles.count;
  const isShared =
    !usesTethers(body) && isFinite(body.params.maxStretch) && lane0(body.params.familyStiffness) > 0;
  let paths = cooked.pinPaths;
  if (
    isShared &&
    exists(paths) &&
    memory.compare(paths.pinned.addressOf(0), pinned.addressOf(0), count) === 0
  ) {
    tethers.used = tethers.hasStraightPaths = false;
    tethers.pinPairCount = paths.count;
    tethers.pinPairs = growRows(body, tethers.pinPairs, paths.count);
    memory.copy(
      changetype<usize>(tethers.pinPairs),
      changetype<usize>(paths.pairs),
      paths.count * offsetof<PinPair>(),
    );
    return;
  }
  cookGeodesics(body);
  if (!isShared || exists(paths) || tethers.pinPairCount === 0) return;
  paths = cooked.pinPaths = newRecord<PinPaths>(body.topology.cooked);
  paths.pinned = clone(paths, pinned, count);
  paths.count = tethers.pinPairCount;
  paths.pairs = clone(paths, tethers.pinPairs, paths.count * offsetof<PinPair>());
}
