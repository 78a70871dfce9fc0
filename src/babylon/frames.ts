/** Advances and draws the simulation from a Babylon scene's own observables. */
import type { Scene } from '@babylonjs/core/scene.js';
import type { SceneLink } from '../render/scene-link.js';
import type { BabylonObjects } from './types.js';

/** What Babylon gives animations each frame under `useConstantAnimationDeltaTime`, in s. */
const CONSTANT_FRAME = 0.016;

/** Returns the function that stops it. */
export function runFrames(scene: Scene, link: SceneLink<BabylonObjects>): () => void {
  const engine = scene.getEngine();
  const steps = scene.onAfterStepObservable.add(() => link.advance(engine.getTimeStep() / 1000));
  const frames = scene.onBeforeRenderObservable.add(() => {
    // In lockstep only the steps may touch the simulation, or the frame rate would change its result.
    if (!engine.isDeterministicLockStep())
      link.advance(scene.useConstantAnimationDeltaTime ? CONSTANT_FRAME : engine.getDeltaTime() / 1000);
    link.draw();
  });
  const observers = [
    steps,
    frames,
    // Run last, to see what the game's own observers moved, even those that were added later.
    scene.onBeforeAnimationsObservable.add(() => {
      scene.onAfterStepObservable.makeObserverBottomPriority(steps);
      scene.onBeforeRenderObservable.makeObserverBottomPriority(frames);
    }),
    scene.onDisposeObservable.add(link.calls.dispose),
  ];
  return () => observers.forEach((observer) => observer.remove(true));
}
