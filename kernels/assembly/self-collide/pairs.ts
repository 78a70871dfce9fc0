/** Decides, once a tick, by what kind of contact each body meets itself and each of its neighbours. */
import { SelfCollision } from '../../../components/enums';
import { BodyRecord, isRope, isSolid } from '../layout/body';
import { ContactKind, contactPairsOf, ContactScope } from '../layout/contact-pair';
import { vector } from '../math/vector';
import { growRows } from '../memory';

/**
 * How fast an overlap shrinks at most, in m/s. Particles must be quick, or layers under a blow sink through one
 * another; surfaces have a core that is guarded, and any quicker they shake where they are squeezed.
 */
const PARTICLE_RECOVERY: f32 = 2;
const SURFACE_RECOVERY: f32 = 0.3;

/**
 * Edges keep this share of the gap, so that they stand by until vertices and triangles alone would not do. With more,
 * an edge that is only just a feature edge bears a load in one tick and not in the next, and squeezed sheets never
 * lie still.
 */
const EDGE_SHARE: f32 = 0.4;
/**
 * The same within one body, whose folds are feature edges throughout, and come to rest sooner when their edges bear
 * some load.
 */
const OWN_EDGE_SHARE: f32 = 0.75;

/** Adds a pair to the list of `owner`, which is one of its two bodies. */
function addPair(
  owner: BodyRecord,
  first: BodyRecord,
  second: BodyRecord,
  kind: ContactKind,
  scope: ContactScope,
): void {
  const contact = owner.contact;
  if (contact.pairCount === contact.pairCapacity) {
    contact.pairCapacity += 3 + (contact.pairCapacity >> 1);
    contact.pairs = changetype<usize>(growRows(owner, contactPairsOf(contact), contact.pairCapacity));
  }
  const pair = contactPairsOf(contact)[contact.pairCount++];
  pair.offset = vector(
    f32(first.particles.originX - second.particles.originX),
    f32(first.particles.originY - second.particles.originY),
    f32(first.particles.originZ - second.particles.originZ),
  );
  pair.owner = owner;
  pair.first = first;
  pair.second = second;
  pair.kind = kind;
  pair.scope = scope;
  pair.gap =
    kind === ContactKind.particles
      ? max<f32>(first.params.thickness, first.contact.greatestRadius) * 2
      : (first.params.thickness + second.params.thickness) *
        (kind === ContactKind.edgeEdge ? (first === second ? OWN_EDGE_SHARE : EDGE_SHARE) : 1);
  if (kind === ContactKind.vertexTetrahedron) pair.gap = 0;
  pair.friction = sqrt<f32>(first.params.friction * second.params.friction);
  pair.step = owner.params.step;
  pair.recovery = owner.params.step * (kind === ContactKind.particles ? PARTICLE_RECOVERY : SURFACE_RECOVERY);
  pair.searchMargin = -1;
  pair.count = 0;
  first.contact.hasPairs = second.contact.hasPairs = true;
}

function addSurfacePairs(first: BodyRecord, second: BodyRecord, scope: ContactScope): void {
  addPair(first, first, second, ContactKind.edgeEdge, scope);
  addPair(first, first, second, ContactKind.vertexTriangle, scope);
  if (first === second) return;
  addPair(first, second, first, ContactKind.vertexTriangle, scope);
  if (isSolid(second)) addPair(first, first, second, ContactKind.vertexTetrahedron, scope);
  if (isSolid(first)) addPair(first, second, first, ContactKind.vertexTetrahedron, scope);
}

/** Starts a body's tick with only the pairs that it has with itself. Its pieces always meet. */
export function addPairsWithin(body: BodyRecord): void {
  const contact = body.contact;
  contact.pairCount = 0;
  body.contact.hasPairs = contact.hasNormals = false;
  if (isRope(body)) return;
  const broken = body.topology.pieceCount > 1;
  if (body.params.selfCollision === SelfCollision.surface) {
    addSurfacePairs(body, body, ContactScope.all);
  } else if (broken && isSolid(body)) {
    addSurfacePairs(body, body, ContactScope.otherPieces);
    if (body.params.selfCollision === SelfCollision.particles)
      addPair(body, body, body, ContactKind.particles, ContactScope.samePiece);
  } else if (body.params.selfCollision === SelfCollision.particles) {
    addPair(body, body, body, ContactKind.particles, ContactScope.all);
  } else if (broken) {
    addPair(body, body, body, ContactKind.particles, ContactScope.otherPieces);
  }
}

/**
 * Pairs two bodies that may touch in this tick, the older first. They meet by their surfaces, whatever their
 * settings.
 */
export function addPairsBetween(first: BodyRecord, second: BodyRecord): void {
  if (!isRope(first) && !isRope(second)) addSurfacePairs(first, second, ContactScope.all);
}
