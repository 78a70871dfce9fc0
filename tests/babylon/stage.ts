/** Babylon's kit, with the ways to measure a mesh, for the tests that are of Babylon alone. */
export {
  cutAt,
  farthest,
  measure,
  openLength,
  reshape,
  triangles,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from '../binding/stage.js';
export { pointerIn, stage } from './kit.js';
