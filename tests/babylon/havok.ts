/** A stage with the real Havok. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import { havokModule } from '../rigid/havok.js';
import { stage } from './stage.js';

export function withHavok(useDelta = true) {
  const set = stage();
  set.scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(useDelta, havokModule));
  return set;
}
