/**
 * The threads of a mesh of irregular triangles, which run across its triangles and not along its edges. A thread is a run of
 * segments, one in each triangle that it crosses. Some of the segments' ends are its nodes, and a link joins each node to the
 * next. Everything is given by corners of the rest mesh's cells, so it follows the cells through tears.
 */
export interface TracedThreads {
  /** Segment s runs from point 2 s to point 2 s + 1. Point i is `fractions[i]` of the way between its two `corners`. */
  corners: Uint32Array;
  fractions: Float32Array;
  /** The rows of each batch, in the order of solving. A row has four slots, one for each lane. */
  rows: Uint32Array;
  /** The first so many batches are at 45° to the grain. */
  biasBatches: number;
  /** For each slot: its node's point, or `NO_NODE`. */
  nodes: Uint32Array;
  /** For each slot: the width of cloth that the link to the next row stands for, in m. It is 0 where there is no link. */
  widths: Float32Array;
  /** The slots whose node or link lies in cell c are `cellSlots[cellStarts[c]]` up to `cellSlots[cellStarts[c + 1]]`. */
  cellStarts: Uint32Array;
  cellSlots: Uint32Array;
}

export const NO_NODE = 0xffffffff;
