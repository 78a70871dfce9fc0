/** `billow-physics/three`: cloth and soft bodies in a three.js scene. */
export { enableBillow } from './billow-scene.js';
export { bodyOf, type BoundMesh } from '../render/bound-mesh.js';
export type { BillowScene, GarmentOptions, MeshClothDef, MeshColliderDef } from './types.js';
export type { ContactOptions, LodDef, MeshSoftBodyDef, PaintedDistance } from '../render/types.js';
