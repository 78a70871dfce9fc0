/** Cloth textures and height maps, painted into plain bytes: no canvas, no file and no network. */
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import * as v from 'valibot';
import type { Triple } from '../../../components/math/vector.js';
import { fields, integer, number, oneOf, optionals, parse, such } from '../../validate.js';
import { checkScene } from './babylon-inputs.js';
import { color, fromHex, shade } from '../../render/textures/color.js';
import { CLOTH_PATTERNS, HEIGHT_PATTERNS, yarn } from '../../render/textures/patterns.js';
import { paintPixels } from '../../render/textures/pixels.js';
import type { ClothPattern, ClothTextureDef, HeightMapDef, HeightPattern } from './types.js';

/** Every pattern that `createClothTexture` paints. */
export const clothPatterns: readonly ClothPattern[] = Object.freeze(
  Object.keys(CLOTH_PATTERNS) as ClothPattern[],
);

const count = number(1e-3, 1e4);
const tile = {
  size: integer(16, 2048),
  repeat: such<number | [number, number]>('a number from 0.001 to 10000, or two', (value) =>
    v.is(v.union([count, v.strictTuple([count, count])]), value),
  ),
};
const dyeList = 'a list of up to four colours';
const clothSchema = fields(
  optionals({
    ...tile,
    pattern: oneOf(...clothPatterns),
    colors: v.pipe(v.array(color, dyeList), v.maxLength(4, dyeList)),
  }),
);
const heightSchema = fields(
  optionals({ ...tile, pattern: oneOf(...(Object.keys(HEIGHT_PATTERNS) as HeightPattern[])) }),
);

function createTile(
  scene: Scene,
  name: string,
  size: number,
  repeat: number | [number, number],
  paint: (u: number, v: number) => Triple,
): Texture {
  const texture = RawTexture.CreateRGBATexture(paintPixels(size, paint), size, size, scene);
  texture.name = name;
  texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
  [texture.uScale, texture.vScale] = typeof repeat === 'number' ? [repeat, repeat] : repeat;
  return texture;
}

/** A woven, patterned cloth, for any material's colour texture. */
export function createClothTexture(scene: Scene, def: ClothTextureDef = {}): Texture {
  checkScene(scene, 'createClothTexture');
  const {
    pattern = 'tartan',
    colors = [],
    size = 512,
    repeat,
  } = parse(clothSchema, def, 'createClothTexture');
  const chosen = CLOTH_PATTERNS[pattern];
  const palette = chosen.palette.map((own, index) => colors[index] ?? fromHex(own));
  return createTile(scene, pattern, size, repeat ?? chosen.repeat, (u, v) =>
    shade(chosen.paint(u, v, palette), yarn(u, v)),
  );
}

/** A grey picture of a relief, for the bump and displacement materials. */
export function createHeightMap(scene: Scene, def: HeightMapDef = {}): Texture {
  checkScene(scene, 'createHeightMap');
  const { pattern = 'quilt', size = 256, repeat } = parse(heightSchema, def, 'createHeightMap');
  const chosen = HEIGHT_PATTERNS[pattern];
  const texture = createTile(scene, pattern, size, repeat ?? chosen.repeat, (u, v) =>
    shade([1, 1, 1], chosen.at(u, v)),
  );
  texture.gammaSpace = false;
  return texture;
}
