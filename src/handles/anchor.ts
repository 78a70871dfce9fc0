import type { EntityRecord } from '../../components/entity.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import { setTarget, teleportAnchor } from '../../systems/prepare/kinematics/anchors.js';
import { catchUp } from '../../systems/prepare/kinematics/faded.js';
import { drawnPose } from '../../systems/render-sync/draw.js';
import type { State } from '../../systems/runtime/state.js';
import type { Anchor } from '../types/collider.js';
import type { Point, Quat, Rotation, Vec3 } from '../types/geometry.js';
import { parse, quat, vec3 } from '../validate.js';
import { checkIdle, Handle, inside, pointAt } from './handle.js';

function readPose(position: Vec3, rotation: Quat | undefined, call: string): [Triple, Quadruple | undefined] {
  return [
    parse(vec3, position, call, 'position'),
    rotation === undefined ? undefined : parse(quat, rotation, call, 'rotation'),
  ];
}

function rotationAt(values: ArrayLike<number>, at: number): Rotation {
  return { ...pointAt(values, at), w: values[at + 3] };
}

export class AnchorHandle<T extends EntityRecord = EntityRecord> extends Handle<T> implements Anchor {
  get position(): Point {
    const [state, { slot }] = this.#posed('position');
    return pointAt(state.tables.Transform.position, 3 * slot);
  }

  get rotation(): Rotation {
    const [state, { slot }] = this.#posed('rotation');
    return rotationAt(state.tables.Transform.rotation, 4 * slot);
  }

  get drawnPosition(): Point {
    return pointAt(this.#drawn('drawnPosition'));
  }

  get drawnRotation(): Rotation {
    return rotationAt(this.#drawn('drawnRotation'), 3);
  }

  moveTo(position: Vec3, rotation?: Quat): void {
    const [state, anchor, call] = this[inside]('moveTo');
    setTarget(state, anchor, ...readPose(position, rotation, call));
  }

  track(position: Vec3, rotation?: Quat): void {
    const [state, anchor, call] = this[inside]('track');
    setTarget(state, anchor, ...readPose(position, rotation, call));
    state.tables.Anchor.tracking[anchor.slot] = 1;
  }

  teleport(position: Vec3, rotation?: Quat): void {
    const [state, anchor, call] = this[inside]('teleport');
    checkIdle(state, call);
    teleportAnchor(state, anchor, ...readPose(position, rotation, call));
  }

  #posed(member: string): [State, T] {
    const [state, anchor] = this[inside](member);
    catchUp(state, anchor);
    return [state, anchor];
  }

  #drawn(member: string): number[] {
    const [state, anchor] = this.#posed(member);
    const pose = [0, 0, 0, 0, 0, 0, 1];
    drawnPose(pose, state, anchor);
    return pose;
  }
}
