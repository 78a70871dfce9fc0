/** The shader materials, and the textures that are generated for them. */
export { createEnvironment } from './environment.js';
export { createMaterial, materialKinds } from './material.js';
export { clothPatterns, createClothTexture, createHeightMap } from './textures.js';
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
} from './types.js';
