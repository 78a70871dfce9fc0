/** The simulation's handle. */
import type { World } from 'bitecs';
import type { Thing } from '../components/things.js';
import { settleEdits } from '../systems/bodies/elements.js';
import { invalidate } from '../systems/bodies/stale.js';
import { buryDoomed, removeThings, watchRemovals } from '../systems/lifecycle.js';
import { DUE, LONGEST_FRAME } from '../systems/limits.js';
import { raycast } from '../systems/raycast.js';
import { Stale, timeOf } from '../systems/state.js';
import type { State } from '../systems/state.js';
import { cut } from '../systems/tear/cut.js';
import { beginFrame, finishFrame, tick } from '../systems/tick.js';
import { addAnchorOf, addBodyOf, addColliderOf, addWindOf } from './add.js';
import { readBodySettings } from './definitions/body.js';
import { simulationOptions } from './definitions/simulation.js';
import { checkStable } from './definitions/stability.js';
import { BillowError } from './errors.js';
import { Events } from './events.js';
import { addGameSystem } from './game-systems.js';
import { checkIdle, inside, pointAt } from './handles/handle.js';
import type { ShapeCache } from './snapshot/bodies.js';
import { readPlan } from './snapshot/plan.js';
import { restorePlan } from './snapshot/restore.js';
import { takeSnapshot } from './snapshot/take.js';
import { statsOf } from './stats.js';
import type { Body, ClothDef, SoftBodyDef } from './types/body.js';
import type { Anchor, AnchorDef, Collider, ColliderDef } from './types/collider.js';
import type { Components } from './types/components.js';
import type { Vec3 } from './types/geometry.js';
import type {
  BodyEvent,
  Hit,
  Simulation,
  SimulationOptions,
  Stats,
  System,
  Threading,
} from './types/simulation.js';
import type { Wind, WindDef } from './types/wind.js';
import { bytes, direction as unitVector, merge, number, parse, vec3 } from './validate.js';

const frameTime = number(0, Number.MAX_VALUE);

/** @internal */
export class SimulationHandle implements Simulation {
  #state: State | undefined;
  #stepping = false;
  readonly #events = new Events();
  readonly #shapes: ShapeCache = new WeakMap();
  #components: Components | undefined;
  readonly #threading: Promise<Threading>;
  #unwatch: (() => void) | undefined;

  constructor(state: State, threading: Promise<Threading>) {
    this.#threading = threading;
    this.#state = state;
    const { Particle, Spring, Tetrahedron } = state.elements;
    this.#components = Object.freeze({ Particle, Spring, Tetrahedron, ...state.tables });
    this.#unwatch = watchRemovals(state);
  }

  /** The state, for a call of this name. Throws once the simulation is disposed. */
  [inside](call: string): State {
    if (!this.#state) throw new BillowError('removed', `${call}: this simulation has been disposed`);
    return this.#state;
  }

  get alive(): boolean {
    return this.#state !== undefined;
  }
  get time(): number {
    return timeOf(this[inside]('time'));
  }
  get world(): World {
    return this[inside]('world').world;
  }
  get elements(): World {
    return this[inside]('elements').elements.world;
  }
  get components(): Components {
    this[inside]('components');
    return this.#components as Components;
  }
  get threading(): Promise<Threading> {
    this[inside]('threading');
    return this.#threading;
  }
  get systems(): { name: string }[] {
    return this[inside]('systems').stages.map(({ name }) => ({ name }));
  }
  get bodies(): Body[] {
    return this.#handles('bodies');
  }
  get colliders(): Collider[] {
    return this.#handles('colliders');
  }
  get winds(): Wind[] {
    return this.#handles('winds');
  }
  get stats(): Stats {
    return statsOf(this.#settled('stats'));
  }

  get settings(): Simulation['settings'] {
    const { settings } = this[inside]('settings');
    return { ...settings, gravity: pointAt(settings.gravity) };
  }

  set(def: SimulationOptions): void {
    const state = this.#idle('set');
    const settings = merge(state.settings, parse(simulationOptions, def, 'set'));
    const physics = (
      ['gravity', 'airDensity', 'tickRate', 'substeps', 'iterations', 'sleeping'] as const
    ).some((name) => String(settings[name]) !== String(state.settings[name]));
    const bodies = physics ? state.bodies : [];
    for (const body of bodies)
      checkStable(readBodySettings(state, body), body.topology.mesh, settings, 'set');
    if (settings.tickRate !== state.settings.tickRate)
      Object.assign(state.clock, {
        base: timeOf(state),
        ticks: 0,
        // The remainder stays the same share of a tick, and so under one.
        buffer: (state.clock.buffer * state.settings.tickRate) / settings.tickRate,
      });
    state.settings = settings;
    for (const body of bodies) invalidate(state, body, Stale.weights);
  }

  step(): void {
    const state = this.#ready('step');
    state.clock.lag = 0;
    this.#run(state, 1, 1 / state.settings.tickRate);
  }

  advance(seconds: number): void {
    const state = this.#ready('advance');
    const { clock, settings } = state;
    const frame = Math.min(parse(frameTime, seconds, 'advance', 'seconds'), LONGEST_FRAME);
    const ticks = Math.floor((clock.buffer + frame) * settings.tickRate + DUE);
    clock.buffer += frame - ticks / settings.tickRate;
    clock.lag = Math.min(1, 1 - clock.buffer * settings.tickRate);
    this.#run(state, ticks, frame);
  }

  addCloth(def: ClothDef): Body {
    return addBodyOf(this.#idle('addCloth'), def, 'addCloth');
  }
  addSoftBody(def: SoftBodyDef): Body {
    return addBodyOf(this.#idle('addSoftBody'), def, 'addSoftBody');
  }
  addCollider(def: ColliderDef): Collider {
    return addColliderOf(this.#idle('addCollider'), def);
  }
  addAnchor(def?: AnchorDef): Anchor {
    return addAnchorOf(this.#idle('addAnchor'), def);
  }
  addWind(def: WindDef): Wind {
    return addWindOf(this.#idle('addWind'), def);
  }

  addSystem(system: System, at: { after: string }): () => void {
    return addGameSystem(this[inside]('addSystem'), this, system, at);
  }

  on(event: 'tear' | 'fault', listener: (event: BodyEvent) => void): () => void {
    this[inside]('on');
    return this.#events.on(event, listener);
  }

  raycast(origin: Vec3, direction: Vec3): Hit | undefined {
    const state = this.#settled('raycast');
    const hit = raycast(
      state,
      parse(vec3, origin, 'raycast', 'origin'),
      parse(unitVector, direction, 'raycast', 'direction'),
    );
    return (
      hit && { ...hit, body: hit.body.handle as Body, point: pointAt(hit.point), normal: pointAt(hit.normal) }
    );
  }

  cut(a: Vec3, b: Vec3, c: Vec3): void {
    cut(
      this.#idle('cut'),
      parse(vec3, a, 'cut', 'a'),
      parse(vec3, b, 'cut', 'b'),
      parse(vec3, c, 'cut', 'c'),
    );
  }

  snapshot(): Uint8Array {
    return takeSnapshot(this.#idle('snapshot'), this.#shapes);
  }

  restore(snapshot: Uint8Array): void {
    const state = this.#idle('restore');
    restorePlan(state, readPlan(state, this.#shapes, parse(bytes, snapshot, 'restore', 'snapshot')));
  }

  dispose(): void {
    if (!this.#state) return;
    const state = this.#idle('dispose');
    this.#unwatch?.();
    state.pool.dismiss();
    this.#state = this.#components = this.#unwatch = undefined;
    state.disposed = true;
    try {
      removeThings(state, [...state.things.values()]);
    } finally {
      state.lifeline.state = undefined;
    }
  }

  #handles<T>(list: 'bodies' | 'colliders' | 'winds'): T[] {
    const state = this[inside](list);
    return (state[list] as Thing[])
      .filter((thing) => !state.doomed.has(thing))
      .map((thing) => thing.handle as T);
  }

  #settled(call: string): State {
    const state = this[inside](call);
    if (state.ticking) return state;
    // What an observer of the elements removed is still waiting.
    buryDoomed(state);
    settleEdits(state);
    return state;
  }

  #idle(call: string): State {
    const state = this.#settled(call);
    checkIdle(state, call);
    return state;
  }

  #ready(call: string): State {
    const state = this[inside](call);
    if (this.#stepping || state.ticking)
      throw new BillowError(
        'busy',
        `${call}: not allowed from a system, a listener or an observer of the elements`,
      );
    buryDoomed(state);
    return state;
  }

  #run(state: State, ticks: number, seconds: number): void {
    this.#stepping = true;
    try {
      beginFrame(state);
      for (let left = ticks; left > 0 && this.alive; left--) {
        tick(state, left);
        this.#events.fire(state);
      }
      if (this.alive) finishFrame(state, seconds);
    } finally {
      this.#stepping = false;
    }
    if (state.errors.length > 0) throw state.errors.splice(0)[0];
  }
}
