/** Keeps the simulation's time with that of the scene's physics engine. */
import type {} from '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import type { Scene } from '@babylonjs/core/scene.js';

/**
 * How much time the physics engine simulates in so many seconds of the scene's. `HavokPlugin(false)` takes a fixed step
 * whenever it is stepped, so at 144 frames a second its world runs 2.4 times as fast as the clock.
 */
export function physicsSeconds(scene: Scene, seconds: number): number {
  const engine = scene.physicsEnabled ? scene.getPhysicsEngine() : null;
  // The plugin has no public way to read this argument back.
  const plugin = engine?.getPhysicsPlugin() as { _useDeltaForWorldStep?: boolean } | undefined;
  if (!engine || plugin?._useDeltaForWorldStep !== false) return seconds;
  const interval = engine.getSubTimeStep() / 1000;
  return engine.getTimeStep() * (interval > 0 ? seconds / interval : 1);
}
