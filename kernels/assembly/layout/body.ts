/**
 * What the kernels know of a body. A class whose name ends in "Record" is a layout that both languages share: the build
 * generates its TypeScript accessors. Particle indices count from the body's first particle.
 */
import { BodyKind } from '../../../components/enums';
import { ChainsRecord, LinkLawRecord, WinchRecord } from './chains';
import { CollideState } from './collide-state';
import { ConstraintsRecord } from './constraints';
import { ContactRecord } from './contact';
import { CookedTopology } from './cooked-topology';
import { ParamsRecord } from './params';
import { BoundsRecord, FrameRecord, ParticlesRecord, SleepRecord } from './particles';
import { RenderRecord } from './render';
import { SkinRecord } from './skin';
import { SlidingRecord } from './sliding';
import { SolidRecord } from './solid';
import { SolverMassRecord } from './solver-mass';
import { StrandsRecord } from './strands';
import { TethersRecord } from './tethers';
import { TracedRecord } from './traced';
import { CollisionFilters } from './filters';
import { SurfaceRecord, TopologyRecord } from './topology';
import { AirRecord } from './wind';

/** The parts lie side by side in one block, so reaching one loads no pointer. Freeing the block frees their lists. */
// @embedded
export class BodyRecord {
  params: ParamsRecord;
  particles: ParticlesRecord;
  topology: TopologyRecord;
  surface: SurfaceRecord;
  constraints: ConstraintsRecord;
  solid: SolidRecord;
  chains: ChainsRecord;
  traced: TracedRecord;
  linkLaw: LinkLawRecord;
  solverMass: SolverMassRecord;
  filters: CollisionFilters;
  tethers: TethersRecord;
  air: AirRecord;
  bounds: BoundsRecord;
  sleep: SleepRecord;
  render: RenderRecord;
  collide: CollideState;
  contact: ContactRecord;
  frame: FrameRecord;
  skin: SkinRecord;
  winch: WinchRecord;
  sliding: SlidingRecord;
  strands: StrandsRecord;
}

// @inline
export function cookedOf(body: BodyRecord): CookedTopology {
  return changetype<CookedTopology>(body.topology.cooked);
}

// @inline
export function isCloth(body: BodyRecord): bool {
  return body.params.kind === BodyKind.cloth;
}

// @inline
export function meetsAir(body: BodyRecord): bool {
  return body.params.drag + body.params.skinDrag > 0;
}

// @inline
export function isSolid(body: BodyRecord): bool {
  return body.params.kind === BodyKind.softBody;
}

// @inline
export function isRope(body: BodyRecord): bool {
  return body.params.kind === BodyKind.rope;
}

// @inline
export function isInflated(body: BodyRecord): bool {
  return body.params.pressure > 0 && body.surface.closed && body.surface.triangleCount > 0;
}

/** Whether a particle is in some cell. An unused vertex, or one of a removed piece, is not, and stays where it is. */
// @inline
export function isPresent(body: BodyRecord, particle: u32): bool {
  return body.particles.inverseMass[particle] > 0 || body.particles.mass[particle] > 0;
}

/** Whether a particle is in a piece that has come off a garment, and so no longer follows the skin. */
// @inline
export function isLoose(body: BodyRecord, particle: u32): bool {
  return body.skin.hasLoose && body.skin.loose[particle] !== 0;
}

/** The length of `constraints.multipliers`. */
export function multiplierCount(body: BodyRecord): u32 {
  return body.constraints.flatHingeCount + body.constraints.curvedHingeCount;
}

/** The address of the position that the unused lanes of a batch point at. */
// @inline
export function dummyParticle(body: BodyRecord): usize {
  return changetype<usize>(body.constraints) + offsetof<ConstraintsRecord>('dummy');
}

/**
 * Keeps a loop invariant out of its loop. V8 moves a calculation down into the loop that uses it, and repeats it on every
 * pass; it does not move a value that comes from memory.
 */
// @inline
export function hoist(body: BodyRecord, value: v128): v128 {
  body.constraints.hoisted = value;
  return body.constraints.hoisted;
}
