/** The input checks and errors that every renderer's binding shares. */
import { BillowError } from '../errors.js';
import { describe, isList, refusal } from '../validate.js';

/** Refuses a definition that is not an object, or that sets a field which the mesh gives. The simulation checks the rest. */
export function checkDef(def: unknown, call: string, fromMesh: string[]): void {
  if (typeof def !== 'object' || def === null || isList(def))
    throw refusal(call, 'the definition', 'an object', def);
  const field = fromMesh.find((name) => (def as Record<string, unknown>)[name] !== undefined);
  if (field)
    throw new BillowError('unknown-field', `${call}: ${field} is not a known field: the mesh gives it`);
}

/** A renderer's mesh or bone, as an error message needs it. */
export interface Named {
  readonly name: string;
}

export function meshError(call: string, mesh: Named, problem: string): BillowError {
  return new BillowError('invalid-mesh', `${call}: mesh ${describe(mesh.name)} ${problem}`);
}

export function hasMethod(value: unknown, name: string): boolean {
  return typeof (value as Record<string, unknown> | null | undefined)?.[name] === 'function';
}
