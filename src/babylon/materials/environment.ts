/** A landscape all round, painted into a cube texture: sky, sun, clouds, two ranges of hills and a lake. */
import type { CubeTexture } from '@babylonjs/core/Materials/Textures/cubeTexture.js';
import { RawCubeTexture } from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { Scene } from '@babylonjs/core/scene.js';
import * as v from 'valibot';
import { smoothstep } from '../../../components/math/smoothstep.js';
import type { Triple } from '../../../components/math/vector.js';
import { direction, fields, integer, parse } from '../../validate.js';
import { checkScene } from './babylon-inputs.js';
import { blend, color, shade } from '../../render/textures/color.js';
import { fractalNoise, paintPixels } from '../../render/textures/pixels.js';
import type { EnvironmentDef } from './types.js';

const schema = fields({
  size: v.optional(integer(16, 1024), 256),
  sunDirection: v.optional(direction, [-0.5, -0.6, 0.6]),
  sky: v.optional(color, '#2a66c4'),
  horizon: v.optional(color, '#ffd9ae'),
  water: v.optional(color, '#0d3447'),
});
type Landscape = v.InferOutput<typeof schema>;

/** The direction through (s, t), each from -1 to 1, on the faces +x, -x, +y, -y, +z and -z. */
const FACES: readonly ((s: number, t: number) => Triple)[] = [
  (s, t) => [1, -t, -s],
  (s, t) => [-1, -t, s],
  (s, t) => [s, 1, t],
  (s, t) => [s, -1, -t],
  (s, t) => [s, -t, 1],
  (s, t) => [-s, -t, -1],
];

const SUNLIGHT: Triple = [1, 0.98, 0.92];

function paintSky(x: number, y: number, z: number, { sky, horizon, sunDirection: sun }: Landscape): Triple {
  const clear = blend(
    blend(horizon, blend(sky, SUNLIGHT, 0.45), smoothstep(y, 0, 0.25)),
    sky,
    smoothstep(y, 0.1, 0.7),
  );
  // Clouds lie on a level sheet overhead, so they crowd towards the horizon.
  const reach = 1.5 / (y + 0.2);
  const cloud = smoothstep(fractalNoise(x * reach, z * reach), 0.52, 0.75) * smoothstep(y, 0.05, 0.3);
  const sunward = Math.max(0, -(x * sun[0] + y * sun[1] + z * sun[2]));
  const glare = Math.min(1, 0.55 * sunward ** 24 + smoothstep(sunward, 0.995, 0.998));
  return blend(blend(clear, SUNLIGHT, 0.9 * cloud), SUNLIGHT, glare);
}

function paintAbove(x: number, y: number, z: number, landscape: Landscape): Triple {
  const { sky, horizon, water } = landscape;
  const open = paintSky(x, y, z, landscape);
  if (y > 0.25) return open;
  const ridge = (scale: number, height: number): number =>
    smoothstep(y - height * fractalNoise(x * scale + 7, z * scale) ** 2, 0.005, -0.005);
  return blend(blend(open, blend(horizon, sky, 0.5), ridge(3, 0.24)), shade(water, 0.8), ridge(5, 0.12));
}

/** Hanging cloth seen from above reflects what is below it, so the lower half is water that mirrors the sky. */
function paintLandscape([rayX, rayY, rayZ]: Triple, landscape: Landscape): Triple {
  const length = Math.sqrt(rayX * rayX + rayY * rayY + rayZ * rayZ);
  const y = rayY / length;
  const above = paintAbove(rayX / length, Math.abs(y), rayZ / length, landscape);
  return y >= 0 ? above : blend(above, landscape.water, 0.15 + 0.65 * smoothstep(y, 0, -0.8));
}

/** An environment for the mirror material, a skybox or any other reflection. */
export function createEnvironment(scene: Scene, def: EnvironmentDef = {}): CubeTexture {
  checkScene(scene, 'createEnvironment');
  const landscape = parse(schema, def, 'createEnvironment');
  const { size } = landscape;
  const faces = FACES.map((face) =>
    paintPixels(size, (across, down) => paintLandscape(face(2 * across - 1, 2 * down - 1), landscape)),
  );
  const { TEXTUREFORMAT_RGBA, TEXTURETYPE_UNSIGNED_BYTE } = Constants;
  const texture = new RawCubeTexture(scene, faces, size, TEXTUREFORMAT_RGBA, TEXTURETYPE_UNSIGNED_BYTE, true);
  texture.name = 'environment';
  return texture;
}
