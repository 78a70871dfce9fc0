/** Checks for the Babylon objects that the materials take. */
import { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { Scene } from '@babylonjs/core/scene.js';
import type * as v from 'valibot';
import { refusal, such } from '../../validate.js';

export function checkScene(scene: unknown, call: string): void {
  if (!(scene instanceof Scene) || scene.isDisposed) {
    throw refusal(call, 'scene', 'a Babylon Scene that is not disposed', scene);
  }
}

export const anyTexture: v.GenericSchema<BaseTexture> = such(
  'a Babylon texture',
  (value) => value instanceof BaseTexture,
);

export const flatTexture: v.GenericSchema<BaseTexture> = such(
  'a 2D Babylon texture',
  (value) => value instanceof BaseTexture && !value.isCube && !value.is3D && !value.is2DArray,
);
