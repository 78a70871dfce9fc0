/** Advances and draws the simulation from a Babylon scene's own observables. */
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { SceneLink } from '../render/scene-link.js';
import type { BabylonObjects } from './types.js';

/** What Babylon gives animations each frame under `useConstantAnimationDeltaTime`, in s. */
const CONSTANT_FRAME = 0.016;

const drawnObservables = new WeakMap<Scene, Observable<void>>();

/** Notified when bodies have been written to their meshes, or taken off them, however the scene is rendered. */
export function drawnObservableOf(scene: Scene): Observable<void> {
  if (!drawnObservables.has(scene)) drawnObservables.set(scene, new Observable());
  return drawnObservables.get(scene)!;
}

/** Returns the function that stops it. */
export function runFrames(
  scene: Scene,
  link: SceneLink<BabylonObjects>,
  beforeAdvance: () => void,
): () => void {
  const engine = scene.getEngine();
  const drawn = drawnObservableOf(scene);
  const advance = (seconds: number): void => {
    beforeAdvance();
    link.advance(seconds);
  };
  const steps = scene.onAfterStepObservable.add(() => advance(engine.getTimeStep() / 1000));
  const frames = scene.onBeforeRenderObservable.add(() => {
    // In lockstep only the steps may touch the simulation, or the frame rate would change its result.
    if (!engine.isDeterministicLockStep())
      advance(scene.useConstantAnimationDeltaTime ? CONSTANT_FRAME : engine.getDeltaTime() / 1000);
    link.draw();
    drawn.notifyObservers();
  });
  // Run last, to see what the game's own observers moved, even those that were added later.
  const ordering = scene.onBeforeAnimationsObservable.add(() => {
    scene.onAfterStepObservable.makeObserverBottomPriority(steps);
    scene.onBeforeRenderObservable.makeObserverBottomPriority(frames);
  });
  const disposal = scene.onDisposeObservable.add(link.calls.dispose);
  // Unlike an observer's own `remove()`, these are safe while the observers are being called.
  return () => {
    scene.onAfterStepObservable.remove(steps);
    scene.onBeforeRenderObservable.remove(frames);
    scene.onBeforeAnimationsObservable.remove(ordering);
    scene.onDisposeObservable.remove(disposal);
    drawn.notifyObservers();
  };
}
