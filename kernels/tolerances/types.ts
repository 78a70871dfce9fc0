/**
 * AssemblyScript's number types, as TypeScript sees them. The tolerances are read by both compilers, so they may be only
 * numbers, and scripts/kernels/preprocess.ts drops their imports of this file. A tolerance with no unit is a pure number.
 */
export type f32 = number;
export type i32 = number;
export type u32 = number;
