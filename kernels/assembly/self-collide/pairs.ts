/** Decides, once a tick, by what kind of contact each body meets itself and each of its neighbours. */
import { SelfCollision } from '../../../components/enums';
import {
  EDGE_GAP_FRACTION,
  OWN_EDGE_GAP_FRACTION,
  PARTICLE_RECOVERY_SPEED,
  SURFACE_RECOVERY_SPEED,
} from '../../tolerances/self-collide';
import { FLUSH_GAP } from '../../tolerances/rigid';
import { BodyRecord, isCloth, isRope, isSolid } from '../layout/body';
import {
  ContactKind,
  ContactPair,
  contactPairsOf,
  ContactScope,
  meetsBySurface,
} from '../layout/contact-pair';
import { filterBitOf } from '../layout/filters';
import { vector, zero } from '../math/vector';
import { growList, growRows, Rows } from '../memory';
import { markTangles } from './tangles';
import { resumeContacts } from './warm-start';

// @inline
export function isPair(pair: ContactPair, firstSerial: u32, secondSerial: u32, kind: ContactKind): bool {
  return pair.firstSerial === firstSerial && pair.secondSerial === secondSerial && pair.kind === kind;
}

/** Adds to the owner's list the same pair of the last tick, with all that it remembers, or else an empty one. */
export function takePair(
  owner: BodyRecord,
  firstSerial: u32,
  secondSerial: u32,
  kind: ContactKind,
): ContactPair {
  const contact = owner.contact;
  const pairs = growList(owner, contactPairsOf(contact), contact.knownCount + 1);
  contact.pairs = changetype<usize>(pairs);
  let at = contact.pairCount;
  while (at < contact.knownCount && !isPair(pairs[at], firstSerial, secondSerial, kind)) at++;
  const pair = growRows(owner, changetype<Rows<ContactPair>>(pairs[at]), 1)[0];
  if (at === contact.knownCount) {
    contact.knownCount++;
    pair.firstSerial = firstSerial;
    pair.secondSerial = secondSerial;
    pair.kind = kind;
    pair.contactCount = 0;
    pair.supersetMargin = 0;
  }
  pairs[at] = pairs[contact.pairCount];
  pairs[contact.pairCount++] = pair;
  return pair;
}

/** Adds a pair to the list of `owner`, which is one of its two bodies. */
function addPair(
  owner: BodyRecord,
  first: BodyRecord,
  second: BodyRecord,
  kind: ContactKind,
  scope: ContactScope,
): void {
  const pair = takePair(owner, first.contact.serial, second.contact.serial, kind);
  pair.offset = vector(
    f32(first.particles.originX - second.particles.originX),
    f32(first.particles.originY - second.particles.originY),
    f32(first.particles.originZ - second.particles.originZ),
  );
  pair.owner = owner;
  pair.first = first;
  pair.second = second;
  pair.hasRope = isRope(first) || isRope(second);
  let gap =
    kind === ContactKind.particles
      ? max<f32>(first.params.thickness, first.contact.greatestRadius) * 2
      : (first.params.thickness + second.params.thickness) *
        (kind === ContactKind.edgeEdge && !pair.hasRope
          ? first === second
            ? OWN_EDGE_GAP_FRACTION
            : EDGE_GAP_FRACTION
          : 1);
  pair.firstFilterBit = filterBitOf(first.filters, changetype<usize>(second));
  pair.secondFilterBit = filterBitOf(second.filters, changetype<usize>(first));
  if (pair.firstFilterBit && first !== second && isSolid(first) && isSolid(second))
    gap = min<f32>(gap, 2 * FLUSH_GAP);
  if (gap !== pair.gap || scope !== pair.scope) pair.supersetMargin = 0;
  pair.scope = scope;
  pair.gap = kind === ContactKind.vertexTetrahedron ? 0 : gap;
  pair.friction = sqrt<f32>(first.params.friction * second.params.friction);
  if (meetsBySurface(pair)) resumeContacts(pair);
  pair.step = owner.params.step;
  pair.recovery =
    owner.params.step * (kind === ContactKind.particles ? PARTICLE_RECOVERY_SPEED : SURFACE_RECOVERY_SPEED);
  pair.searchMargin = -1;
  pair.count = 0;
  pair.isReleased = false;
  pair.impulse = pair.loadNormal = pair.loadPoint = zero();
  first.contact.hasPairs = second.contact.hasPairs = true;
}

function addSurfacePairs(first: BodyRecord, second: BodyRecord, scope: ContactScope): void {
  first.contact.hasSurfacePairs = second.contact.hasSurfacePairs = true;
  addPair(first, first, second, ContactKind.edgeEdge, scope);
  addPair(first, first, second, ContactKind.vertexTriangle, scope);
  if (first === second) return;
  addPair(first, second, first, ContactKind.vertexTriangle, scope);
  if (isSolid(second)) addPair(first, first, second, ContactKind.vertexTetrahedron, scope);
  if (isSolid(first)) addPair(first, second, first, ContactKind.vertexTetrahedron, scope);
}

/**
 * Starts a body's tick with only the pairs that it has with itself. Its pieces always collide. `mode` is not `auto`.
 * Returns whether the body may be tangled in the next tick, given whether it may be tangled in this tick.
 */
export function addPairsWithin(body: BodyRecord, serial: u32, mode: SelfCollision, mayBeTangled: bool): bool {
  const contact = body.contact;
  contact.serial = serial;
  contact.knownCount = contact.pairCount;
  contact.pairCount = 0;
  contact.hasPairs = contact.hasSurfacePairs = contact.isTangled = contact.hasNormals = false;
  // Its last piece has been removed.
  if (contact.vertexCount === 0) return false;
  // Strands of hair are separate pieces too, but were modelled to overlap.
  const broken = body.topology.pieceCount > 1 && body.strands.jointCount === 0;
  if (mode === SelfCollision.surface || (isRope(body) && mode !== SelfCollision.off)) {
    addSurfacePairs(body, body, ContactScope.all);
  } else if (broken && !isCloth(body)) {
    addSurfacePairs(body, body, ContactScope.otherPieces);
    if (mode === SelfCollision.particles)
      addPair(body, body, body, ContactKind.particles, ContactScope.samePiece);
  } else if (mode === SelfCollision.particles) {
    addPair(body, body, body, ContactKind.particles, ContactScope.all);
  } else if (broken) {
    addPair(body, body, body, ContactKind.particles, ContactScope.otherPieces);
  }
  if (!isCloth(body)) return false;
  return mode !== SelfCollision.particles || (mayBeTangled && markTangles(contactPairsOf(contact)[0]));
}

/**
 * Pairs two bodies that may touch in this tick, the older first. They meet by their surfaces, whatever their
 * settings.
 */
export function addPairsBetween(first: BodyRecord, second: BodyRecord): void {
  addSurfacePairs(first, second, ContactScope.all);
}
