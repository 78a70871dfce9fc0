/** The stream under the bridge. It is paint on the floor, and touches nothing. */
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateRibbon } from '@babylonjs/core/Meshes/Builders/ribbonBuilder.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { sine } from '../../../scenes/maths.js';
import type { SceneView } from '../../scene-view.js';

/** From its middle outwards: how far, in m, and the colour there. */
const BANDS: [number, string][] = [
  [0.5, '#3d9fd0'],
  [1.1, '#5fc0d8'],
  [1.36, '#a5e0dc'],
  [1.42, '#f2f7ea'],
  [1.46, '#d3bd8e'],
  [1.85, '#e3cfa2'],
];
/** Its rows of vertices, and the distance between them, in m. */
const [ROWS, ROW] = [360, 0.4];

export function showRiver({ scene }: SceneView): void {
  const across = [...BANDS.map(([x, color]) => [-x, color] as const).reverse(), ...BANDS];
  const paths = across.map(([x]) =>
    Array.from({ length: ROWS }, (_, row) => {
      const z = ROW * (row - ROWS / 4);
      const bend = 3 * sine(11 * z) * sine(4 * z) + 0.08 * sine(95 * z + 90 * Math.sign(x));
      return new Vector3(x - bend, 0.004, z);
    }),
  );
  const river = CreateRibbon('river', { pathArray: paths }, scene);
  river.setVerticesData(
    'color',
    across.flatMap(([, color]) => paths[0].flatMap(() => [...Color3.FromHexString(color).asArray(), 1])),
  );
  const material = Object.assign(new StandardMaterial('river', scene), {
    specularColor: Color3.Black(),
    zOffset: -2,
  });
  Object.assign(river, { material, receiveShadows: true, isPickable: false });
}
