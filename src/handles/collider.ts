import { restitutionOf } from '../../components/collider.js';
import { setVertexTargets, stepVertices } from '../../systems/collide/deformation.js';
import { activate, teleportAnchor } from '../../systems/prepare/kinematics/anchors.js';
import { catchUp } from '../../systems/prepare/kinematics/faded.js';
import type { ColliderState } from '../../systems/runtime/records.js';
import {
  mergeColliderSettings,
  readColliderSettings,
  writeColliderSettings,
} from '../definitions/collider.js';
import { checkPerVertex } from '../definitions/skin.js';
import type { Collider, ColliderDef } from '../types/collider.js';
import type { Point, Quat, Vec3 } from '../types/geometry.js';
import { refusal } from '../validate.js';
import { AnchorHandle } from './anchor.js';
import { checkIdle, inside, pointAt } from './handle.js';

export class ColliderHandle extends AnchorHandle<ColliderState> implements Collider {
  get settings(): ColliderDef {
    const [state, collider] = this[inside]('settings');
    catchUp(state, collider);
    const settings = structuredClone(readColliderSettings(state.tables, collider.slot, collider));
    const { length } = settings.mesh?.positions ?? [];
    settings.mesh?.positions.set(collider.deformation?.vertices.subarray(length, 2 * length) ?? []);
    for (const list of [settings.mesh?.positions, settings.mesh?.indices, settings.heights])
      // JSON would write a typed array as an object.
      if (list) Object.defineProperty(list, 'toJSON', { value: () => Array.from(list) });
    settings.restitution = restitutionOf(state.tables.Collider, collider.slot);
    const motion = settings.mass ? { velocity: this.velocity, angularVelocity: this.angularVelocity } : {};
    return { ...settings, ...motion, position: this.position, rotation: this.rotation } as ColliderDef;
  }

  get velocity(): Point {
    const [state, { slot }] = this[inside]('velocity');
    return pointAt(state.tables.Anchor.velocity, 3 * slot);
  }

  get angularVelocity(): Point {
    const [state, { slot }] = this[inside]('angularVelocity');
    return pointAt(state.tables.Anchor.angularVelocity, 3 * slot);
  }

  get impulse(): Point {
    const [state, { slot }] = this[inside]('impulse');
    return pointAt(state.tables.Collider.impulse, 3 * slot);
  }

  get angularImpulse(): Point {
    const [state, { slot }] = this[inside]('angularImpulse');
    return pointAt(state.tables.Collider.angularImpulse, 3 * slot);
  }

  override teleport(position: Vec3, rotation?: Quat): void {
    super.teleport(position, rotation);
    const [state, collider] = this[inside]('teleport');
    const [{ tables }, { slot }] = [state, collider];
    stepVertices(state, collider, 1);
    tables.Anchor.velocity.fill(0, 3 * slot, 3 * slot + 3);
    tables.Anchor.angularVelocity.fill(0, 3 * slot, 3 * slot + 3);
  }

  moveVerticesTo(positions: ArrayLike<number>): void {
    const [state, collider, call] = this[inside]('moveVerticesTo');
    if (!collider.mesh) throw refusal(call, 'shape', '"mesh"', this.settings.shape);
    checkPerVertex(positions, { vertices: collider.mesh.positions }, call, 'positions');
    setVertexTargets(state, collider, positions);
  }

  set(def: Parameters<Collider['set']>[0]): void {
    const [state, collider, call] = this[inside]('set');
    checkIdle(state, call);
    const settings = mergeColliderSettings(
      readColliderSettings(state.tables, collider.slot, collider),
      def,
      call,
    );
    writeColliderSettings(state, collider, settings);
    activate(state, collider);
    if (settings.position || settings.rotation)
      teleportAnchor(state, collider, settings.position ?? [], settings.rotation);
  }
}

/** Says what a binding's collider stands for: a member of `Mirror`. The package does not export this. */
export function markMirror(collider: Collider, mirror: number): void {
  const [state, { slot }] = (collider as ColliderHandle)[inside]('mirror');
  state.tables.Collider.mirror[slot] = mirror;
}
