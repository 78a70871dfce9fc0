/** The half of a body's handle that changes it. */
import type { EntityRecord } from '../../components/entity.js';
import { SkinField } from '../../kernels/skin-layout.js';
import { reserveForTears } from '../../systems/bodies/build.js';
import { keepCells } from '../../systems/bodies/elements.js';
import { leaveOutFamilies } from '../../systems/bodies/families.js';
import { placeParticles } from '../../systems/bodies/motion.js';
import { piecesOf } from '../../systems/bodies/pieces.js';
import { pinParticles, unpinParticles } from '../../systems/bodies/pins.js';
import { resetBody } from '../../systems/bodies/reset.js';
import { teleportBody } from '../../systems/bodies/rigid-motion.js';
import { invalidate } from '../../systems/bodies/stale.js';
import { pointsOf } from '../../systems/bodies/winding.js';
import { applyAngularImpulse, applyImpulse } from '../../systems/forces/impulse.js';
import { refresh } from '../../systems/prepare/cook.js';
import { followTeleports } from '../../systems/prepare/kinematics/attached-pins.js';
import { carryJoined } from '../../systems/prepare/kinematics/carry.js';
import { catchUp } from '../../systems/prepare/kinematics/faded.js';
import { fetchHanging, resume } from '../../systems/prepare/kinematics/resume.js';
import { dropSkin } from '../../systems/prepare/kinematics/skin.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { askForLength } from '../../systems/solve/winch/rope.js';
import { bodyOptions, checkBodyChanges, staleAfterChanges, writeBodySettings } from '../definitions/body.js';
import { select } from '../definitions/selection.js';
import { checkPerVertex, readLimit, skinDef, writeSkin, writeTargets } from '../definitions/skin.js';
import { checkWinch } from '../definitions/winch.js';
import { BillowError } from '../errors.js';
import type { Body, Selection, SkinDef } from '../types/body.js';
import type { Anchor } from '../types/collider.js';
import type { Quat, Vec3 } from '../types/geometry.js';
import { checkNumbers, fields, length, list, parse, quat, refusal, vec3 } from '../validate.js';
import { AnchorHandle } from './anchor.js';
import { BodyView, checkIndex } from './body-view.js';
import { checkIdle, inside } from './handle.js';

const ball = fields({ point: vec3, radius: length });

function anchorIn(state: State, anchor: unknown, call: string, member: string): EntityRecord {
  const found = anchor instanceof AnchorHandle ? anchor[inside](member) : undefined;
  if (found?.[0] !== state) throw refusal(call, 'anchor', 'an anchor or collider of this simulation', anchor);
  catchUp(state, found[1]);
  return found[1];
}

export class BodyHandle extends BodyView implements Body {
  setPositions(xyz: ArrayLike<number>): void {
    const [state, body, call] = this.#idle('setPositions');
    const wanted = 3 * body.topology.particleCount;
    if (parse(list, xyz, call, 'xyz').length !== wanted)
      throw refusal(call, 'xyz', `${wanted} numbers, three a particle`, xyz);
    checkNumbers(xyz, call, 'xyz');
    placeParticles(state, body, xyz);
  }

  applyImpulse(impulse: Vec3, at?: { point: Vec3; radius: number }): void {
    const [state, body, call] = this.current('applyImpulse');
    applyImpulse(
      state,
      body,
      parse(vec3, impulse, call, 'impulse'),
      at === undefined ? undefined : parse(ball, at, call, 'at'),
    );
  }

  applyAngularImpulse(impulse: Vec3): void {
    const [state, body, call] = this.current('applyAngularImpulse');
    applyAngularImpulse(state, body, parse(vec3, impulse, call, 'impulse'));
  }

  teleport(position: Vec3, rotation?: Quat): void {
    const [state, body, call] = this.#idle('teleport');
    const place = parse(vec3, position, call, 'position');
    const turn = rotation === undefined ? undefined : parse(quat, rotation, call, 'rotation');
    followTeleports(state);
    carryJoined(state, new Map([[body, teleportBody(state, body, place, turn)]]));
  }

  pin(selection: Selection, anchor?: Anchor): void {
    const particles = this.#select(selection, 'pin');
    const [state, body, call] = this.#idle('pin');
    const found = anchor === undefined ? undefined : anchorIn(state, anchor, call, 'pin');
    // New pins are measured from the anchor's current pose, so a pending teleport must be applied first.
    followTeleports(state);
    pinParticles(state, body, particles, found);
  }

  unpin(selection?: Selection): void {
    const particles = selection === undefined ? this.pinned() : this.#select(selection, 'unpin');
    const [state, body] = this.#idle('unpin');
    unpinParticles(state, body, particles);
  }

  setLength(length: number, end: 'first' | 'last' = 'first'): void {
    const [state, body, call] = this.#idle('setLength');
    const side = checkWinch(state, body, length, end, call);
    askForLength(state, body, length / state.tables.Body.restScale[3 * body.slot], side);
  }

  setSkin(def: SkinDef | null): void {
    const [state, body, call] = this.#idle('setSkin');
    if (def === null) return dropSkin(state, body);
    const { anchor, maxDistance, backstop } = parse(skinDef, def, call);
    const maxDistances = readLimit(maxDistance, body.topology.mesh, call, 'maxDistance');
    const backstops = readLimit(backstop, body.topology.mesh, call, 'backstop');
    // The game's functions have run, and may have removed anything.
    const existing = this.#idle('setSkin')[1];
    if (existing.topology.winding)
      throw new BillowError(
        'invalid-value',
        `${call}: a rope whose length has been set can have no skin; call reset first`,
      );
    const found =
      (anchor === undefined && existing.topology.skinAnchor) || anchorIn(state, anchor, call, 'setSkin');
    followTeleports(state);
    writeSkin(state, existing, found, maxDistances, backstops);
  }

  moveSkinTo(positions: ArrayLike<number>, normals?: ArrayLike<number>): void {
    const [state, body, call] = this[inside]('moveSkinTo');
    const { mesh, skinAnchor } = body.topology;
    if (!skinAnchor)
      throw new BillowError('invalid-value', `${call}: this body has no skin; call setSkin first`);
    checkPerVertex(positions, mesh, call, 'positions');
    if (normals !== undefined) checkPerVertex(normals, mesh, call, 'normals');
    writeTargets(state, body, SkinField.target, Float32Array.from(positions));
    if (normals) writeTargets(state, body, SkinField.targetNormal, Float32Array.from(normals));
  }

  removePiece(particle: number): void {
    const [state, body, call] = this.#idle('removePiece');
    checkIndex(particle, body.topology.particleCount, call, 'particle');
    const piece = new Set(piecesOf(state, body).find((particles) => particles.includes(particle)));
    if (piece.size > 0) keepCells(state, body, (corners) => !piece.has(corners[0]));
  }

  set(def: Parameters<Body['set']>[0]): void {
    const [state, body, call] = this.#idle('set');
    const { mesh } = body.topology;
    const changes = parse(bodyOptions[mesh.kind], def, call);
    checkBodyChanges(state, body, changes, state.settings, call);
    const [wasEnabled, lastBlend] = [
      state.tables.Body.enabled[body.slot],
      state.tables.Body.blend[body.slot],
    ];
    const { enabled = wasEnabled, blend = lastBlend } = changes;
    const staysFaded = enabled && blend === 0;
    if (wasEnabled ? lastBlend === 0 && !staysFaded : enabled) resume(state, body);
    writeBodySettings(state, body, changes);
    reserveForTears(state, body);
    leaveOutFamilies(state, body);
    invalidate(state, body, staleAfterChanges(mesh, changes));
  }

  reset(): void {
    const [state, body] = this.#idle('reset');
    followTeleports(state);
    resetBody(state, body);
    fetchHanging(state, body);
    if (state.elements.exposed) refresh(state, body);
  }

  #idle(member: string): [state: State, body: BodyState, call: string] {
    const found = this.placed(member);
    checkIdle(found[0], found[2]);
    return found;
  }

  /** A predicate is the game's code and may do anything, so callers look the body up again afterwards. */
  #select(selection: Selection, member: string): Uint32Array {
    const [{ elements }, { topology }, call] = this.#idle(member);
    const { firstParticle, particleCount, winding } = topology;
    const sources = winding
      ? pointsOf(topology)
      : elements.Particle.source.slice(firstParticle, firstParticle + particleCount);
    return select(selection, topology.mesh, sources, call, 'selection').filter(
      (particle) => particle < topology.particleCount,
    );
  }
}
