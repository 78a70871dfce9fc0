/** The simulation's handle. */
import type { World } from 'bitecs';
import type { Query } from '../components/storage/entities.js';
import { applyElementEdits } from '../systems/prepare/edits.js';
import { keptTime, maxTicksOf, ticksIn } from '../systems/loop/frame-time.js';
import { flushRemovals, removeEntities, watchRemovals } from '../systems/loop/lifecycle.js';
import { ATTACHMENTS, BODIES, COLLIDERS, WIND_ZONES } from '../systems/runtime/queries.js';
import { settle } from '../systems/loop/settle.js';
import { guardCallback, timeOf } from '../systems/runtime/state.js';
import type { State } from '../systems/runtime/state.js';
import { beginFrame, drawFrame, finishFrame, tick } from '../systems/loop/tick.js';
import { dropTime } from '../systems/schedule.js';
import { addAnchorOf, addAttachmentOf, addBodyOf, addColliderOf, addWindOf } from './add.js';
import { changeSettings } from './change-settings.js';
import { componentsOf, exposeElements } from './components.js';
import { readSettleDef } from './definitions/settle.js';
import { blastDef } from './definitions/wind.js';
import { BillowError } from './errors.js';
import { Events } from './events.js';
import { addGameSystem } from './game-systems.js';
import { checkIdle, inside, pointAt } from './handles/handle.js';
import { checkLimit } from './limits.js';
import { castRay, cutBodies } from './queries.js';
import { readPlan } from './snapshot/plan.js';
import { restorePlan } from './snapshot/restore.js';
import type { StructureCache } from './snapshot/saved.js';
import { snapshotDef, takeSnapshot } from './snapshot/take.js';
import { statsOf } from './stats.js';
import type { Attachment, AttachmentDef } from './types/attachment.js';
import type { Body, ClothDef, RopeDef, SoftBodyDef } from './types/body.js';
import type { Anchor, AnchorDef, Collider, ColliderDef } from './types/collider.js';
import type { Components } from './types/components.js';
import type { Vec3 } from './types/geometry.js';
import type {
  CutFilter,
  Hit,
  RayFilter,
  SettleDef,
  Simulation,
  SimulationOptions,
  Stats,
  System,
  Threading,
} from './types/simulation.js';
import type { BlastDef, Wind, WindDef } from './types/wind.js';
import { bytes, number, parse } from './validate.js';

const frameTime = number(0, Number.MAX_VALUE);

/** The key of the method by which a rigid-body engine's link runs ticks. The package does not export it. */
export const exclusively = Symbol('exclusively');

function throwSavedError({ status }: State): void {
  if (status.errors.length > 0) throw status.errors.splice(0)[0];
}

/** @internal */
export class SimulationHandle implements Simulation {
  #state: State | undefined;
  #stepping = false;
  readonly #events = new Events();
  readonly #structures: StructureCache = new WeakMap();
  #components: Components | undefined;
  readonly #threading: Promise<Threading>;
  #unwatch: (() => void) | undefined;

  constructor(state: State, threading: Promise<Threading>) {
    this.#threading = threading;
    this.#state = state;
    this.#unwatch = watchRemovals(state);
  }

  /** The state, for a call of this name. Throws once the simulation is disposed. */
  [inside](call: string): State {
    if (!this.#state) throw new BillowError('removed', `${call}: this simulation has been disposed`);
    return this.#state;
  }

  /** Runs `work` as `step()` runs its ticks. It is given the function that fires the events. */
  [exclusively](call: string, work: (fire: () => void) => void): void {
    const state = this.#ready(call);
    this.#exclusively(state, () => work(() => this.#events.fire(state)));
  }

  get alive(): boolean {
    return this.#state !== undefined;
  }
  get time(): number {
    return timeOf(this[inside]('time'));
  }
  get world(): World {
    return this[inside]('world').host.world;
  }
  get elements(): World {
    return exposeElements(this[inside]('elements'));
  }
  get components(): Components {
    return (this.#components ??= componentsOf(this[inside]('components')));
  }
  get threading(): Promise<Threading> {
    this[inside]('threading');
    return this.#threading;
  }
  get systems(): { name: string }[] {
    return this[inside]('systems').scheduling.stages.map(({ name }) => ({ name }));
  }
  get bodies(): Body[] {
    return this.#handles('bodies', BODIES);
  }
  get colliders(): Collider[] {
    return this.#handles('colliders', COLLIDERS);
  }
  get winds(): Wind[] {
    return this.#handles('winds', WIND_ZONES);
  }
  get attachments(): Attachment[] {
    return this.#handles('attachments', ATTACHMENTS);
  }
  get stats(): Stats {
    return statsOf(this.#flushed('stats'));
  }

  get settings(): Simulation['settings'] {
    const { settings } = this[inside]('settings');
    return { ...settings, gravity: pointAt(settings.gravity), maxTicks: maxTicksOf(settings) };
  }

  set(def: SimulationOptions): void {
    changeSettings(this.#idle('set'), def);
  }

  step(): void {
    const state = this.#ready('step');
    state.clock.lag = 0;
    this.#run(state, 1, 1 / state.settings.tickRate);
  }

  advance(seconds: number): void {
    const state = this.#ready('advance');
    const { clock, settings } = state;
    const given = parse(frameTime, seconds, 'advance', 'seconds') * settings.timeScale;
    if (state.driver?.frame(given)) return this.#exclusively(state, () => finishFrame(state, given));
    const frame = keptTime(settings, clock.buffer, given);
    const ticks = Math.min(ticksIn(settings, clock.buffer + frame), maxTicksOf(settings));
    clock.buffer += frame - ticks / settings.tickRate;
    clock.lag = Math.min(1, 1 - clock.buffer * settings.tickRate);
    if (given > frame) dropTime(state, ticks, given, frame);
    this.#run(state, ticks, frame);
  }

  settle(def: SettleDef = {}): boolean {
    const state = this.#ready('settle');
    const { bodies, seconds } = readSettleDef(state, def);
    state.driver?.settle();
    const rested = settle(state, bodies, seconds);
    drawFrame(state);
    guardCallback(state, () => flushRemovals(state));
    this.#stepping = true;
    this.#events.fireContacts(state);
    this.#stepping = false;
    throwSavedError(state);
    return rested;
  }

  addCloth(def: ClothDef): Body {
    return addBodyOf(this.#adding('addCloth'), def, 'addCloth');
  }
  addSoftBody(def: SoftBodyDef): Body {
    return addBodyOf(this.#adding('addSoftBody'), def, 'addSoftBody');
  }
  addRope(def: RopeDef): Body {
    return addBodyOf(this.#adding('addRope'), def, 'addRope');
  }
  addCollider(def: ColliderDef): Collider {
    return addColliderOf(this.#adding('addCollider'), def);
  }
  addAnchor(def?: AnchorDef): Anchor {
    return addAnchorOf(this.#adding('addAnchor'), def);
  }
  addWind(def: WindDef): Wind {
    return addWindOf(this.#adding('addWind'), def);
  }
  attach(def: AttachmentDef): Attachment {
    return addAttachmentOf(this.#idle('attach'), def);
  }

  blast(def: BlastDef): void {
    const state = this[inside]('blast');
    const blast = { ...parse(blastDef, def, 'blast'), start: timeOf(state) };
    checkLimit('blasts', state.air.blasts.length + 1, 'blast', 'the number of blasts');
    state.air.blasts.push(blast);
  }

  addSystem(system: System, at: { after: string }): () => void {
    return addGameSystem(this[inside]('addSystem'), this, system, at);
  }

  on(event: string, listener: (event: never) => void): () => void {
    return this.#events.on(this[inside]('on'), event, listener);
  }

  raycast(origin: Vec3, direction: Vec3, filter: RayFilter = {}): Hit | undefined {
    return castRay(this.#flushed('raycast'), origin, direction, filter);
  }

  cut(a: Vec3, b: Vec3, c: Vec3, filter: CutFilter = {}): Body[] {
    return cutBodies(this.#idle('cut'), [a, b, c], filter);
  }

  snapshot(def: unknown = {}): Uint8Array {
    const { standalone = false } = parse(snapshotDef, def, 'snapshot');
    return takeSnapshot(this.#idle('snapshot'), this.#structures, standalone);
  }

  restore(snapshot: Uint8Array): void {
    const state = this.#adding('restore');
    restorePlan(state, readPlan(state, this.#structures, parse(bytes, snapshot, 'restore', 'snapshot')));
    state.driver?.restored();
    this.#events.resetContacts(state);
  }

  dispose(): void {
    if (!this.#state) return;
    const state = this.#idle('dispose');
    state.driver?.dispose();
    this.#unwatch?.();
    state.pool.stopWorkers();
    this.#state = this.#components = this.#unwatch = undefined;
    state.status.disposed = true;
    try {
      removeEntities(state, [...state.entities.bySerial.values()]);
    } finally {
      state.reference.state = undefined;
    }
  }

  #handles<T>(call: string, query: Query): T[] {
    const { entities, host } = this[inside](call);
    const live = entities.query(query).filter((entity) => !host.pendingRemoval.has(entity));
    return live.map((entity) => entity.handle as T);
  }

  #flushed(call: string): State {
    const state = this[inside](call);
    if (state.status.ticking) return state;
    // Removals made by an observer of the elements are still pending.
    flushRemovals(state);
    applyElementEdits(state);
    return state;
  }

  #idle(call: string): State {
    const state = this.#flushed(call);
    checkIdle(state, call);
    return state;
  }

  #adding(call: string): State {
    const state = this.#idle(call);
    if (state.host.wasReset()) throw new BillowError('removed', `${call}: world has been reset or deleted`);
    return state;
  }

  #ready(call: string): State {
    const state = this[inside](call);
    if (this.#stepping || state.status.ticking)
      throw new BillowError(
        'busy',
        `${call}: not allowed from a system, a listener or an observer of the elements`,
      );
    flushRemovals(state);
    return state;
  }

  #run(state: State, ticks: number, seconds: number): void {
    this.#exclusively(state, () => {
      if (ticks > 0) state.driver?.hold();
      beginFrame(state);
      for (let left = ticks; left > 0 && this.alive; left--) {
        tick(state, left);
        this.#events.fire(state);
      }
      if (this.alive) finishFrame(state, seconds);
    });
  }

  #exclusively(state: State, work: () => void): void {
    this.#stepping = true;
    try {
      work();
    } finally {
      this.#stepping = false;
    }
    throwSavedError(state);
  }
}
