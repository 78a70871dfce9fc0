/** Makes each material and texture once, and keeps it for every later scene that wants it. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Appearance } from '../scenes/types.js';
import { createClothTexture, createHeightMap, createMaterial, materialKinds } from '../src/babylon/index.js';
import type { MaterialDef, MaterialKind } from '../src/babylon/index.js';

/** Every kind of material, and the wireframe again with its springs in colour. */
export const MATERIALS: readonly string[] = [...materialKinds, 'springs'];

/** The brightest light in the environment, where 1 is white. */
const MAX_LIGHT = 1.35;

/** Babylon caps the light at white before it lays a texture on, which would flatten every sunlit fold. */
export function createPictureMaterial(scene: Scene, texture: BaseTexture): Material {
  texture.level = MAX_LIGHT;
  return createMaterial(scene, { kind: 'texture', texture, color: Color3.White().scale(0.96 / MAX_LIGHT) });
}

/** One opening of a net: white cord round a clear middle. `cord` is as in `Appearance`. */
function createNetTexture(scene: Scene, [across, up]: [number, number], cord: number): Texture {
  const size = 32;
  const pixels = new Uint8Array(4 * size * size).fill(255);
  for (let row = cord; row < size - cord; row++) {
    for (let column = cord; column < size - cord; column++) pixels[4 * (row * size + column) + 3] = 0;
  }
  const texture = RawTexture.CreateRGBATexture(pixels, size, size, scene);
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  return Object.assign(texture, { hasAlpha: true, uScale: across, vScale: up });
}

export class MaterialCache {
  readonly #scene: Scene;
  readonly #materials: Map<string, Material> = new Map();
  readonly #kept: WeakSet<object> = new WeakSet();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** The material that a scene asked for. */
  get(appearance: Appearance): Material {
    return this.#once(appearance, () => {
      const { pattern, colors, repeat, color = '#ffffff' } = appearance;
      if (pattern === 'net') {
        const net = createMaterial(this.#scene, {
          kind: 'texture',
          color,
          texture: createNetTexture(this.#scene, repeat!, appearance.cord ?? 2),
        });
        net.emissiveColor = Color3.FromHexString(color).scale(0.45);
        return Object.assign(net, { useAlphaFromDiffuseTexture: true });
      }
      if (pattern) {
        return createPictureMaterial(
          this.#scene,
          createClothTexture(this.#scene, { pattern, colors, repeat }),
        );
      }
      if (appearance.threads) {
        const heightMap = createHeightMap(this.#scene, { pattern: 'weave', repeat: appearance.threads / 2 });
        return createMaterial(this.#scene, {
          kind: 'bump',
          color,
          heightMap,
          heightScale: 0.06 / appearance.threads,
        });
      }
      if (!appearance.glossy) return createMaterial(this.#scene, { kind: 'diffuse', color });
      const ambient = Color3.FromHexString(color).scale(0.06);
      return createMaterial(this.#scene, {
        kind: 'blinnPhong',
        diffuse: Color3.FromHexString(color).scale(0.86),
        ambient,
        specular: '#77736c',
        shininess: 70,
      });
    });
  }

  /** One of `MATERIALS`, in colours that show against a pale floor. */
  kind(name: string): Material {
    const defs: Record<string, MaterialDef> = {
      // Most fabrics are capped at 10% of stretch.
      strain: { kind: 'strain', maxStrain: 0.1 },
      wireframe: { kind: 'wireframe', color: '#17306b' },
      springs: {
        kind: 'wireframe',
        springs: true,
        structural: '#1450c8',
        shear: '#e08600',
        bending: '#d81b60',
      },
    };
    return this.#once(name, () => createMaterial(this.#scene, defs[name] ?? { kind: name as MaterialKind }));
  }

  /** Whether this material or texture outlives the scene that first used it. */
  owns(resource: Material | BaseTexture): boolean {
    return this.#kept.has(resource);
  }

  #once(description: unknown, make: () => Material): Material {
    const key = JSON.stringify(description);
    if (!this.#materials.has(key)) {
      const { materials, textures } = this.#scene;
      const [materialCount, textureCount] = [materials.length, textures.length];
      this.#materials.set(key, make());
      for (const made of [...materials.slice(materialCount), ...textures.slice(textureCount)])
        this.#kept.add(made);
    }
    return this.#materials.get(key)!;
  }
}
