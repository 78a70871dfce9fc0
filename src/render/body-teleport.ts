/** Carries a body along when its mesh, or a node above it, teleports. */
import { multiplyRotations, rotated } from '../../components/math/quaternion.js';
import { minus, plus } from '../../components/math/vector.js';
import { hasMass } from '../../components/tags.js';
import type { AttachedPin } from '../../components/topology.js';
import { isStandIn } from '../../systems/prepare/kinematics/waiting.js';
import type { BodyHandle } from '../handles/body.js';
import { inside } from '../handles/handle.js';
import type { Body, Motion } from '../types/body.js';
import type { NodeSync } from './bindings.js';
import type { Named } from './checks.js';
import type { Context } from './context.js';
import { isOnSkin } from './lod/on-skin.js';
import { Lookup } from './lookup.js';
import { isFinitePose, poseOf, quadrupleOf, tripleOf, type Pose } from './pose.js';

/** Distinguishes this binding from the others of its mesh. */
const TELEPORT = Object.freeze({});

/** A collider with a mass that hangs from the body's pins does not count. */
function hasAnchors(body: Body): boolean {
  const [state, { topology }] = (body as BodyHandle)[inside]('teleport');
  const holds = ({ anchor }: AttachedPin): boolean => !hasMass(anchor) || isStandIn(state, anchor);
  return topology.skinAnchor !== undefined || [...topology.attachedPins.values()].some(holds);
}

function carry(body: Body, { position, rotation }: Motion, from: Pose, to: Pose): void {
  const [x, y, z, w] = from.rotation;
  const turn = multiplyRotations(to.rotation, [-x, -y, -z, w]);
  const arm = rotated(minus(tripleOf(position), from.position), turn);
  body.teleport(plus(to.position, arm), multiplyRotations(turn, quadrupleOf(rotation)));
}

/** The body makes the move that the mesh has made since the last frame. One that hangs on anchors goes with those. */
export function followTeleports({ renderer, bindings }: Context, mesh: Named, body: Body): void {
  function sync(): NodeSync {
    const last = Float64Array.from(renderer.worldMatrix(mesh));
    const lookup = new Lookup(body);
    let departure: Motion | undefined;
    return {
      beforeTeleport: () => void (departure = hasAnchors(body) ? undefined : body.motion()),
      drive(frame) {
        if (isOnSkin(lookup)) return;
        const world = renderer.worldMatrix(mesh, undefined, frame);
        if (departure) {
          const [from, to] = [poseOf(last), poseOf(world)];
          if (isFinitePose(from) && isFinitePose(to)) carry(body, departure, from, to);
        }
        departure = undefined;
        last.set(world);
      },
    };
  }
  bindings.add({ handle: body, node: mesh, part: TELEPORT, sync });
}
