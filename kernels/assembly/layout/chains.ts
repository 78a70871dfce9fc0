/** The threads of woven cloth, each cooked into a chain of springs that is solved directly. */
import { List, Rows } from '../memory';
import { NodeRowRecord } from './traced';

/** One particle of each of four chains, and the link from it to the next. The last row of a batch has no link. */
@unmanaged
export class ChainRow {
  /** The addresses of the positions. A chain that has ended repeats its last, with no inverse mass. */
  particles: v128;
  /** h²/m: how far a force moves the particle in a substep, in m/N. */
  inverseMass: v128;
  restLength: v128;
  /** Of the spring and its damper together over a substep, in m/N. */
  compliance: v128;
  /** The most tension over length that may be applied explicitly, in N/m: it moves a particle by half a link. */
  limit: v128;
  /** State, as of the last substep: in N, and in m over the rest length. */
  tension: v128;
  extension: v128;
}

/** Four chains that share no particle. */
@unmanaged
export class ChainBatch {
  first: ChainRow;
  /** Of traced threads: the first row's nodes. */
  nodes: NodeRowRecord;
  /** The links of the longest. */
  links: u32;
  /**
   * The fraction of its `limit` with which a link can push. Real cloth buckles between the particles under a greater
   * force.
   */
  pushFraction: f32;
  /** Whether any tension is so high that part of it must be applied implicitly. */
  loaded: bool;
  /** Whether some link is far shorter than its neighbour, which then has a lower `limit`. */
  isUneven: bool;
}

/** Bending at one particle of each of four chains: its row of the factors L D Lᵀ. See solve/chain-bending.ts. */
@unmanaged
export class BendRow {
  /** 1 over the rest length of the link to the next particle. */
  inverseLength: v128;
  /** h²/m, for the true mass. */
  inverseMass: v128;
  /** L's entries for the particle before, and the one before that. */
  near: v128;
  far: v128;
  /** 1/D; 0 where the chain bends freely. */
  inversePivot: v128;
}

/** What one pass along a batch leaves for the next. */
@unmanaged
export class ChainScratch {
  x: v128;
  y: v128;
  z: v128;
  /** The unknown of this row is `value` + `ratio` × that of a neighbour. */
  value: v128;
  ratio: v128;
  length: v128;
  /** The part of the tension over length that is applied implicitly, in N/m. */
  implicit: v128;
  /** The link's law in this substep: extension = `offset` + `compliance` × tension. */
  offset: v128;
  compliance: v128;
}

/** What the law of every link has in common, the same in each lane. See solve/chain-law.ts. */
@unmanaged
export class LinkLawRecord {
  /** β, and how many times larger the compliance is than as cooked. */
  memory: v128;
  softening: v128;
  /** The strain at `maxStretch`, and the 1 − β of a link that is past it. */
  capStrain: v128;
  capRelease: v128;
  /** In m/N: the stiffest spring's compliance, with the material's damper and with that of the cap. */
  rigid: v128;
  capCompliance: v128;
  minCompliance: v128;
}

/** A rope's winches, in one tick. See solve/winch.ts. */
@unmanaged
export class WinchRecord {
  /** By how much the first segment and the last have grown from the start of the tick to its end, in m. */
  firstTravel: f32;
  lastTravel: f32;
  /** Where the chains hold those segments' rest lengths. */
  firstAddress: usize;
  lastAddress: usize;
}

@unmanaged
export class ChainsRecord {
  batchCount: u32;
  batches: Rows<ChainBatch>;
  /** The shear threads come before this batch, and the structural ones from it on. */
  firstStructural: u32;
  rowCount: u32;
  rows: Rows<ChainRow>;
  /** For each lane of each row: its link's spring entity, or NONE. */
  springs: List<u32>;
  /** One for each row of the structural batches, if `bending`. */
  bends: Rows<BendRow>;
  bending: bool;
  scratch: Rows<ChainScratch>;
  /** No link pushes with more than this, in N/m. */
  mostPush: f32;
  /** For a rope of uneven links, the same in N. Otherwise 0. */
  evenPush: f32;
}
