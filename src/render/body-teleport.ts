/** Carries a body along when its mesh, or a node above it, teleports. */
import { multiplyRotations, rotated } from '../../components/math/quaternion.js';
import { minus, plus } from '../../components/math/vector.js';
import type { BodyHandle } from '../handles/body.js';
import { inside } from '../handles/handle.js';
import type { Body } from '../types/body.js';
import type { NodeSync } from './bindings.js';
import type { Named } from './checks.js';
import type { Context } from './context.js';
import { isFinitePose, poseOf, quadrupleOf, tripleOf, type Pose } from './pose.js';

/** Distinguishes this binding from the others of its mesh. */
const TELEPORT = Object.freeze({});

function hasAnchors(body: Body): boolean {
  const { attachedPins, skinAnchor } = (body as BodyHandle)[inside]('teleport')[1].topology;
  return attachedPins.size > 0 || skinAnchor !== undefined;
}

function carry(body: Body, from: Pose, to: Pose): void {
  const { position, rotation } = body.motion();
  const [x, y, z, w] = from.rotation;
  const turn = multiplyRotations(to.rotation, [-x, -y, -z, w]);
  const arm = rotated(minus(tripleOf(position), from.position), turn);
  body.teleport(plus(to.position, arm), multiplyRotations(turn, quadrupleOf(rotation)));
}

/** The body makes the move that the mesh has made since the last frame. One that hangs on anchors goes with those. */
export function followTeleports({ renderer, bindings }: Context, mesh: Named, body: Body): void {
  function sync(): NodeSync {
    const last = Float64Array.from(renderer.worldMatrix(mesh));
    return {
      drive(frame, teleported) {
        const world = renderer.worldMatrix(mesh, undefined, frame);
        if (teleported && !hasAnchors(body)) {
          const [from, to] = [poseOf(last), poseOf(world)];
          if (isFinitePose(from) && isFinitePose(to)) carry(body, from, to);
        }
        last.set(world);
      },
    };
  }
  bindings.add({ handle: body, node: mesh, part: TELEPORT, sync });
}
