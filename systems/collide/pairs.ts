/** Lists, for each island, the bodies and colliders that may touch. */
import { restitutionOf } from '../../components/collider.js';
import { Shape } from '../../components/enums.js';
import { sameRow } from '../../components/storage/tables.js';
import { has, Has, isDynamic } from '../../components/tags.js';
import type { Strands } from '../../components/topology.js';
import { PairRecord, ProximityCacheRecord } from '../../kernels/generated/records.js';
import {
  CREEP_ACCELERATION,
  MAX_CAPSULE_PADDING,
  MIN_CONTACT_THICKNESS,
  OVERLAP_RECOVERY_SPEED,
  SNAG_ACCELERATION,
  SQUEEZE_ACCELERATION,
} from '../../kernels/tolerances/collide.js';
import { PARTICLE_RADIUS_FACTOR } from '../../kernels/tolerances/self-collide.js';
import type { BodyState, ColliderState, Island } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { drivesCorner } from './approach.js';
import { placePair } from './pair.js';

/**
 * The order in which colliders are solved. If two squeeze a body the later one wins, so static ones come late, and last
 * come meshes and planes, through which a particle could not return.
 */
const Rank = { dynamic: 0, moving: 1, still: 2, mesh: 3, plane: 4 } as const;

function rankOf(state: State, collider: ColliderState): number {
  const { Anchor, Transform } = state.tables;
  if (isDynamic(collider)) return Rank.dynamic;
  if (collider.record.shape === Shape.plane) return Rank.plane;
  if (!sameRow(Anchor.previousPosition, Transform.position, collider.slot, 3)) return Rank.moving;
  return collider.mesh || collider.heights ? Rank.mesh : Rank.still;
}

/** Whether the collider is of the character whose bones the body stands for. See `solve/strands.ts` in the kernels. */
function isOwn({ topology: { strands } }: BodyState, collider: ColliderState): boolean {
  return (
    strands !== undefined &&
    !collider.mesh &&
    !collider.heights &&
    !isDynamic(collider) &&
    strands.colliders.includes(collider.serial)
  );
}

function makeRoom({ heap }: State, { record, bodies }: Island): void {
  let pairs = 0;
  let caches = 0;
  for (const body of bodies) {
    pairs += body.nearColliders.length;
    if (body.topology.strands)
      for (const collider of body.nearColliders) pairs -= Number(isOwn(body, collider));
    for (const { mesh } of body.nearColliders) if (mesh) caches += body.record.particles.count;
  }
  record.pairCount = pairs;
  if (pairs === 0) return;
  record.pairs = heap.reserve(record.pairs, pairs * PairRecord.BYTES, record.address);
  record.proximityCaches = heap.reserve(
    record.proximityCaches,
    caches * ProximityCacheRecord.BYTES,
    record.address,
  );
  heap.u8.fill(0, record.proximityCaches, record.proximityCaches + caches * ProximityCacheRecord.BYTES);
}

/**
 * Keeps the particles of cloth so far from a capsule that the triangles between them clear it too, if that adds little. With
 * the circumradius ρ, the capsule's radius r and the clearance c, they then stay √((r + c)² + ρ²) from its axis.
 */
function padAgainstCapsule(
  pair: PairRecord,
  body: BodyState,
  { record }: ColliderState,
  isImpact: boolean,
): void {
  const radius = record.leastRadius;
  const circumradius = body.record.contact.greatestRadius / PARTICLE_RADIUS_FACTOR;
  const reach = Math.sqrt(
    (radius + pair.clearance) * (radius + pair.clearance) + circumradius * circumradius,
  );
  const padding = reach - radius - pair.thickness;
  // A thinner capsule could pass between the particles.
  if (!(padding > 0 && padding <= MAX_CAPSULE_PADDING * pair.thickness && circumradius <= radius)) return;
  pair.thickness += padding;
  // An impact stretches edges faster than they are measured.
  if (!isImpact) pair.coveredEdge = 2 * Math.sqrt(reach * reach - radius * radius);
}

/** A floor is often a box. One that reaches past the body on all four sides is no edge to be snagged on. */
function isGround(body: BodyState, { heights, record, box }: ColliderState): boolean {
  if (heights || record.shape === Shape.plane) return true;
  const covers = (k: number): boolean => box[k] < body.box[k] && box[3 + k] > body.box[3 + k];
  return record.shape === Shape.box && covers(0) && covers(2);
}

function writeBodyPair(
  state: State,
  pair: PairRecord,
  body: BodyState,
  collider: ColliderState,
  substeps: number,
): void {
  const { Collider, Material } = state.tables;
  const step = 1 / (state.settings.tickRate * substeps);
  pair.collider = collider.record.address;
  pair.slot = collider.slot;
  pair.serial = collider.serial;
  pair.dynamic = Number(isDynamic(collider));
  pair.isLoad = Number(isDynamic(collider) || drivesCorner(state, body, collider));
  pair.friction = Math.sqrt(Material.friction[body.slot] * Collider.friction[collider.slot]);
  pair.restitution = restitutionOf(Collider, collider.slot);
  pair.recovery = OVERLAP_RECOVERY_SPEED / (state.settings.tickRate * substeps);
  pair.setImpulse(0, 0, 0);
  pair.setAngularImpulse(0, 0, 0);
  state.heap.f32.fill(0, pair.loadNormalAt, pair.loadPointAt + 4);
  pair.body = body.record.address;
  pair.thickness = Math.max(Material.thickness[body.slot], MIN_CONTACT_THICKNESS);
  // A prop must find a level surface, and not a bump at each particle. So must a corner, and what a rope slides over.
  pair.clearance = pair.isLoad || has(body, Has.Rope) ? pair.thickness : pair.thickness / 2;
  pair.coveredEdge = 0;
  pair.squeeze = SQUEEZE_ACCELERATION * step * step;
  pair.creep = CREEP_ACCELERATION * step * step;
  // A dynamic collider yields and so cannot snag a particle, and no particle may be released into the ground.
  const holds = (pair.dynamic && !collider.steered) || isGround(body, collider);
  pair.snagDepth = holds ? Infinity : SNAG_ACCELERATION * step * step;
}

/** Whether the collider may touch the body in this tick. It borrows the island's first pair, so call it before they are written. */
export function mayHit(state: State, { record }: Island, body: BodyState, collider: ColliderState): boolean {
  const { pair } = state.scratch;
  pair.address = record.pairs = state.heap.reserve(record.pairs, PairRecord.BYTES, record.address);
  pair.body = body.record.address;
  pair.collider = collider.record.address;
  pair.dynamic = 0;
  placePair(state, pair, collider, state.tables.Transform.position, 3 * body.slot);
  state.kernels.reserveCollideState(body.record.address, body.nearColliders.length);
  return Boolean(state.kernels.mayHit(pair.address));
}

function pairOwnColliders(state: State, body: BodyState, { colliders }: Strands, substeps: number): void {
  const { strands, address } = body.record;
  const { pair } = state.scratch;
  const next = pair.address;
  strands.pairCount = 0;
  strands.pairs = state.heap.reserve(strands.pairs, (colliders.length + 1) * PairRecord.BYTES, address);
  for (const collider of body.nearColliders) {
    if (!isOwn(body, collider)) continue;
    pair.address = strands.pairs + strands.pairCount++ * PairRecord.BYTES;
    writeBodyPair(state, pair, body, collider, substeps);
    placePair(state, pair, collider, state.tables.Transform.position, 3 * body.slot);
    pair.slot = colliders.indexOf(collider.serial);
  }
  pair.address = next;
}

export function pairColliders(state: State): void {
  const { kernels, tables } = state;
  const { pair } = state.scratch;
  for (const island of state.islands.awake) {
    makeRoom(state, island);
    pair.address = island.record.pairs;
    let caches = island.record.proximityCaches;
    for (const body of island.bodies) {
      if (body.topology.strands) pairOwnColliders(state, body, body.topology.strands, island.substeps);
      if (body.nearColliders.length === 0) continue;
      kernels.reserveCollideState(body.record.address, body.nearColliders.length);
      for (let rank: number = Rank.dynamic; rank <= Rank.plane; rank++) {
        for (const collider of body.nearColliders) {
          if (rankOf(state, collider) !== rank || isOwn(body, collider)) continue;
          writeBodyPair(state, pair, body, collider, island.substeps);
          if (collider.record.shape === Shape.capsule && !pair.dynamic && has(body, Has.Cloth))
            padAgainstCapsule(pair, body, collider, island.record.impact);
          placePair(state, pair, collider, tables.Transform.position, 3 * body.slot);
          pair.proximityCaches = caches;
          if (collider.mesh) caches += body.record.particles.count * ProximityCacheRecord.BYTES;
          if (collider.record.closed) kernels.findExits(pair.address, state.clock.ticks % 0x40000000);
          pair.address += PairRecord.BYTES;
        }
      }
    }
  }
}
