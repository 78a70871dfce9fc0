/** What every part of one scene's binding works with. */
import type { Simulation } from '../types/simulation.js';
import type { Bindings } from './bindings.js';
import type { Named } from './checks.js';
import type { Wearers } from './lod/wearers.js';
import type { Renderer } from './renderer.js';
import type { Simulated } from './simulated.js';

export interface Context {
  readonly renderer: Renderer;
  readonly simulation: Simulation;
  readonly bindings: Bindings<Named>;
  readonly wearers: Wearers;
  readonly simulated: Simulated;
  /** Whether a node is an object of its own, and no part of the one above it. Default: none is. */
  isApart?(node: Named): boolean;
}
