/** What the public handles share: they name an entity by its serial, and look it up on each use. */
import type { EntityRecord } from '../../components/entity.js';
import { isLive, removeEntities } from '../../systems/loop/lifecycle.js';
import type { State } from '../../systems/runtime/state.js';
import { BillowError } from '../errors.js';
import type { Point } from '../types/geometry.js';

/** The key of the method that returns a handle's internal state. The package does not export it. */
export const inside = Symbol('inside');

export function pointAt(values: ArrayLike<number>, at: number = 0): Point {
  return { x: values[at], y: values[at + 1], z: values[at + 2] };
}

/** Refuses a call during a tick, or after a callback has disposed of the simulation. */
export function checkIdle(state: State, call: string): void {
  if (state.status.disposed) throw new BillowError('removed', `${call}: this simulation has been disposed`);
  if (!state.status.ticking) return;
  throw new BillowError(
    'busy',
    `${call}: not allowed inside a tick or an observer of the elements; call it from an event listener or a system after renderSync`,
  );
}

const keyOf = ({ kind, serial }: EntityRecord): string => `${kind} ${serial}`;

/** Gives an entity that a restore has recreated its old handle, if the game still holds that. */
export function reviveHandle(state: State, entity: EntityRecord): boolean {
  entity.handle = state.restoreRegistry.handles.get(keyOf(entity));
  return entity.handle !== undefined;
}

export abstract class Handle<T extends EntityRecord> {
  readonly #reference: State['reference'];
  readonly #serial: number;
  readonly #noun: string;

  constructor(state: State, entity: T, noun: string) {
    this.#reference = state.reference;
    this.#serial = entity.serial;
    this.#noun = noun;
    entity.handle = this;
    state.restoreRegistry.handles.set(keyOf(entity), this);
  }

  /** The simulation's state, the entity, and the call's full name for messages. Throws once the entity is removed. */
  [inside](member: string): [state: State, entity: T, call: string] {
    const call = `${this.#noun}.${member}`;
    const { state } = this.#reference;
    const entity = this.#find();
    if (!state || !entity) throw new BillowError('removed', `${call}: this ${this.#noun} has been removed`);
    return [state, entity, call];
  }

  get [Symbol.toStringTag](): string {
    return this.#noun;
  }

  get alive(): boolean {
    return this.#find() !== undefined;
  }

  get entity(): number {
    return this[inside]('entity')[1].id;
  }

  remove(): void {
    const { state } = this.#reference;
    const entity = this.#find();
    if (state && entity) removeEntities(state, [entity]);
  }

  #find(): T | undefined {
    const { state } = this.#reference;
    const entity = state?.entities.bySerial.get(this.#serial);
    if (!state || entity?.handle !== this) return undefined;
    return state.host.pendingRemoval.size === 0 || isLive(state, entity) ? (entity as T) : undefined;
  }
}
