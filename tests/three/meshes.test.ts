/** What is three.js's own: its geometry, materials, skinned meshes and scene graph. */
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { BillowError } from '../../src/index.js';
import { enableBillow } from '../../src/three/index.js';
import { character } from '../binding/character.js';
import {
  cutAt,
  farthest,
  measure,
  vectors,
  WEIGHTLESS,
  worldNormals,
  worldVertices,
} from '../binding/stage.js';
import { stage } from './kit.js';

const plane = (cells = 4) => new THREE.Mesh(new THREE.PlaneGeometry(1, 1, cells, cells));
const castDown = (mesh: THREE.Mesh, x: number, z: number) =>
  new THREE.Raycaster(new THREE.Vector3(x, 9, z), new THREE.Vector3(0, -1, 0)).intersectObject(mesh)[0]?.point
    .y;

test('a shared geometry is never written to, and a shared material gets its side back from the last cloth', () => {
  const { billow, frames } = stage();
  const first = plane();
  const [second, { geometry, material }] = [first.clone(), first];
  const rest = geometry.attributes.position.array.slice();
  const bodies = [first, second].map((mesh) => billow.addCloth(mesh));
  frames(5);
  expect(geometry.attributes.position.array).toEqual(rest);
  bodies[0].remove();
  expect([first.geometry, material.side]).toEqual([geometry, THREE.DoubleSide]);
  bodies[1].remove();
  expect(material.side).toBe(THREE.FrontSide);
});

test('moved and torn buffers are marked for upload, and every outgrown geometry is freed', () => {
  const { billow, simulation, frames } = stage();
  const mesh = plane(8);
  const body = billow.addCloth(mesh, { tearing: true });
  const live = new Set<THREE.BufferGeometry>();
  const versionsAfter = (change: () => void) => {
    const { geometry } = mesh;
    live.add(geometry);
    geometry.addEventListener('dispose', () => live.delete(geometry));
    const { position, normal, uv } = geometry.attributes;
    const watched = [position, normal, uv, geometry.index];
    const before = watched.map(({ version }: any) => version);
    change();
    frames(2);
    return mesh.geometry === geometry && watched.map(({ version }: any, i) => version > before[i]);
  };
  expect(versionsAfter(() => {})).toEqual([true, true, false, false]);
  expect(versionsAfter(() => cutAt(simulation, 0.06))).toBe(false);
  expect(versionsAfter(() => cutAt(simulation, -0.3))).toEqual([true, true, true, true]);
  body.remove();
  expect(live.size).toBe(0);
});

test("a box's six groups keep their own faces when it is subdivided", () => {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry());
  stage().billow.addSoftBody(mesh, { cells: 3, subdivide: true });
  const [normals, { groups, index }] = [worldNormals(mesh), mesh.geometry];
  expect(groups.map((group) => group.materialIndex)).toEqual([0, 1, 2, 3, 4, 5]);
  groups.forEach(({ start, count }, face) => {
    expect(count).toBeGreaterThan(6);
    for (const vertex of index!.array.slice(start, start + count))
      expect(normals[vertex].asArray()[face >> 1]).toBeCloseTo(face % 2 ? -1 : 1);
  });
});

test('interleaved, quantised, unindexed and morphed geometry is read as it is drawn', () => {
  const ONE = 32767;
  const corners = [0, 0, 0, 0, 0, ONE, 0, 0, ONE, 0, 0, ONE, 0, 0, ONE];
  // The second triangle is outside the draw range.
  const buffer = new THREE.InterleavedBuffer(Int16Array.from([...corners, ...corners.map((x) => -x)]), 5);
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 0, true))
    .setAttribute('uv', new THREE.InterleavedBufferAttribute(buffer, 2, 3, true));
  geometry.setDrawRange(0, 3);
  geometry.morphAttributes.position = [new THREE.Float32BufferAttribute(Array(6).fill([0, 0, 4]).flat(), 3)];
  geometry.morphTargetsRelative = true;
  const mesh = new THREE.Mesh(geometry);
  mesh.morphTargetInfluences![0] = 0.5;
  const body = stage(WEIGHTLESS).billow.addCloth(mesh);
  expect(farthest(vectors([0, 0, 2, 1, 0, 2, 0, 1, 2]), vectors(body.positions()))).toBeLessThan(1e-6);
  expect(measure(mesh).area).toBeCloseTo(0.5);
  expect([...mesh.geometry.attributes.uv.array.slice(0, 6)]).toEqual([0, 0, 1, 0, 0, 1]);
  expect(mesh.geometry.morphAttributes).toEqual({});
});

test('a skinned mesh is culled and picked where it has fallen to, and is skinned again when removed', () => {
  const { billow, frames, sheet, root } = character(1);
  const mesh = sheet() as THREE.SkinnedMesh;
  root.rotation.x = Math.PI / 2;
  mesh.material.side = THREE.DoubleSide;
  root.updateMatrixWorld();
  const start = castDown(mesh, 0.01, 1.01);
  const body = billow.addCloth(mesh);
  frames(40);
  const { y } = body.motion().position;
  expect(y).toBeLessThan(start - 0.5);
  expect(castDown(mesh, 0.01, 1.01)).toBeCloseTo(y, 1);
  expect(mesh.localToWorld(mesh.boundingSphere!.center.clone()).y).toBeCloseTo(y, 1);
  expect(mesh.isSkinnedMesh).toBe(false);
  body.remove();
  expect([mesh.isSkinnedMesh, castDown(mesh, 0.01, 1.01)]).toEqual([true, start]);
});

test('a garment in the detached bind mode, with a bind matrix, is drawn where three.js skins it', () => {
  const { billow, frames, sheet, pose, skinned } = character();
  const [cape, twin] = [sheet(), sheet()] as THREE.SkinnedMesh[];
  for (const mesh of [cape, twin]) {
    mesh.bindMode = THREE.DetachedBindMode;
    mesh.bind(mesh.skeleton, new THREE.Matrix4().makeRotationX(0.4).setPosition(1, 0, 0));
  }
  billow.addCloth(cape, { maxDistance: 0 });
  frames(3, 1 / 60, (frame) => pose(frame / 10));
  expect(farthest(worldVertices(cape), skinned(twin))).toBeLessThan(1e-5);
});

test('a shown height field is the ground that rays meet', () => {
  const { billow, simulation } = stage();
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(4, 3, 5, 3).rotateX(-Math.PI / 2));
  const { position } = ground.geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, 0.3 * Math.sin(i * i));
  const shown = billow.show(billow.addCollider(ground, { shape: 'heightfield' }));
  for (let i = 0; i < 20; i++) {
    const [x, z] = [Math.sin(7 * i), Math.cos(3 * i)];
    expect(castDown(shown, x, z)).toBeCloseTo(castDown(ground, x, z), 4);
  }
  expect(simulation.colliders[0].settings.shape).toBe('heightfield');
});

test('a mesh may join the scene after it is added, and loses its body only once it has left', () => {
  const { scene, billow, frames } = stage();
  const mesh = plane();
  const body = billow.addCloth(mesh);
  frames();
  scene.add(mesh);
  frames();
  scene.remove(mesh).add(mesh);
  frames();
  expect(body.alive).toBe(true);
  scene.remove(mesh);
  frames();
  expect([body.alive, mesh.geometry.type]).toEqual([false, 'PlaneGeometry']);
});

test('bad input names the field and the fix, and changes nothing', () => {
  const { billow, simulation, camera, sheet, group } = stage();
  const [mesh, loose] = [sheet(2), billow as any];
  const { geometry } = mesh;
  const cases: [() => unknown, RegExp][] = [
    [() => enableBillow({} as any), /scene must be a three.js Scene/],
    [() => loose.addCloth(group()), /must be a three.js Mesh, got the Group/],
    [() => loose.addCloth(new THREE.Mesh()), /has no triangles/],
    [() => loose.addCloth(new THREE.SkinnedMesh(geometry)), /bind\(\) it first/],
    [() => loose.addCloth(stage().sheet()), /must be in the scene/],
    [
      () => loose.addCollider(new THREE.InstancedMesh(geometry, undefined, 2), { shape: 'box' }),
      /is instanced/,
    ],
    [() => loose.update(), /update: seconds must be/],
    [() => loose.update(NaN), /update: seconds must be/],
    [() => loose.update(0.01, {}), /camera must be a three.js Camera/],
    [() => loose.makeDraggable(mesh, camera), /canvas must be the renderer's domElement/],
  ];
  for (const [call, message] of cases) {
    expect(call).toThrow(BillowError);
    expect(call).toThrow(message);
  }
  expect([mesh.geometry, simulation.time, simulation.bodies.length]).toEqual([geometry, 0, 0]);
});
