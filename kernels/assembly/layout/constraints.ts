/** A body's constraints, cooked for one length of substep. */
import { List, Rows } from '../memory';

/** Four springs that share no particle. */
@unmanaged
export class SpringBatch {
  /** The addresses of the ends' positions. */
  a0: usize;
  a1: usize;
  a2: usize;
  a3: usize;
  b0: usize;
  b1: usize;
  b2: usize;
  b3: usize;
  restLength: v128;
  /** W / (W + α/h²), with W the sum of the inverse masses and α the compliance: the fraction of the error removed. */
  stiffnessFactor: v128;
  /** The first end's fraction of a move. */
  fraction: v128;

  /** Whether the ends of every spring weigh the same, as they do all over the inside of a grid. The first lane tells. */
  @inline
  get even(): bool {
    return load<u32>(changetype<usize>(this), offsetof<SpringBatch>('fraction')) === reinterpret<u32>(EVEN);
  }
}

/** The fraction in every lane of an even batch. No other batch has it in its first. */
export const EVEN: f32 = 0.5;

/** A hinge that is flat at rest. */
@unmanaged
export class FlatHinge {
  /** The addresses of the positions. */
  a: usize;
  b: usize;
  c: usize;
  d: usize;
  /** Each particle's weight in the bend, in 1/m. */
  gradient: v128;
  /** How far each particle moves for a unit of bend, in m. */
  response: v128;
}

@unmanaged
export class CurvedHinge {
  /** The addresses of the positions. */
  a: usize;
  b: usize;
  c: usize;
  d: usize;
  inverseMasses: v128;
  restSine: f32;
  restCosine: f32;
  /** α/h². */
  compliance: f32;
  /** A triangle squashed lower than this, in m, has no normal to speak of, and the hinge lets go. */
  leastHeight: f32;
}

/** The kinds of constraint that a sweep can visit. A body lists those that it has: see `listSets` in cook/index.ts. */
export enum ConstraintSet {
  chainBending,
  hinges,
  springs,
  /** The springs between traced threads. They are listed twice, and `edgesAreCooked` chooses the place in each substep. */
  edges,
  chains,
  count,
}

@unmanaged
export class ConstraintsRecord {
  /** See `hoist`. */
  hoisted: v128;
  /** See `dummyParticle`. */
  dummy: v128;
  /** Always zero. It stands for a list of forces that the body does not have. */
  noForce: v128;
  /** The `ConstraintSet`s, in the order of solving. The first `trueMassSetCount` have the true masses cooked into them. */
  setCount: u32;
  trueMassSetCount: u32;
  sets: List<ConstraintSet>;
  springBatchCount: u32;
  springBatches: Rows<SpringBatch>;
  /** For each lane of each batch: its spring's entity, or NONE. */
  springs: List<u32>;
  /** For each batch, in cloth: the sum of the ends' true inverse masses, in 1/kg. */
  springInverseMasses: List<v128>;
  /** For each batch, with force springs: the stiffness, in N/m. */
  springRates: List<v128>;
  /** For each batch: the extension that the springs were last solved for, in m. It is state, since the dampers read it. */
  springExtensions: List<v128>;
  flatHingeCount: u32;
  flatHinges: Rows<FlatHinge>;
  curvedHingeCount: u32;
  curvedHinges: Rows<CurvedHinge>;
  /** The first so many of each kind are solved in each substep, and the others are held. */
  solvedFlatHinges: u32;
  solvedCurvedHinges: u32;
  /** The most substeps for which bending may be held as a force, or 0 if all is solved in each. See forces/bending.ts. */
  bendingHold: u32;
  bendingForce: List<v128>;
  /** With several iterations: each hinge's Lagrange multiplier so far in this substep, as −α̃λ. */
  multipliers: List<v128>;
  /** State: the springs are 1 + this many times softer than the material. See heuristics/yielding.ts. */
  yielded: f32;
  /** How far the pins stretch the cloth between them, as a ratio. At least 1. */
  pinStretch: f32;
  /** Whether the springs' state is in the batches and chains. Otherwise it is in the Spring component. */
  holdsState: bool;
}
