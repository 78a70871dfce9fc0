/** A body with its name and mesh, and the material and texture that the user has chosen for it. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Appearance } from '../scenes/types.js';
import type { Body } from '../src/index.js';
import { createPictureMaterial, type MaterialCache } from './material-cache.js';

/** The choice of material or texture that keeps the one that the scene gave the body. */
export const OWN = 'own';

export class BodyEntry {
  readonly name: string;
  readonly body: Body;
  readonly mesh: Mesh;
  /** `OWN`, or one of `MATERIALS`, which hides the texture. */
  material: string = OWN;
  /** `OWN`, or the name of a cloth pattern. */
  texture: string = OWN;
  /** The last one that was dropped on it. */
  image: ImageData | undefined;
  readonly #materialCache: MaterialCache;
  #own: Material | null;
  #picture: Material | undefined;

  constructor(name: string, body: Body, mesh: Mesh, materialCache: MaterialCache) {
    this.name = name;
    this.body = body;
    this.mesh = mesh;
    this.#materialCache = materialCache;
    this.#own = mesh.material;
  }

  get hasUvs(): boolean {
    return this.mesh.isVerticesDataPresent('uv');
  }

  setAppearance(material: string, texture: string): void {
    this.material = material;
    this.texture = texture;
    const patterned =
      texture === OWN ? this.#own : this.#materialCache.get({ pattern: texture as Appearance['pattern'] });
    const showsTexture = material === OWN || (material === 'texture' && (texture !== OWN || this.image));
    this.mesh.material = showsTexture ? patterned : this.#materialCache.kind(material);
  }

  /** Replaces the body's own material with one that shows an image. */
  wear(image: ImageData): void {
    const last = this.#picture;
    const scene = this.mesh.getScene();
    const texture = RawTexture.CreateRGBATexture(image.data, image.width, image.height, scene, true, true);
    this.image = image;
    this.#own = this.#picture = createPictureMaterial(scene, texture);
    this.setAppearance(this.material, this.texture);
    last?.dispose(false, true);
  }
}
