/** Why a call was refused. */
export type BillowErrorCode =
  /** A value has the wrong type or range, or a required one is missing. */
  | 'invalid-value'
  /** A definition has a field that Billow does not know. */
  | 'unknown-field'
  /** A mesh cannot be simulated. */
  | 'invalid-mesh'
  /** The handle was removed, or its simulation disposed. */
  | 'removed'
  /** Force springs would blow up at this many substeps. */
  | 'unstable'
  /** The call would pass one of the documented limits. */
  | 'limit'
  /** The call is not allowed while a tick is running. */
  | 'busy'
  /** A snapshot is truncated, corrupt, or from a newer release. */
  | 'invalid-snapshot'
  /** The runtime lacks something that Billow needs. */
  | 'unsupported';

/** What bad input throws. The message names the field and the value, and the simulation is as it was. */
export class BillowError extends Error {
  override readonly name: string = 'BillowError';
  /** Why the call was refused. */
  readonly code: BillowErrorCode;

  constructor(code: BillowErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
