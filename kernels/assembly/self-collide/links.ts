/** Decides, once a tick, by what kind of contact each body meets itself and each of its neighbours. */
import { reserveRows } from '../memory';
import { BodyRecord } from '../records';
import { vector } from '../vector';
import { isSolid, Kind, Scope } from './records';

/** The values of `selfCollision`. */
const BY_PARTICLES = 1;
const BY_SURFACE = 2;

/**
 * How fast an overlap shrinks at most, in m/s. Particles must be quick, or layers under a blow sink through one
 * another; surfaces have a core that is guarded, and any quicker they shake where they are squeezed.
 */
const PARTICLE_RECOVERY: f32 = 2;
const SURFACE_RECOVERY: f32 = 0.3;

/**
 * Edges keep this share of the gap, so that they stand by until vertices and triangles alone would not do. With more,
 * an edge that is only just a ridge bears a load in one tick and not in the next, and squeezed sheets never lie still.
 */
const EDGE_SHARE: f32 = 0.4;
/** The same within one body, whose folds are ridges throughout, and settle sooner when their edges bear some load. */
const OWN_EDGE_SHARE: f32 = 0.75;

/** Adds a link to the list of `owner`, which is one of its two bodies. */
function addLink(owner: BodyRecord, first: BodyRecord, second: BodyRecord, kind: Kind, scope: Scope): void {
  const contact = owner.contact;
  if (contact.linkCount === contact.linkCapacity) {
    contact.linkCapacity += 3 + (contact.linkCapacity >> 1);
    contact.links = reserveRows(owner, contact.links, contact.linkCapacity);
  }
  const link = contact.links[contact.linkCount++];
  link.offset = vector(
    f32(first.originX - second.originX),
    f32(first.originY - second.originY),
    f32(first.originZ - second.originZ),
  );
  link.owner = owner;
  link.first = first;
  link.second = second;
  link.kind = kind;
  link.scope = scope;
  link.gap =
    kind === Kind.particles
      ? max<f32>(first.thickness, first.contact.greatestRadius) * 2
      : (first.thickness + second.thickness) *
        (kind === Kind.edgeEdge ? (first === second ? OWN_EDGE_SHARE : EDGE_SHARE) : 1);
  if (kind === Kind.buried) link.gap = 0;
  link.friction = sqrt<f32>(first.friction * second.friction);
  link.step = owner.step;
  link.recovery = owner.step * (kind === Kind.particles ? PARTICLE_RECOVERY : SURFACE_RECOVERY);
  link.cradles = isSolid(first) !== isSolid(second) && (isSolid(first) ? second : first).pinCount > 0;
  link.slack = -1;
  link.count = 0;
  first.linked = second.linked = true;
}

function linkSurfaces(first: BodyRecord, second: BodyRecord, scope: Scope): void {
  addLink(first, first, second, Kind.edgeEdge, scope);
  addLink(first, first, second, Kind.vertexTriangle, scope);
  if (first === second) return;
  addLink(first, second, first, Kind.vertexTriangle, scope);
  if (isSolid(second)) addLink(first, first, second, Kind.buried, scope);
  if (isSolid(first)) addLink(first, second, first, Kind.buried, scope);
}

/** Starts a body's tick with only the links that it has with itself. Its pieces always meet. */
export function linkWithin(body: BodyRecord): void {
  const contact = body.contact;
  contact.linkCount = 0;
  body.linked = contact.hasNormals = false;
  const broken = contact.pieceCount > 1;
  if (body.selfCollision === BY_SURFACE) {
    linkSurfaces(body, body, Scope.all);
  } else if (broken && isSolid(body)) {
    linkSurfaces(body, body, Scope.otherPieces);
    if (body.selfCollision === BY_PARTICLES) addLink(body, body, body, Kind.particles, Scope.samePiece);
  } else if (body.selfCollision === BY_PARTICLES) {
    addLink(body, body, body, Kind.particles, Scope.all);
  } else if (broken) {
    addLink(body, body, body, Kind.particles, Scope.otherPieces);
  }
}

/** Links two bodies that may touch in this tick, the older first. They meet by their surfaces, whatever their settings. */
export function linkBetween(first: BodyRecord, second: BodyRecord): void {
  linkSurfaces(first, second, Scope.all);
}
