/** What the public handles share: they name a thing by its serial, and look it up on each use. */
import type { Thing } from '../../components/things.js';
import { isLive, removeThings } from '../../systems/lifecycle.js';
import type { State } from '../../systems/state.js';
import { BillowError } from '../errors.js';
import type { Point } from '../types/geometry.js';

/** Keys the way from a handle to its insides. The package does not export it. */
export const inside = Symbol('inside');

export function pointAt(values: ArrayLike<number>, at: number = 0): Point {
  return { x: values[at], y: values[at + 1], z: values[at + 2] };
}

/** Refuses a call that would pull the ground from under the running tick, or that a callback has pulled it from. */
export function checkIdle(state: State, call: string): void {
  if (state.disposed) throw new BillowError('removed', `${call}: this simulation has been disposed`);
  if (!state.ticking) return;
  throw new BillowError(
    'busy',
    `${call}: not allowed inside a tick or an observer of the elements; call it from an event listener or a system after renderSync`,
  );
}

const keyOf = ({ kind, serial }: Thing): string => `${kind} ${serial}`;

/** Gives a thing that a restore has brought back its old handle, unless the game has let go of that. */
export function reviveHandle(state: State, thing: Thing): boolean {
  thing.handle = state.handles.get(keyOf(thing));
  return thing.handle !== undefined;
}

export abstract class Handle<T extends Thing> {
  readonly #lifeline: State['lifeline'];
  readonly #serial: number;
  readonly #noun: string;

  constructor(state: State, thing: T, noun: string) {
    this.#lifeline = state.lifeline;
    this.#serial = thing.serial;
    this.#noun = noun;
    thing.handle = this;
    state.handles.set(keyOf(thing), this);
  }

  /** The simulation's state, the thing, and the call's full name for messages. Throws once the thing is removed. */
  [inside](member: string): [state: State, thing: T, call: string] {
    const call = `${this.#noun}.${member}`;
    const { state } = this.#lifeline;
    const thing = this.#find();
    if (!state || !thing) throw new BillowError('removed', `${call}: this ${this.#noun} has been removed`);
    return [state, thing, call];
  }

  get alive(): boolean {
    return this.#find() !== undefined;
  }

  get entity(): number {
    return this[inside]('entity')[1].entity;
  }

  remove(): void {
    const { state } = this.#lifeline;
    const thing = this.#find();
    if (state && thing) removeThings(state, [thing]);
  }

  #find(): T | undefined {
    const { state } = this.#lifeline;
    const thing = state?.things.get(this.#serial);
    return state && thing?.handle === this && isLive(state, thing) ? (thing as T) : undefined;
  }
}
