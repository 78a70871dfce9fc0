/** The threads that are traced across irregular triangles: see components/traced-threads.ts. */
import { List, Rows } from '../memory';

/** One node of each of four threads, beside the `ChainRow` of the same index. The systems write the first four fields. */
@unmanaged
export class NodeRowRecord {
  /** A node is `fraction` of the way from the particle `near` to the particle `far`. */
  near: v128;
  far: v128;
  fraction: v128;
  /** Of the cloth that the link to the next node stands for, in m. It is 0 where there is no link. */
  width: v128;
  /** The addresses of those particles' positions. */
  nearAddress: v128;
  farAddress: v128;
  /** How far a force on the node moves each of them in a substep, in m/N. */
  nearMove: v128;
  farMove: v128;
}

@unmanaged
export class TracedRecord {
  /** 0 in a body that has no traced threads. */
  rowCount: u32;
  /** Null but in cloth of irregular triangles. */
  nodes: Rows<NodeRowRecord>;
  batchCount: u32;
  batchRows: List<u32>;
  biasBatches: u32;
  /** State, unless the chains hold it: each row's tensions, in N, and then its extensions, in m. */
  states: List<v128>;
  /** For each row of the batch that is being solved: its four nodes' positions. */
  positions: List<v128>;
  /** The shear modulus that the springs on the edges give the cloth, in N/m. */
  edgeModulus: f32;
  /** The part of that which one sweep carries, in N/m. */
  carriedModulus: f32;
  /** Whether the threads are far stiffer than the edges. */
  hasSoftEdges: bool;
  /**
   * Whether the edges are solved with the true masses in this substep, and ask for no added mass. Soft edges are, unless an
   * outside load may pull one particle from between the threads.
   */
  edgesAreCooked: bool;
}
