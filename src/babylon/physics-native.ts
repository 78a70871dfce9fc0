/** What the coupling needs of Havok, and Babylon has no public call for. */
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import type { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import type { Pose } from '../../components/math/pose.js';
import { minus, plus, times, type Triple } from '../../components/math/vector.js';

export interface Surface {
  groups: number;
  mask: number;
  friction?: number;
  restitution?: number;
}

const pluginOf = (body: PhysicsBody): HavokPlugin => body['_physicsPlugin'];

/** Where the origin of the body's own Havok world is. Only a scene with a floating origin has several. */
const originOf = (body: PhysicsBody): Triple =>
  body._pluginData.worldRegion?.floatingOrigin.asArray() ?? [0, 0, 0];

/** `HavokPlugin(false)` takes a fixed step whatever time it is given, in s. */
export function stepOf(plugin: HavokPlugin, seconds: number): number {
  return plugin['_useDeltaForWorldStep'] ? seconds : plugin.getTimeStep();
}

/** The body's own pose. Its node's differs where the game interpolates it. */
export function readPose(body: PhysicsBody): Pose {
  const [position, rotation] = pluginOf(body)._hknp.HP_Body_GetQTransform(body._pluginData.hpBodyId)[1];
  return { position: plus(position, originOf(body)), rotation };
}

export function writePose(body: PhysicsBody, { position, rotation }: Pose): void {
  const plugin = pluginOf(body);
  plugin._hknp.HP_Body_SetQTransform(body._pluginData.hpBodyId, [minus(position, originOf(body)), rotation]);
  plugin.sync(body);
}

/** A container has no filter or material of its own, and Havok returns garbage for them. These are those of its first child. */
export function childSurfaceOf(body: PhysicsBody): Surface {
  const havok = pluginOf(body)._hknp;
  let shape = body.shape!._pluginData;
  const isContainer = (): boolean => havok.HP_Shape_GetType(shape)[1] === havok.ShapeType.CONTAINER;
  while (isContainer() && havok.HP_Shape_GetNumChildren(shape)[1] > 0)
    shape = havok.HP_Shape_GetChildShape(shape, 0)[1];
  if (isContainer()) return { groups: 0, mask: 0 };
  const [groups, mask] = havok.HP_Shape_GetFilterInfo(shape)[1];
  const [, friction, restitution] = havok.HP_Shape_GetMaterial(shape)[1];
  return { groups, mask, friction, restitution };
}

export function isAsleep(body: PhysicsBody): boolean {
  const havok = pluginOf(body)._hknp;
  return havok.HP_Body_GetActivationState(body._pluginData.hpBodyId)[1] === havok.ActivationState.INACTIVE;
}

/** Returns the undo. `setMassProperties` would replace what the game gave it, and so freeze the inertia when the shape changes. */
export function scaleMass(body: PhysicsBody, massFactor: number, inertiaFactor: number): () => void {
  const havok = pluginOf(body)._hknp;
  const { hpBodyId, userMassProps } = body._pluginData;
  const own = havok.HP_Body_GetMassProperties(hpBodyId)[1];
  const [center, mass, inertia, axes] = own;
  havok.HP_Body_SetMassProperties(hpBodyId, [
    center,
    mass * massFactor,
    times(inertia, inertiaFactor / massFactor),
    axes,
  ]);
  return () => {
    // A collision's listener may have disposed of the body, or given it another mass.
    if (!body.isDisposed && body._pluginData.userMassProps === userMassProps)
      havok.HP_Body_SetMassProperties(hpBodyId, own);
  };
}
