/** The public types of the shader materials and the generated textures. */
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Color } from '../../render/textures/color.js';
import type { ClothPattern, HeightPattern } from '../../render/textures/patterns.js';
import type { Vec3 } from '../../types/geometry.js';

export type { ClothPattern, Color, HeightPattern };

/** What the bump and displacement materials take. */
export interface ReliefOptions {
  /** Default: '#d9b380' for bump, '#4fa39a' for displacement. */
  color?: Color;
  /** Its red channel is the height, from 0 to 1. Default: a generated weave for bump, a quilt for displacement. */
  heightMap?: BaseTexture;
  /** The height of full red, in m. Default: 0.004 for bump, 0.03 for displacement. */
  heightScale?: number;
  /** A factor, with no unit, on the slopes that are lit. It moves nothing. Default: 1. */
  normalScale?: number;
}

/** Each kind of material, and what it takes. */
export interface MaterialOptions {
  /** Matt: Lambert's law. */
  diffuse: {
    /** Default: '#e2674a'. */
    color?: Color;
  };
  /** Glossy. Black turns a term off. */
  blinnPhong: {
    /** What it shows with no light. Default: '#0a1024'. */
    ambient?: Color;
    /** Default: '#2450b8'. */
    diffuse?: Color;
    /** The highlight. Default: '#aab2c8'. */
    specular?: Color;
    /** The highlight's exponent: higher is tighter. Default: 32. */
    shininess?: number;
  };
  /** A picture, laid on by the mesh's UVs. */
  texture: {
    /** Default: a generated tartan. */
    texture?: BaseTexture;
    /** Multiplies the picture. Default: '#ffffff'. */
    color?: Color;
  };
  /** Lit as if it had a relief. */
  bump: ReliefOptions;
  /** Moves the vertices along their normals, towards the side that is seen, and their shadow too. */
  displacement: ReliefOptions;
  /** Reflects an environment. */
  mirror: {
    /** A cube texture, or any other that Babylon takes as a reflection. Default: a generated landscape. */
    environment?: BaseTexture;
    /** Multiplies the reflection. Default: '#ffffff'. */
    color?: Color;
  };
  /** The normal of the side that is seen: x, y and z as red, green and blue. */
  normals: {
    /** In 'view', blue faces the camera. Default: 'view'. */
    space?: 'view' | 'world';
  };
  /** Lines alone. */
  wireframe: {
    /** Of the triangles' edges. Default: '#7fd4ff'. */
    color?: Color;
    /** On a body's mesh, draws its springs in place of the edges. Default: false. */
    springs?: boolean;
    /** False hides the family. Default: '#4cc3ff'. */
    structural?: Color | false;
    /** False hides the family. Default: '#ffc247'. */
    shear?: Color | false;
    /** False hides the family. Default: '#ff5c8a'. */
    bending?: Color | false;
  };
  /** Darker with distance from the camera. */
  depth: {
    /** At the near end. Default: '#f2f7ff'. */
    color?: Color;
    /** The near and far distances in m. 'fit' spans the meshes that use the material. Default: 'fit'. */
    range?: readonly [number, number] | 'fit';
  };
  /** A heat map of how far a body's springs are from their rest lengths: blue at rest, red at `maxStrain`. */
  strain: {
    /** A fraction of the rest length. Default: 0.05. */
    maxStrain?: number;
  };
}

/** The name of a kind of material. */
export type MaterialKind = keyof MaterialOptions;

/** What `createMaterial` takes: a kind, and that kind's options. */
export type MaterialDef<Kind extends MaterialKind = MaterialKind> = { kind: Kind } & MaterialOptions[Kind];

/** A Babylon material. Disposing it disposes the default textures that it generated, and none that it was given. */
export interface BillowMaterial<Kind extends MaterialKind = MaterialKind> extends StandardMaterial {
  /** Fixed at creation. */
  readonly kind: Kind;
  /** Merges over the current options. */
  set(options: MaterialOptions[Kind]): void;
}

/** What every generated 2D texture takes. */
export interface TileDef {
  /** Pixels a side, from 16 to 2048. Default: 512 for cloth, 256 for a height map. */
  size?: number;
  /** Tiles along each of u and v, or along both. Default: what suits the pattern on a square metre. */
  repeat?: number | readonly [number, number];
}

/** What `createClothTexture` takes. */
export interface ClothTextureDef extends TileDef {
  /** Default: 'tartan'. */
  pattern?: ClothPattern;
  /** Up to four colours, the background first, in place of the pattern's own. Default: the pattern's own. */
  colors?: readonly Color[];
}

/** What `createHeightMap` takes. */
export interface HeightMapDef extends TileDef {
  /** Default: 'quilt'. */
  pattern?: HeightPattern;
}

/** What `createEnvironment` takes. */
export interface EnvironmentDef {
  /** Pixels along the side of each face, from 16 to 1024. Default: 256. */
  size?: number;
  /** The way that sunlight travels, as a DirectionalLight's `direction`. Default: [-0.5, -0.6, 0.6]. */
  sunDirection?: Vec3;
  /** Overhead. Default: '#2a66c4'. */
  sky?: Color;
  /** Default: '#ffd9ae'. */
  horizon?: Color;
  /** The lake below, which also mirrors the sky. Default: '#0d3447'. */
  water?: Color;
}
