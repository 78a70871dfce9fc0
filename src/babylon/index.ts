/** `billow-physics/babylon`: cloth and soft bodies in a Babylon.js scene. */
export { enableBillow } from './billow-scene.js';
export { bodyOf, type BoundMesh } from './bound-mesh.js';
export * from './materials/index.js';
export * from './shadows.js';
export type {
  BillowScene,
  ContactOptions,
  GarmentOptions,
  MeshClothDef,
  MeshColliderDef,
  MeshSoftBodyDef,
  PaintedDistance,
} from './types.js';
