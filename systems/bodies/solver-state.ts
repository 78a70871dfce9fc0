/** What the solver remembers of a body between substeps: see kernels/assembly/solve/spring-state.ts. */
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';

/** Brings `Spring.tension` and `Spring.extension` up to date. Call it before using them, and before a spring's id is freed. */
export function storeSpringState({ kernels, elements }: State, { record }: BodyState): void {
  kernels.storeSpringState(record.address, elements.addressOf('tension'), elements.addressOf('extension'));
}
