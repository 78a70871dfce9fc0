/** What the materials, textures and shadows accept, refuse and leave behind. Their pixels are judged in a browser. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { afterEach, beforeEach, expect, test } from 'vitest';
import {
  createClothTexture,
  createEnvironment,
  createHeightMap,
  createMaterial,
  materialKinds,
} from '../../src/babylon/index.js';
import { HEIGHT_PATTERNS } from '../../src/render/textures/patterns.js';
import { createShadows } from '../../src/babylon/shadows.js';
import { BillowError } from '../../src/errors.js';

let scene: Scene;
beforeEach(() => {
  scene = new Scene(new NullEngine());
  new FreeCamera('camera', new Vector3(0, 0, -3), scene);
});
afterEach(() => scene.getEngine().dispose());

const holdings = () => [
  scene.materials.length,
  scene.textures.length,
  scene.meshes.length,
  scene.onBeforeActiveMeshesEvaluationObservable.hasObservers(),
];
const make = (def: any) => createMaterial(scene, def);
const sun = () => new DirectionalLight('sun', new Vector3(1, -1, 0), scene);

test.each<[RegExp, () => unknown]>([
  [/createMaterial: scene must be/, () => createMaterial({} as any, { kind: 'diffuse' })],
  [/createMaterial: the definition must be an object/, () => make('diffuse')],
  [/kind must be one of .*got "velvet"/, () => make({ kind: 'velvet' })],
  [/kind must be one of .*got undefined/, () => make({})],
  [/shininess is not a known field/, () => make({ kind: 'diffuse', shininess: 3 })],
  [/color must be .*got "red"/, () => make({ kind: 'diffuse', color: 'red' })],
  [/color must be .*got \[255, 0, 0\]/, () => make({ kind: 'mirror', color: [255, 0, 0] })],
  [/heightScale must be .*got NaN/, () => make({ kind: 'displacement', heightScale: NaN })],
  [/texture must be .*got "cloth.png"/, () => make({ kind: 'texture', texture: 'cloth.png' })],
  [/range must be .*got \[3, 1\]/, () => make({ kind: 'depth', range: [3, 1] })],
  [/maxStrain must be .*got 0/, () => make({ kind: 'strain', maxStrain: 0 })],
  [/pattern must be .*got "paisley"/, () => createClothTexture(scene, { pattern: 'paisley' as any })],
  [/colors.1 must be/, () => createClothTexture(scene, { colors: ['#000000', '#fff'] })],
  [/repeat must be .*got 0/, () => createHeightMap(scene, { repeat: 0 })],
  [/size must be .*got 100000/, () => createEnvironment(scene, { size: 1e5 })],
  [/softness must be .*got -1/, () => createShadows(sun(), { softness: -1 })],
  [
    /light must be a DirectionalLight/,
    () => createShadows(new PointLight('bulb', Vector3.Up(), scene) as any),
  ],
])('bad input is refused, and adds nothing to the scene: %s', (message, call) => {
  const before = holdings();
  expect(call).toThrow(BillowError);
  expect(call).toThrow(message);
  expect(holdings()).toEqual(before);
});

test('a colour may be hex, a list or a Color3, and is copied', () => {
  const list: [number, number, number] = [1, 0.2, 0];
  const made = ['#ff3300', list, new Color3(...list)].map((color) => make({ kind: 'diffuse', color }));
  list[0] = 0;
  for (const material of made) {
    material.set({});
    expect(material.diffuseColor.asArray()).toEqual([1, 0.2, 0]);
  }
});

test('set merges over the current options, and a refused set changes nothing', () => {
  const material = createMaterial(scene, { kind: 'blinnPhong', diffuse: '#ff0000' });
  material.set({ shininess: 5, diffuse: undefined });
  expect(() => material.set({ diffuse: '#00ff00', shininess: -1 })).toThrow(/material.set: shininess/);
  material.set({});
  expect([material.diffuseColor.asArray(), material.specularPower]).toEqual([[1, 0, 0], 5]);
  material.dispose();
  expect(() => material.set({})).toThrow(/disposed/);
});

test('a clone has the same kind and options, and is independent of the original', () => {
  const material = createMaterial(scene, { kind: 'diffuse', color: '#0000ff' });
  const copy = material.clone('copy');
  material.set({ color: '#ff0000' });
  expect(copy).toMatchObject({ kind: 'diffuse', name: 'copy', diffuseColor: { r: 0, g: 0, b: 1 } });
});

// The null engine cannot make the mirror's cube texture.
test.each(materialKinds.filter((kind) => kind !== 'mirror'))(
  'a disposed %s material leaves nothing',
  (kind) => {
    const before = holdings();
    make({ kind }).dispose();
    expect(holdings()).toEqual(before);
  },
);

test('a texture that was given outlives the material', () => {
  const texture = createClothTexture(scene, { size: 16 });
  make({ kind: 'texture', texture }).dispose();
  make({ kind: 'bump', heightMap: texture }).dispose();
  expect(scene.textures).toEqual([texture]);
});

test.each(Object.entries(HEIGHT_PATTERNS))(
  'the %s relief stays within 0 to 1 and joins its next tile',
  (_, { at }) => {
    for (let along = 0.013; along < 1; along += 0.05) {
      expect(at(along, 1e-9)).toBeCloseTo(at(along, 1 - 1e-9), 3);
      expect(at(1e-9, along)).toBeCloseTo(at(1 - 1e-9, along), 3);
      expect(Math.abs(at(along, (along * 7) % 1) - 0.5)).toBeLessThanOrEqual(0.5);
    }
  },
);

test('a caster and its children receive shadows too, and a light takes one generator at a time', () => {
  const light = sun();
  const shadows = createShadows(light);
  const [parent, child] = [CreateBox('parent', {}, scene), CreateBox('child', {}, scene)];
  child.parent = parent;
  shadows.addShadowCaster(parent);
  expect([parent.receiveShadows, child.receiveShadows]).toEqual([true, true]);
  expect(() => createShadows(light)).toThrow(/no shadow generator yet/);
  shadows.dispose();
  expect(light.customProjectionMatrixBuilder).toBeUndefined();
  expect(createShadows(light)).toBe(light.getShadowGenerator());
});
