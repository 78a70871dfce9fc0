/** What every part of one scene's binding works with. */
import type { Simulation } from '../types/simulation.js';
import type { Bindings } from './bindings.js';
import type { Named } from './checks.js';
import type { Renderer } from './renderer.js';

export interface Context {
  readonly renderer: Renderer;
  readonly simulation: Simulation;
  readonly bindings: Bindings<Named>;
}
