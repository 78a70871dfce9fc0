/** Which body a mesh draws. It is kept on the mesh, so that materials can find it without the scene's binding. */
import type { Body } from '../types/body.js';

/** The body behind a mesh. A new object takes its place whenever the mesh's vertices change, as in a tear. */
export interface BoundMesh {
  /** The cloth or soft body that the mesh draws. */
  readonly body: Body;
  /** The current particle of each mesh vertex; the nearest one for a mesh embedded in a soft body. */
  readonly particleOfVertex: Uint32Array;
}

const BOUND = Symbol('billow.boundMesh');
type Marked = { [BOUND]?: BoundMesh };

/** The live body that this mesh draws, if any. */
export function bodyOf(mesh: object): BoundMesh | undefined {
  const bound = (mesh as Marked)[BOUND];
  return bound?.body.alive ? bound : undefined;
}

export function markBound(mesh: object, bound: BoundMesh | undefined): void {
  // Not enumerable, so that a clone of the mesh does not claim the body too.
  Object.defineProperty(mesh, BOUND, { value: bound, configurable: true });
}
