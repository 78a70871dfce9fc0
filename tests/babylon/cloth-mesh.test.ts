/** Any Babylon mesh as cloth: what it keeps, and how it is drawn. */
import { Buffer, VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreatePlane } from '@babylonjs/core/Meshes/Builders/planeBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { describe, expect, test } from 'vitest';
import { bodyOf } from '../../src/render/bound-mesh.js';
import { grid } from '../../src/index.js';
import {
  farthest,
  measure,
  reshape,
  stage,
  triangles,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from './stage.js';

const TURN = Quaternion.RotationYawPitchRoll(0.4, 2.5, 0.3);
const turned = (vector: Vector3) => vector.applyRotationQuaternion(TURN);

describe.each([false, true])('right-handed: %s', (rightHanded) => {
  test('a box, split at its edges, falls in one piece with its UVs and hard edges', () => {
    const { scene, billow, frames } = stage({ airDensity: 0 }, rightHanded);
    const mesh = CreateBox('box', {}, scene);
    const [uvs, normals] = [Array.from(mesh.getVerticesData('uv')!), worldNormals(mesh)];
    const indices = Array.from(mesh.getIndices()!);
    expect(billow.addCloth(mesh).particleCount).toBe(8);
    frames(20);
    expect(mesh.getBoundingInfo().boundingBox.maximumWorld.y).toBeLessThan(0.1);
    expect(measure(mesh).volume).toBeCloseTo(1, 2);
    expect(Array.from(mesh.getVerticesData('uv')!)).toEqual(uvs);
    expect(Array.from(mesh.getIndices()!)).toEqual(indices);
    expect(farthest(worldNormals(mesh), normals)).toBeLessThan(0.01);
  });

  test('lighting follows a sphere that turns over, smooth across its seam, under a mirrored, scaled parent', () => {
    const { scene, billow, frames } = stage(WEIGHTLESS, rightHanded);
    const mesh = CreateSphere('ball', { segments: 10 }, scene);
    mesh.parent = new TransformNode('root', scene);
    (mesh.parent as TransformNode).scaling.set(1.2, 1, -0.9);
    const [points, normals] = [worldVertices(mesh), worldNormals(mesh)];
    reshape(billow.addCloth(mesh), turned);
    frames();
    expect(farthest(worldVertices(mesh), points.map(turned))).toBeLessThan(1e-3);
    const now = worldNormals(mesh);
    expect(farthest(now, normals.map(turned))).toBeLessThan(0.08);
    const { particleOfVertex } = bodyOf(mesh)!;
    const partners = now.map((_, vertex) => now[particleOfVertex.indexOf(particleOfVertex[vertex])]);
    expect(farthest(now, partners)).toBeLessThan(1e-6);
  });

  test('shown cloth has the UVs it was given, and normals on the side that Babylon takes for the front', () => {
    const { billow, simulation } = stage(WEIGHTLESS, rightHanded);
    const source = grid({ u: [1, 0, 0], v: [0, 1, 0], points: [3, 3] });
    const mesh = billow.show(simulation.addCloth({ mesh: source }));
    expect(Array.from(mesh.getVerticesData('uv')!)).toEqual(Array.from(source.uvs!));
    expect(farthest(worldNormals(mesh), Array(9).fill(new Vector3(0, 0, 1)))).toBeLessThan(1e-6);
    expect(mesh.getFacetNormal(0).z).toBeCloseTo(1);
    expect(mesh.material).toMatchObject({ backFaceCulling: false, twoSidedLighting: true });
  });
});

test('a mesh under a mirrored, scaled parent hangs as the same mesh built in place', () => {
  const hang = (parented: boolean) => {
    const { scene, billow, frames, sheet } = stage();
    const mesh = sheet();
    if (parented) {
      mesh.parent = new TransformNode('root', scene);
      (mesh.parent as TransformNode).scaling.set(-2, 3, 0.5);
    } else {
      const scale = [-2, 3, 0.5];
      mesh.setVerticesData(
        'position',
        mesh.getVerticesData('position')!.map((value, i) => value * scale[i % 3]),
      );
    }
    billow.addCloth(mesh, { pins: [0, 8] });
    frames(15);
    return worldVertices(mesh);
  };
  const plain = hang(false);
  expect(plain[76].y).toBeLessThan(-0.1);
  expect(farthest(hang(true), plain)).toBeLessThan(1e-3);
});

test('a mesh with no indices and two submeshes is welded, keeps both, and gets them back', () => {
  const { billow, frames, sheet } = stage();
  const mesh = sheet(4).convertToUnIndexedMesh();
  mesh.setIndices([]);
  mesh.isUnIndexed = true;
  mesh.releaseSubMeshes();
  const parts = [0, 1].map((part) => new SubMesh(part, 48 * part, 48, 48 * part, 48, mesh, mesh, false));
  const body = billow.addCloth(mesh);
  frames(2);
  expect(body.particleCount).toBe(25);
  expect(mesh.subMeshes.map((part) => [part.materialIndex, part.indexStart, part.indexCount])).toEqual([
    [0, 0, 48],
    [1, 48, 48],
  ]);
  body.remove();
  expect(mesh.isUnIndexed).toBe(true);
  expect(mesh.subMeshes.every((part, i) => part === parts[i] && part.verticesCount === 48)).toBe(true);
});

test('interleaved, quantised buffers are read as the numbers that they stand for', () => {
  const { engine, scene, billow, frames } = stage(WEIGHTLESS);
  const mesh = new Mesh('packed', scene);
  const ONE = 32767;
  const data = Int16Array.of(0, 0, 0, 0, 0, 0, ONE, 0, 0, 0, ONE, 0, 0, ONE, 0, 0, 0, ONE);
  const buffer = new Buffer(engine, data, false, 12, false, false, true);
  for (const [kind, offset, size] of [
    ['position', 0, 3],
    ['uv', 8, 2],
  ] as const) {
    const layout = { stride: 12, offset, size, type: VertexBuffer.SHORT, normalized: true, useBytes: true };
    mesh.setVerticesBuffer(new VertexBuffer(engine, buffer, kind, layout));
  }
  mesh.setIndices([0, 1, 2], 3);
  billow.addCloth(mesh, { velocity: [0, 0, 1] });
  frames(7);
  expect(measure(mesh).area).toBeCloseTo(0.5, 3);
  expect(worldVertices(mesh)[1].z).toBeGreaterThan(0.08);
  expect(Array.from(mesh.getVerticesData('uv')!)).toEqual([0, 0, 1, 0, 0, 1]);
});

test('a clone that shares the geometry is left alone', () => {
  const { billow, frames, sheet } = stage();
  const mesh = sheet();
  const clone = mesh.clone('clone');
  const rest = worldVertices(mesh);
  const body = billow.addCloth(mesh);
  frames(10);
  expect(farthest(worldVertices(clone), rest)).toBe(0);
  expect(farthest(worldVertices(mesh), rest)).toBeGreaterThan(0.02);
  clone.dispose();
  body.remove();
  expect(farthest(worldVertices(mesh), rest)).toBe(0);
});

test('zero-area triangles, unused vertices, mixed winding and three faces on an edge all work', () => {
  const { scene, billow, frames } = stage({ airDensity: 0 });
  const mesh = new Mesh('untidy', scene);
  mesh.setVerticesData('position', [0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0.5, 50, 50, 50, 2, 0, 0]);
  mesh.setIndices([0, 1, 2, 0, 3, 2, 1, 2, 4, 2, 1, 6, 1, 1, 2, 0, 1, 6]);
  const { area } = measure(mesh);
  billow.addCloth(mesh);
  frames(10);
  expect(measure(mesh).area).toBeCloseTo(area, 2);
  const normals = worldNormals(mesh);
  expect(normals[0].dot(normals[3])).toBeCloseTo(1, 2);
  expect(mesh.getBoundingInfo().boundingBox.maximumWorld.y).toBeLessThan(1);
});

test('a mesh with a back of its own is simulated once, and lit on each side', () => {
  const { scene, billow, frames } = stage(WEIGHTLESS);
  const mesh = CreatePlane('flag', { sideOrientation: Mesh.DOUBLESIDE }, scene);
  mesh.material = new StandardMaterial('flag', scene);
  const normals = worldNormals(mesh);
  const body = billow.addCloth(mesh, { fabric: { density: 1 } });
  reshape(body, turned);
  frames();
  expect(body.mass).toBeCloseTo(1);
  expect(triangles(mesh)).toHaveLength(4);
  expect(farthest(worldNormals(mesh), normals.map(turned))).toBeLessThan(1e-3);
  expect(mesh.material.backFaceCulling).toBe(true);
});

test('tangents turn with the cloth, and colours stay', () => {
  const { billow, frames, sheet } = stage(WEIGHTLESS);
  const mesh = sheet(2);
  const colors = Array.from({ length: 36 }, (_, i) => i / 64);
  mesh.setVerticesData('tangent', Array(9).fill([0.6, 0, 0.8, -1]).flat());
  mesh.setVerticesData('color', colors);
  reshape(billow.addCloth(mesh), turned);
  frames();
  const tangents = mesh.getVerticesData('tangent')!;
  expect(farthest(vectors(tangents, 4), Array(9).fill(turned(new Vector3(0.6, 0, 0.8))))).toBeLessThan(1e-3);
  expect(tangents[35]).toBe(-1);
  expect(Array.from(mesh.getVerticesData('color')!)).toEqual(colors);
});

test('cloth that falls into view is drawn and picked there, and its shadow map follows it', () => {
  const { scene, camera, billow, frames, sheet } = stage({ airDensity: 0 });
  const mesh = sheet();
  mesh.position.y = 4;
  mesh.rotation.x = -Math.PI / 2;
  const sun = new DirectionalLight('sun', new Vector3(0, 0, 1), scene);
  new ShadowGenerator(64, sun).addShadowCaster(mesh);
  billow.addCloth(mesh, { fabric: { damping: 0 } });
  const ray = new Ray(camera.position, new Vector3(0.01, 0, 1).normalize());
  frames();
  sun.getShadowGenerator()!.getTransformMatrix();
  expect(camera.isActiveMesh(mesh)).toBe(false);
  expect(scene.pickWithRay(ray)!.hit).toBe(false);
  frames(54);
  expect(camera.isActiveMesh(mesh)).toBe(true);
  expect(scene.pickWithRay(ray)!.pickedMesh).toBe(mesh);
  expect(Math.abs(mesh.getBoundingInfo().boundingBox.centerWorld.y)).toBeLessThan(0.2);
  const framing = sun.getShadowGenerator()!.getTransformMatrix();
  expect(Math.abs(Vector3.TransformCoordinates(worldVertices(mesh)[40], framing).y)).toBeLessThan(0.1);
});
