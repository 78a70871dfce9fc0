/** What every part of one scene's binding works with. */
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Simulation } from '../types/simulation.js';
import type { Bindings } from '../render/bindings.js';

export interface Context {
  readonly scene: Scene;
  readonly simulation: Simulation;
  readonly bindings: Bindings<Node>;
}
