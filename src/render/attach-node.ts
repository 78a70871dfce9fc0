/** Makes a game's node ride a body. */
import { compose, IDENTITY, invert, multiply, translationOf } from '../../components/math/matrix.js';
import type { Mat4 } from '../../components/math/matrix.js';
import { BillowError } from '../errors.js';
import type { Body, Marker } from '../types/body.js';
import { refusal } from '../validate.js';
import type { NodeSync } from './bindings.js';
import type { Named } from './checks.js';
import type { Context } from './context.js';
import { intoPose, isFinitePose, poseOf, quadrupleOf, tripleOf, type Pose } from './pose.js';
import type { Renderer } from './renderer.js';

const RIDDEN = new WeakMap<Named, Marker>();

export function relativeToParent(renderer: Renderer, node: Named, world: Mat4): Mat4 {
  const parent = renderer.parentOf(node);
  return parent ? multiply(world, invert(Float64Array.from(renderer.worldMatrix(parent)))) : world;
}

/** The signs of the node's own scale, as a matrix. It finds them by clearing the node's pose. */
function mirrorOf(renderer: Renderer, node: Named): Mat4 {
  renderer.setPose(node, { position: [0, 0, 0], rotation: [0, 0, 0, 1] });
  const scale = relativeToParent(renderer, node, renderer.worldMatrix(node));
  return Float64Array.from(IDENTITY, (one, i) => (scale[i] < 0 ? -one : one));
}

export function attachNode({ renderer, simulation, bindings }: Context, node: Named, body: Body): () => void {
  renderer.checkNode(node, 'attachNode', 'node');
  if (body?.alive === false) throw new BillowError('removed', 'attachNode: body has been removed');
  if (!simulation.bodies.includes(body))
    throw refusal('attachNode', 'body', "a body of this scene's simulation", body);
  const world = Float64Array.from(renderer.worldMatrix(node));
  const marker = body.addMarker(translationOf(world));
  const drawnPose = (): Pose => ({
    position: tripleOf(marker.drawnPosition),
    rotation: quadrupleOf(marker.drawnRotation),
  });
  const offset = intoPose(multiply(mirrorOf(renderer, node), world), drawnPose());

  function draw(): void {
    const { position, rotation } = drawnPose();
    const placed = multiply(offset, compose(rotation, position, new Float64Array(16)));
    const pose = poseOf(relativeToParent(renderer, node, placed));
    if (isFinitePose(pose)) renderer.setPose(node, pose);
  }
  draw();
  function sync(): NodeSync {
    // A node rides one marker: the newest, or the one that a restore has just brought back.
    if (RIDDEN.get(node) !== marker) RIDDEN.get(node)?.remove();
    RIDDEN.set(node, marker);
    return { draw };
  }
  bindings.add({ handle: marker, node, sync });
  return () => marker.remove();
}
