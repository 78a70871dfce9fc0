/**
 * Sliding nodes: a taut rope flows through the particles at which it bends round a collider (Eulerian-on-Lagrangian
 * strands; Sueda et al. 2011).
 *
 * Straight links need more length to pass an edge than to lie with a particle on it, so they would catch there, as a chain
 * does. Instead, the particles of a wrap stay where they are, and their place in the material changes: `Particle.slid` is
 * how far each is from its own. Their added mass then stays behind too, and slows nothing. When the next particle has come
 * near, it takes over (remesh.ts), so none is far from its own place for long.
 */
import { BodyRecord } from '../../layout/body';
import { IslandRecord } from '../../layout/island';
import { growList } from '../../memory';
import { cornersOf, particleAt } from '../joints/ends';
import { listHeavyParticles, restoreTrueMasses } from '../mass/index';
import { loadSpringState } from '../spring-state';
import { hasSlid, isLink, NEXT, restLengthOf, solvedLengthAt, startOf } from './links';
import { remeshWrap, returnHome } from './remesh';
import { findWraps, holdWrap, maySlide } from './wraps';

function markTied(island: IslandRecord, body: BodyRecord): void {
  const isTied = (body.sliding.isTied = growList(body, body.sliding.isTied, body.particles.count));
  isTied.fillBytes(0, body.particles.count);
  for (let i: u32 = 0; i < 2 * island.jointCount; i++) {
    const end = island.jointEnds[i];
    for (let corners = end.body === body ? cornersOf(end) : 0; corners; corners &= corners - 1)
      isTied[particleAt(end, ctz(corners))] = true;
  }
}

function isInWrap(body: BodyRecord, link: u32): bool {
  for (let i: u32 = 0; i < body.sliding.wrapCount; i++) {
    const wrap = body.sliding.wraps[i];
    if (link > wrap.before && link <= wrap.after && (link - wrap.before) % NEXT === 0) return true;
  }
  return false;
}

/** Before a rope's prediction. */
export function beginSliding(island: IslandRecord, body: BodyRecord, substep: u32): void {
  const sliding = body.sliding;
  const wasActive = sliding.isActive;
  sliding.wrapCount = 0;
  sliding.isActive = (wasActive || substep === 0) && hasSlid(body);
  if (substep === 0) markTied(island, body);
  if (!body.constraints.holdsState) loadSpringState(body);
  if (island.pairCount > 0 && !body.skin.enabled) findWraps(island, body, substep);
  if (sliding.wrapCount > 0) sliding.isActive = true;
  sliding.hasChanged = sliding.isActive || wasActive;
  if (!sliding.hasChanged) return;
  let isRemeshed = false;
  for (let i: u32 = 0; i < sliding.wrapCount; i++)
    if (remeshWrap(island, body, sliding.wraps[i], substep)) isRemeshed = true;
  if (isRemeshed) findWraps(island, body, substep);
  if (isRemeshed && substep > 0) {
    restoreTrueMasses(body);
    listHeavyParticles(body);
  }
  for (let i: u32 = 0; i < sliding.wrapCount; i++) holdWrap(body, sliding.wraps[i]);
  const slots: u32 = 4 * body.chains.rowCount;
  for (let link: u32 = 0; link < slots; link++)
    if (maySlide(body, link) && body.particles.slid[startOf(body, link)] !== 0 && !isInWrap(body, link))
      returnHome(island, body, link, substep);
  for (let link: u32 = 0; link < slots; link++)
    if (isLink(body, link)) store<f32>(solvedLengthAt(body, link), restLengthOf(body, link));
}
