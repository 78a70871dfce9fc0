/** Checks for the Babylon objects that the materials take. As in `../checks.ts`, they are known by their methods. */
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type * as v from 'valibot';
import { hasMethod } from '../../render/checks.js';
import { refusal, such } from '../../validate.js';

const isTexture = (value: unknown): value is BaseTexture => hasMethod(value, 'getTextureMatrix');

export function checkScene(scene: unknown, call: string): void {
  if (!hasMethod(scene, 'getMeshByName') || (scene as Scene).isDisposed) {
    throw refusal(call, 'scene', 'a Babylon Scene that is not disposed', scene);
  }
}

export const anyTexture: v.GenericSchema<BaseTexture> = such('a Babylon texture', isTexture);

export const flatTexture: v.GenericSchema<BaseTexture> = such(
  'a 2D Babylon texture',
  (value) => isTexture(value) && !value.isCube && !value.is3D && !value.is2DArray,
);
