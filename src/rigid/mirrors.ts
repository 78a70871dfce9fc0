/**
 * Decides which of an engine's bodies have mirrors: those that the game asked for, and those near anything that Billow
 * simulates. The rest of the level then costs nothing, whatever its size.
 */
import { normAt } from '../../components/math/vector.js';
import { extentOf } from '../../systems/collide/bounds.js';
import { checkBody } from '../../systems/finalize/faults.js';
import { refresh } from '../../systems/prepare/cook.js';
import { isLive, removeEntities } from '../../systems/loop/lifecycle.js';
import { COLLIDERS, DYNAMIC_COLLIDERS, ENABLED_BODIES } from '../../systems/runtime/queries.js';
import type { State } from '../../systems/runtime/state.js';
import { Mirror } from '../../components/collider.js';
import type { Point } from '../types/geometry.js';
import type { RigidBodyDef, RigidEngine } from '../types/rigid.js';
import { refusal } from '../validate.js';
import { addMirror, updateMirror, type MirrorState } from './mirror.js';
import { LIFETIME, TRIANGLES_PER_LIFETIME } from './tolerances.js';

/** Visits a box round each body, and round each collider with a mass that is no mirror, as far as they go in `seconds`. */
function forEachBox(
  state: State,
  margin: number,
  seconds: number,
  visit: (min: Point, max: Point) => void,
): void {
  const { Anchor, Body, Transform } = state.tables;
  const visitRound = (slot: number, speed: number, corner: (k: number, side: number) => number): void => {
    const reach = margin + 2 * speed * seconds;
    const [min, max] = [-1, 1].map((side) => {
      const along = (k: number): number => Transform.position[3 * slot + k] + corner(k, side) + side * reach;
      return { x: along(0), y: along(1), z: along(2) };
    });
    visit(min, max);
  };
  for (const body of state.entities.query(ENABLED_BODIES)) {
    const { record, slot } = body;
    // A change to a body restarts its sleep timer, and may have left its bounds out of date.
    if (Body.stillTime[slot] <= 0) {
      refresh(state, body);
      checkBody(state, body);
    }
    visitRound(slot, record.bounds.speed, (k, side) =>
      side < 0 ? record.bounds.lower(k) : record.bounds.upper(k),
    );
  }
  for (const { slot, coupling } of state.entities.query(DYNAMIC_COLLIDERS))
    if (!coupling)
      visitRound(slot, normAt(Anchor.velocity, 3 * slot), (_, side) => side * extentOf(state.tables, slot));
}

export class Mirrors {
  /** By their bodies' ids, oldest first. */
  readonly byId: Map<number, MirrorState> = new Map();
  readonly #engine: RigidEngine;

  constructor(engine: RigidEngine) {
    this.#engine = engine;
  }

  /** Takes over the mirrors that a snapshot has brought. One from before couplings were stored is matched by its collider. */
  adopt(state: State): void {
    const known = new Map([...this.byId.values()].map((mirror) => [mirror.serial, mirror.coupling]));
    this.byId.clear();
    for (const collider of state.entities.query(COLLIDERS)) {
      if (state.tables.Collider.mirror[collider.slot] === Mirror.engineBody)
        collider.coupling ??= known.get(collider.serial);
      if (collider.coupling) this.byId.set(collider.coupling.id, collider as MirrorState);
    }
  }

  /** A body's mirror, which is made if it has none. Nothing if the engine has no such body. */
  of(state: State, id: number): MirrorState | undefined {
    const known = this.byId.get(id);
    if (known && isLive(state, known)) return known;
    this.byId.delete(id);
    const def = this.#describe(id);
    const motion = def && this.#engine.motionOf(id);
    const mirror = motion && addMirror(state, id, def, motion);
    if (mirror) this.byId.set(id, mirror);
    return mirror;
  }

  /** Makes or keeps the mirrors within `margin` m of where anything may go in so many seconds. */
  gather(state: State, margin: number, seconds: number): void {
    const near = new Set<number>();
    forEachBox(state, margin, seconds, (min, max) => {
      for (const id of this.#engine.findBodies(min, max)) near.add(id);
    });
    const found: number[] = [];
    for (const id of near) if (!this.byId.has(id)) found.push(id);
    // The order in which an engine finds its bodies must not change the order in which they are solved.
    for (const id of found.sort((a, b) => a - b)) this.of(state, id);
    for (const id of near) {
      const mirror = this.byId.get(id);
      if (!mirror || mirror.coupling.lifetime < 0) continue;
      const triangles = (mirror.mesh?.indices.length ?? 0) / 3 + 2 * (mirror.heights?.length ?? 0);
      mirror.coupling.lifetime = LIFETIME * (1 + triangles / TRIANGLES_PER_LIFETIME);
    }
  }

  /** Lets so many seconds pass, removes the mirrors that are over, and updates and visits the others. */
  update(state: State, seconds: number, visit: (mirror: MirrorState, def: RigidBodyDef) => void): void {
    const over: MirrorState[] = [];
    for (const [id, mirror] of this.byId) {
      const { coupling } = mirror;
      const isOld = coupling.lifetime >= 0 && (coupling.lifetime -= seconds) < 0;
      const isThere = isLive(state, mirror);
      const def = isThere && !isOld && this.#describe(id);
      if (def) {
        updateMirror(state, mirror, def);
        visit(mirror, def);
        continue;
      }
      this.byId.delete(id);
      if (isThere) over.push(mirror);
      if (isThere && !isOld) continue;
      this.#release(mirror);
    }
    if (over.length > 0) removeEntities(state, over);
  }

  /** Whether any body followed its collider in the last step. */
  someAreLed(): boolean {
    for (const { coupling } of this.byId.values()) if (coupling.led) return true;
    return false;
  }

  /** Removes them all. */
  clear(state: State): void {
    const mirrors = [...this.byId.values()];
    this.byId.clear();
    for (const mirror of mirrors) this.#release(mirror);
    removeEntities(
      state,
      mirrors.filter((mirror) => isLive(state, mirror)),
    );
  }

  #describe(id: number): RigidBodyDef | undefined {
    const def = this.#engine.describe(id);
    if (!def) return def;
    const { mass, inertia, gravityScale = 1 } = def;
    const call = 'engine.describe';
    if (!(mass >= 0)) throw refusal(call, `the mass of body ${id}`, 'a number from 0', mass);
    if (mass > 0 && !inertia) throw refusal(call, `the inertia of body ${id}`, 'given with a mass', inertia);
    if (!Number.isFinite(gravityScale))
      throw refusal(call, `the gravityScale of body ${id}`, 'a finite number', gravityScale);
    return def;
  }

  /** Wakes a body that Billow was holding, or it would sleep on in the air. */
  #release({ coupling: { id, led } }: MirrorState): void {
    const motion = led ? this.#engine.motionOf(id) : undefined;
    if (motion?.asleep) this.#engine.setVelocity(id, motion.velocity, motion.angularVelocity, true);
  }
}
