/** A body with its mesh, and what the user has dressed it in. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Look } from '../scenes/types.js';
import type { Body } from '../src/index.js';
import { createPictureMaterial, type Wardrobe } from './wardrobe.js';

/** The choice of material or texture that leaves a body as its scene dressed it. */
export const OWN = 'own';

export class Figure {
  readonly name: string;
  readonly body: Body;
  readonly mesh: Mesh;
  /** `OWN`, or one of the wardrobe's kinds, which hides the texture. */
  material: string = OWN;
  /** `OWN`, or the name of a cloth pattern. */
  texture: string = OWN;
  readonly #wardrobe: Wardrobe;
  #own: Material | null;
  #picture: Material | undefined;

  constructor(name: string, body: Body, mesh: Mesh, wardrobe: Wardrobe) {
    this.name = name;
    this.body = body;
    this.mesh = mesh;
    this.#wardrobe = wardrobe;
    this.#own = mesh.material;
  }

  get hasUvs(): boolean {
    return this.mesh.isVerticesDataPresent('uv');
  }

  dress(material: string, texture: string): void {
    this.material = material;
    this.texture = texture;
    const patterned =
      texture === OWN ? this.#own : this.#wardrobe.wear({ pattern: texture as Look['pattern'] });
    const showsTexture = material === OWN || (material === 'texture' && texture !== OWN);
    this.mesh.material = showsTexture ? patterned : this.#wardrobe.kind(material);
  }

  /** Makes a picture its own texture. */
  wearPicture(texture: BaseTexture): void {
    const last = this.#picture;
    this.#own = this.#picture = createPictureMaterial(this.mesh.getScene(), texture);
    this.dress(OWN, OWN);
    last?.dispose(false, true);
  }
}
