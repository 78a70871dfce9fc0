/** Height fields from ground meshes, and drawn by show(). Babylon's own ray casts say where the ground is. */
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import {
  CreateGround,
  CreateGroundFromHeightMap,
  CreateTiledGround,
} from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { expect, test } from 'vitest';
import { stage, vectors, worldNormals } from './stage.js';

const data = Uint8Array.from({ length: 4 * 64 }, (_, at) =>
  at % 4 === 3 ? 255 : ((at >> 2) ** 3 * 37) % 251,
);

function roughen(mesh: Mesh, change = (x: number, z: number) => [x, z]) {
  const points = vectors(mesh.getVerticesData('position')!).flatMap(({ x, z }) => {
    const [u, v] = change(x, z);
    return [u, 0.3 * Math.sin(5 * x + 7 * x * z + 1), v];
  });
  return mesh.setVerticesData('position', points) as Mesh;
}

const oblong = { width: 4, height: 3, subdivisionsX: 5, subdivisionsY: 3 };
const GROUNDS: Record<string, (scene: Scene) => Mesh> = {
  'a height map': (scene) =>
    CreateGroundFromHeightMap(
      'ground',
      { data, width: 8, height: 8 },
      { width: 4, height: 3, subdivisions: 6 },
      scene,
    ),
  'tiles off centre': (scene) =>
    roughen(
      CreateTiledGround(
        'ground',
        { xmin: -2, xmax: 3, zmin: -2, zmax: 4, subdivisions: { w: 3, h: 2 } },
        scene,
      ),
    ),
  'cells cut the other way': (scene) => roughen(CreateGround('ground', oblong, scene), (x, z) => [-x, z]),
};

function heightOn(mesh: Mesh, x: number, z: number) {
  mesh.computeWorldMatrix(true);
  return new Ray(new Vector3(x, 9, z), Vector3.Down()).intersectsMesh(mesh).pickedPoint!.y;
}

test.each(Object.keys(GROUNDS).flatMap((name) => [[name, 1.5] as const, [name, -1.5] as const]))(
  'ground of %s, with x scaled by %f, is drawn again in the same place',
  (name, scale) => {
    const { scene, billow, frames } = stage();
    const mesh = GROUNDS[name](scene);
    mesh.position.set(0.2, -1, 0.1);
    mesh.rotation.y = 0.5;
    mesh.scaling.set(scale, 0.5, 1);
    const shown = billow.show(billow.addCollider(mesh, { shape: 'heightfield' }));
    for (const height of [0.5, 2]) {
      mesh.scaling.y = height;
      frames(2);
      for (let i = 0; i < 20; i++) {
        const [x, z] = [Math.sin(7 * i), Math.cos(3 * i)].map((part) => 0.8 * part);
        expect(heightOn(shown, x, z)).toBeCloseTo(heightOn(mesh, x, z), 4);
      }
    }
    expect(worldNormals(shown).every(({ y }) => y > 0)).toBe(true);
  },
);

test('cloth lies on the ground that Babylon draws', () => {
  const { scene, billow, frames, sheet } = stage();
  const mesh = GROUNDS['a height map'](scene);
  mesh.scaling.y = 0.3;
  billow.addCollider(mesh, { shape: 'heightfield' });
  const cloth = sheet();
  cloth.position.y = 0.4;
  const body = billow.addCloth(cloth);
  frames(90);
  const gaps = vectors(body.positions()).map(({ x, y, z }) => y - heightOn(mesh, x, z));
  expect(Math.min(...gaps)).toBeCloseTo(0.005, 3);
});

test('a mesh that is no grid is refused', () => {
  const { scene, billow } = stage();
  const ball = CreateSphere('ball', {}, scene);
  expect(() => billow.addCollider(ball, { shape: 'heightfield' })).toThrow(/"ball".* not an even grid/);
});
