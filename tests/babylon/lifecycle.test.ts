/** The lifecycle in a game: pausing, removal, disposal, snapshots and bad input. */
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { removeEntity } from 'bitecs';
import { expect, test } from 'vitest';
import { bodyOf, enableBillow } from '../../src/babylon/index.js';
import { BillowError, createSimulation, grid } from '../../src/index.js';
import { farthest, stage, worldVertices } from './stage.js';

const SQUARE = grid({ u: [1, 0, 0], v: [0, 0, 1], points: [3, 3] });

test('remove() gives a mesh its shape, bounds and material back at once', () => {
  const { scene, billow, frames, sheet } = stage();
  const material = new StandardMaterial('shared', scene);
  const meshes = [sheet(2), sheet(2)];
  const rest = worldVertices(meshes[0]);
  const bodies = meshes.map((mesh) => billow.addCloth(Object.assign(mesh, { material })));
  frames(10);
  bodies[0].remove();
  expect(farthest(worldVertices(meshes[0]), rest)).toBe(0);
  expect(meshes[0].getBoundingInfo().boundingBox.minimumWorld.y).toBe(0);
  expect(bodyOf(meshes[0])).toBeUndefined();
  expect(material.backFaceCulling).toBe(false);
  removeEntity(billow.simulation.world, bodies[1].entity);
  frames();
  expect(material).toMatchObject({ backFaceCulling: true, twoSidedLighting: false });
});

test('disposing a mesh removes what was made from it, and what it shows', () => {
  const { scene, billow, simulation, sheet } = stage();
  const [cloth, crate] = [sheet(2), CreateBox('crate', {}, scene)];
  const shown = simulation.addCloth({ mesh: SQUARE });
  const handles = [
    billow.addCloth(cloth),
    billow.addCollider(crate, { shape: 'box' }),
    billow.addAnchor(crate),
    shown,
  ];
  for (const mesh of [cloth, crate, billow.show(shown)]) mesh.dispose();
  expect(handles.map((handle) => handle.alive)).toEqual([false, false, false, false]);
  expect(scene.geometries).toHaveLength(0);
});

test('adding and removing 1,000 times leaves meshes, geometry, materials and memory where they were', () => {
  const { scene, billow, simulation, frames, sheet } = stage();
  const mesh = sheet(2);
  const cycle = () => {
    const shown = simulation.addCloth({ mesh: SQUARE });
    billow.show(shown);
    shown.remove();
    billow.addCloth(mesh).remove();
  };
  const census = () => {
    frames();
    const { meshes, geometries, materials } = scene;
    const { memory, particles } = simulation.stats;
    return [
      meshes.length,
      geometries.length,
      materials.length,
      mesh.onDisposeObservable.observers.length,
      memory,
      particles,
    ];
  };
  for (let i = 0; i < 10; i++) cycle();
  const before = census();
  for (let i = 0; i < 1000; i++) cycle();
  expect(census()).toEqual(before);
});

test('scenes run apart; each disposes a simulation of its own, and never one that was passed in', () => {
  const given = createSimulation();
  const [own, lent] = [stage(), stage(given)];
  const shown = given.addCloth({ mesh: SQUARE });
  lent.billow.show(shown);
  const added = lent.billow.addCloth(lent.sheet(2));
  own.frames(3);
  expect(given.time).toBe(0);
  own.scene.dispose();
  lent.frames(3);
  lent.scene.dispose();
  lent.billow.dispose();
  expect(given.time).toBeCloseTo(3 / 60);
  expect([own.simulation.alive, given.alive, shown.alive, added.alive]).toEqual([false, true, true, false]);
});

test('bad input names the field and the fix, and changes nothing', () => {
  const { scene, billow, simulation, sheet } = stage();
  const mesh = sheet(2);
  const { geometry } = mesh;
  const root = new Mesh('root', scene);
  mesh.parent = root;
  const flat = sheet(2);
  flat.scaling.y = 0;
  const loose = billow as any;
  const cases: [() => unknown, RegExp][] = [
    [() => enableBillow({} as any), /scene must be a Babylon Scene/],
    [() => loose.addCloth(undefined), /mesh must be a Babylon mesh or TransformNode, got undefined/],
    [() => loose.addCloth(mesh.createInstance('copy')), /is an instance.*sourceMesh\.clone/],
    [() => loose.addCloth(root), /"copy" is an instance/],
    [() => loose.addCloth(flat), /scaling of 0/],
    [() => loose.addCloth(stage().sheet()), /must be in the scene/],
    [() => loose.addCloth(mesh, { position: [0, 1, 0] }), /position is not a known field/],
    [() => loose.addCloth(mesh, { pin: [0] }), /pin is not a known field/],
    [
      () => loose.addCloth(mesh, { pins: () => false }),
      /pins matches no vertex.* x from -0.5 to 0.5, y from 0 to 0/,
    ],
    [() => loose.addSoftBody(mesh), /addSoftBody: mesh "sheet" encloses no volume/],
    [() => loose.addSoftBody(CreateBox('box', {}, scene), { cells: 0 }), /addSoftBody: cells must be/],
    [
      () => loose.addSoftBody(CreateBox('box', {}, scene), { cells: 2, pins: [24] }),
      /pins\[0\] must be .* 0 to 23/,
    ],
    [() => loose.addCollider(mesh, { shape: 'cone' }), /shape must be one of/],
    [() => loose.addCollider(mesh, { shape: 'tetrahedron' }), /does not have four corners/],
    [() => loose.addAnchor(mesh, 'hand'), /bone must be a Bone/],
    [() => loose.addPhysicsBody(mesh), /body must be a PhysicsBody/],
    [() => loose.show(createSimulation().addCloth({ mesh: SQUARE })), /thing must be a body or collider/],
    [() => (loose.paused = 1), /paused must be true or false/],
  ];
  for (const [call, message] of cases) {
    expect(call).toThrow(BillowError);
    expect(call).toThrow(message);
  }
  expect(mesh.geometry).toBe(geometry);
  expect(simulation.stats).toMatchObject({ bodies: 0, colliders: 0 });
  billow.addCloth(mesh);
  expect(() => billow.addCloth(mesh)).toThrow(/already draws a body/);
});
