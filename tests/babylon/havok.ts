/** A stage with the real Havok. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import HavokPhysics from '@babylonjs/havok';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { stage } from './stage.js';

const wasm = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
const havok = await (HavokPhysics as any)({ wasmBinary: readFileSync(wasm) });

export function withHavok(useDelta = true) {
  const set = stage();
  set.scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(useDelta, havok));
  return set;
}
