/** The distant background: a sky, and ranges of hills that rise out of the haze. */
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { GradientMaterial } from '@babylonjs/materials/gradient/gradientMaterial.js';
import { patch } from '../scenes/meshes.js';

/** The colour of the haze, in which floor and sky meet. */
export const HORIZON = '#f0eae0';
const ZENITH = '#1478f5';
/** The radius of the sky, in m. */
export const SKY_RADIUS = 150;

/** Each range's distance and greatest height in m, and the colour of a peak that high. */
const RANGES = [
  { distance: 135, height: 13, color: '#8eb0dc' },
  { distance: 120, height: 8, color: '#8fa5c8' },
  { distance: 105, height: 4, color: '#b4b2bd' },
];

function addSky(scene: Scene): void {
  const dome = CreateSphere('sky', { diameter: 2 * SKY_RADIUS, segments: 16 }, scene);
  const material = (dome.material = new GradientMaterial('sky', scene));
  Object.assign(material, { backFaceCulling: false, disableLighting: true, fogEnabled: false });
  Object.assign(material, { scale: 1 / SKY_RADIUS, offset: 0, smoothness: 0.62 });
  // Unlit, this material shows the square of its colours.
  [material.bottomColor, material.topColor] = [HORIZON, ZENITH].map((hex) =>
    Color3.FromArray(Color3.FromHexString(hex).asArray().map(Math.sqrt)),
  );
  dome.isPickable = false;
}

/** The height of a ridge from 0 to 1, at an angle round the horizon. Whole numbers of waves join up. */
function ridge(angle: number, seed: number): number {
  const waves = [5, 13, 23, 41, 79].map((count) => Math.sin(count * (angle + seed) + seed) / count);
  return 0.55 + 1.3 * waves.reduce((sum, wave) => sum + wave);
}

export function addBackground(scene: Scene): void {
  addSky(scene);
  const material = new StandardMaterial('hills', scene);
  Object.assign(material, {
    backFaceCulling: false,
    disableLighting: true,
    fogEnabled: false,
    emissiveColor: Color3.White(),
  });
  RANGES.forEach(({ distance, height, color }, index) => {
    const { positions, indices } = patch([600, 2], (s, t) => {
      const angle = 2 * Math.PI * s;
      return [
        distance * Math.cos(angle),
        t * height * ridge(angle, 2 * index + 1),
        distance * Math.sin(angle),
      ];
    });
    const [foot, peak] = [HORIZON, color].map((hex) => Color3.FromHexString(hex));
    const colors = Array.from(positions).flatMap((y, i) =>
      i % 3 === 1
        ? Color3.Lerp(foot, peak, y / height)
            .toColor4()
            .asArray()
        : [],
    );
    const hills = Object.assign(new Mesh('hills', scene), { material, isPickable: false });
    Object.assign(new VertexData(), { positions: Array.from(positions), indices, colors }).applyToMesh(hills);
  });
}
