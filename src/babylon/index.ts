/**
 * Cloth and soft bodies in a Babylon.js scene.
 * @module billow-physics/babylon
 */
export { enableBillow } from './billow-scene.js';
export { bodyOf, type BoundMesh } from '../render/bound-mesh.js';
export { customAttributes } from './custom-attributes.js';
export { createEnvironment } from './materials/environment.js';
export { createMaterial, materialKinds } from './materials/material.js';
export { clothPatterns, createClothTexture, createHeightMap } from './materials/textures.js';
export type {
  BillowMaterial,
  ClothPattern,
  ClothTextureDef,
  Color,
  EnvironmentDef,
  HeightMapDef,
  HeightPattern,
  MaterialDef,
  MaterialKind,
  MaterialOptions,
} from './materials/types.js';
export { createShadows, type ShadowsDef } from './shadows.js';
export type {
  BillowScene,
  CapsulesDef,
  GarmentOptions,
  MeshClothDef,
  MeshSoftBodyDef,
  MeshColliderDef,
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
