/**
 * Cloth and soft bodies in a three.js scene.
 * @module billow-physics/three
 */
export { enableBillow } from './billow-scene.js';
export { bodyOf, type BoundMesh } from '../render/bound-mesh.js';
export type {
  BillowScene,
  CapsulesDef,
  GarmentOptions,
  MeshClothDef,
  MeshSoftBodyDef,
  MeshColliderDef,
  Vrm,
  VrmDef,
} from './types.js';
export type {
  BoneChainDef,
  BoneChainsDef,
  ContactOptions,
  DebugDef,
  LodDef,
  Model,
  Painted,
  ProxyDef,
} from '../render/types.js';
