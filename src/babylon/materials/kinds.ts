/** The ten kinds of material: each one's options with their defaults, its shader, and how options reach it. */
import { ShadowDepthWrapper } from '@babylonjs/core/Materials/shadowDepthWrapper.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';
import * as v from 'valibot';
import { flag, number, oneOf, such } from '../../validate.js';
import { anyTexture, flatTexture } from './babylon-inputs.js';
import { BodyViews, usesMaterial } from './body-views.js';
import { color, colorOrFalse } from '../../render/textures/color.js';
import { createEnvironment } from './environment.js';
import type { ShaderPlugin } from './plugin.js';
import * as shaders from './shaders.js';
import { createStrainView } from './strain-view.js';
import { createClothTexture, createHeightMap } from './textures.js';
import type { HeightPattern, MaterialKind } from './types.js';
import { createLineMaterial, createSpringView } from './wire-views.js';

export interface Kind<Entries extends v.ObjectEntries = v.ObjectEntries> {
  shader: shaders.Shader;
  options: Entries;
  /** Sets a new material up, and returns what applies its options, at creation and at each `set()`. */
  start(
    material: StandardMaterial,
    plugin: ShaderPlugin,
  ): (options: v.InferOutput<v.ObjectSchema<Entries, undefined>>) => void;
}

function kind<Entries extends v.ObjectEntries>(description: Kind<Entries>): Kind {
  return description as unknown as Kind;
}

/** A default texture: generated when first needed, and disposed with the material. */
function fallback(material: StandardMaterial, create: (scene: Scene) => BaseTexture): () => BaseTexture {
  let texture: BaseTexture | undefined;
  material.onDisposeObservable.add(() => texture?.dispose());
  return () => (texture ??= create(material.getScene()));
}

function relief(shader: shaders.Shader, tint: string, pattern: HeightPattern, height: number): Kind {
  return kind({
    shader,
    options: {
      color: v.optional(color, tint),
      heightMap: v.optional(flatTexture),
      heightScale: v.optional(number(-1e3, 1e3), height),
      normalScale: v.optional(number(0, 1e3), 1),
    },
    start(material, plugin) {
      const generated = fallback(material, (scene) => createHeightMap(scene, { pattern }));
      material.specularColor.set(0.16, 0.16, 0.16);
      material.specularPower = 24;
      if (shader === shaders.DISPLACEMENT) {
        // Babylon's own depth shader would cast the shadow of the vertices before they move.
        const wrapper = new ShadowDepthWrapper(material, material.getScene(), { standalone: true });
        material.shadowDepthWrapper = wrapper;
        material.onDisposeObservable.add(() => wrapper.dispose());
      }
      return ({ color, heightMap = generated(), heightScale, normalScale }) => {
        material.diffuseColor.fromArray(color);
        plugin.heightMap = heightMap;
        plugin.values = () => {
          const { width, height } = heightMap.getSize();
          return [heightScale, normalScale, 1 / (width || 1), 1 / (height || 1)];
        };
      };
    },
  });
}

/** The least and greatest distance from the camera to the boxes of the meshes that use the material. */
function fitRange(material: StandardMaterial): [number, number] {
  const { activeCamera, meshes } = material.getScene();
  const eye = activeCamera?.globalPosition ?? Vector3.ZeroReadOnly;
  let near = Infinity;
  let far = 0;
  for (const mesh of meshes) {
    if (!mesh.isEnabled() || !usesMaterial(mesh, material)) continue;
    const { minimumWorld, maximumWorld, vectorsWorld } = mesh.getBoundingInfo().boundingBox;
    near = Math.min(near, Vector3.Distance(eye, Vector3.Clamp(eye, minimumWorld, maximumWorld)));
    for (const corner of vectorsWorld) far = Math.max(far, Vector3.Distance(eye, corner));
  }
  return near < far ? [near, far] : [0, 1];
}

const range = such<[number, number] | 'fit'>(
  `'fit', or [near, far] in m with 0 ≤ near < far`,
  (value) => value === 'fit' || (v.is(v.strictTuple([number(0), number(0)]), value) && value[0] < value[1]),
);

export const KINDS: Record<MaterialKind, Kind> = {
  diffuse: kind({
    shader: shaders.PLAIN,
    options: { color: v.optional(color, '#e2674a') },
    start: (material) => (options) => material.diffuseColor.fromArray(options.color),
  }),

  blinnPhong: kind({
    shader: shaders.BLINN_PHONG,
    options: {
      ambient: v.optional(color, '#0a1024'),
      diffuse: v.optional(color, '#2450b8'),
      specular: v.optional(color, '#aab2c8'),
      shininess: v.optional(number(1, 1e4), 32),
    },
    start: (material, plugin) => (options) => {
      plugin.values = () => options.ambient;
      material.diffuseColor.fromArray(options.diffuse);
      material.specularColor.fromArray(options.specular);
      material.specularPower = options.shininess;
    },
  }),

  texture: kind({
    shader: shaders.PLAIN,
    options: { texture: v.optional(flatTexture), color: v.optional(color, '#ffffff') },
    start(material) {
      const generated = fallback(material, createClothTexture);
      return (options) => {
        material.diffuseTexture = options.texture ?? generated();
        material.diffuseColor.fromArray(options.color);
      };
    },
  }),

  bump: relief(shaders.BUMP, '#d9b380', 'weave', 0.004),

  displacement: relief(shaders.DISPLACEMENT, '#4fa39a', 'quilt', 0.03),

  mirror: kind({
    shader: shaders.MIRROR,
    options: { environment: v.optional(anyTexture), color: v.optional(color, '#ffffff') },
    start(material, plugin) {
      const generated = fallback(material, createEnvironment);
      material.specularColor.set(0.7, 0.7, 0.7);
      material.specularPower = 400;
      return (options) => {
        material.reflectionTexture = options.environment ?? generated();
        plugin.values = () => options.color;
      };
    },
  }),

  normals: kind({
    shader: shaders.NORMALS,
    options: { space: v.optional(oneOf('view', 'world'), 'view') },
    start(material, plugin) {
      material.disableLighting = true;
      return ({ space }) => (plugin.values = () => [space === 'view' ? 1 : 0]);
    },
  }),

  wireframe: kind({
    shader: shaders.WIREFRAME,
    options: {
      color: v.optional(color, '#7fd4ff'),
      springs: v.optional(flag, false),
      structural: v.optional(colorOrFalse, '#4cc3ff'),
      shear: v.optional(colorOrFalse, '#ffc247'),
      bending: v.optional(colorOrFalse, '#ff5c8a'),
    },
    start(material, plugin) {
      material.wireframe = material.disableLighting = true;
      const lineMaterial = createLineMaterial(material);
      const views = new BodyViews(material);
      return ({ color, springs, structural, shear, bending }) => {
        material.diffuseColor.fromArray(color);
        plugin.showsBody = (mesh) => views.has(mesh);
        const palette = [structural, shear, bending];
        views.restart(
          springs ? (mesh, body) => createSpringView(mesh, body, lineMaterial, palette) : undefined,
        );
      };
    },
  }),

  depth: kind({
    shader: shaders.DEPTH,
    options: { color: v.optional(color, '#f2f7ff'), range: v.optional(range, 'fit') },
    start(material, plugin) {
      material.disableLighting = true;
      return ({ color, range }) => {
        const fixed = range === 'fit' ? undefined : [...range];
        material.diffuseColor.fromArray(color);
        plugin.values = () => fixed ?? fitRange(material);
      };
    },
  }),

  strain: kind({
    shader: shaders.STRAIN,
    options: { maxStrain: v.optional(number(1e-6, 1e3), 0.05) },
    start(material, plugin) {
      const views = new BodyViews(material, createStrainView);
      plugin.showsBody = (mesh) => views.has(mesh);
      return ({ maxStrain }) => (plugin.values = () => [maxStrain]);
    },
  }),
};
