/** A body's skin as rows of floats, one row for each particle of the untorn mesh. */
import { SkinPointRecord, SkinPointRecordOffsets } from './generated/records.js';

const offsets = { ...SkinPointRecordOffsets.f32, ...SkinPointRecordOffsets.v128 };

/** Where each value starts in a row. */
export const SkinField = Object.fromEntries(
  Object.entries(offsets).map(([name, bytes]) => [name, bytes / Float32Array.BYTES_PER_ELEMENT]),
) as typeof offsets;
export const SKIN_FLOATS: number = SkinPointRecord.BYTES / Float32Array.BYTES_PER_ELEMENT;
