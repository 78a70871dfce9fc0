/** Babylon's ways to run a scene faster, farther out or in lockstep. */
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { PBRMetallicRoughnessMaterial } from '@babylonjs/core/Materials/PBR/pbrMetallicRoughnessMaterial.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { expect, test } from 'vitest';
import { createMaterial } from '../../src/babylon/index.js';
import { character } from '../binding/character.js';
import { cutAt, farthest, reshape, stage, WEIGHTLESS, worldVertices } from './stage.js';

test.each([StandardMaterial, PBRMetallicRoughnessMaterial])(
  'a frozen %o stops skinning and lights the back, and goes back when the cloth is removed',
  async (Material) => {
    const { scene, billow, frames, sheet } = character();
    const mesh = sheet();
    mesh.material = new Material('frozen', scene);
    async function shader() {
      frames();
      await scene.whenReadyAsync();
      frames(2);
      const { defines } = mesh.subMeshes[0].effect;
      return [/NUM_BONE_INFLUENCERS (\d)/.exec(defines)![1], defines.includes('TWOSIDEDLIGHTING')];
    }
    await shader();
    mesh.material.freeze();
    expect(await shader()).toEqual(['8', false]);
    const body = billow.addCloth(mesh);
    expect(await shader()).toEqual(['0', true]);
    body.remove();
    expect(await shader()).toEqual(['8', false]);
  },
);

test('a mesh that is skinned on the CPU is skinned once, before, as cloth and after', () => {
  const { billow, frames, sheet, pose, skinned } = character();
  const [mesh, twin] = [sheet(), sheet()];
  mesh.computeBonesUsingShaders = false;
  mesh.alwaysSelectAsActiveMesh = true;
  let time = 0;
  function gap() {
    frames(3, 1 / 60, () => pose((time += 0.05)));
    return farthest(worldVertices(mesh), skinned(twin));
  }
  expect(gap()).toBeLessThan(1e-4);
  const body = billow.addCloth(mesh, { maxDistance: 0 });
  expect(gap()).toBeLessThan(1e-4);
  body.remove();
  expect(gap()).toBeLessThan(1e-4);
});

test('strain and springs follow the body while the active meshes are frozen', async () => {
  const { scene, billow, simulation, frames, sheet } = stage(WEIGHTLESS);
  billow.paused = true;
  const [strained, wired] = [sheet(4), sheet(4)];
  const bodies = [strained, wired].map((mesh) => billow.addCloth(mesh, { tearing: true }));
  strained.material = createMaterial(scene, { kind: 'strain' });
  wired.material = createMaterial(scene, { kind: 'wireframe', springs: true });
  frames();
  await new Promise((done) => scene.freezeActiveMeshes(false, done as () => void));
  cutAt(simulation, 0.3);
  for (const body of bodies) reshape(body, (point) => point.scale(1.2));
  frames();
  const kind = strained.getVerticesDataKinds().find((name) => name.startsWith('billow'))!;
  expect(strained.getVerticesData(kind)![0]).toBeCloseTo(0.2, 3);
  const lines = scene.getMeshByName('sheet springs') as any;
  expect(scene.getActiveMeshes().data).toContain(lines);
  expect(Math.max(...worldVertices(lines).map(({ x }) => x))).toBeCloseTo(0.6, 3);
});

test('from far away cloth draws a level that it carries, itself for a later one, and nothing for an empty one', () => {
  const { camera, billow, frames, sheet } = stage();
  const [mesh, coarse, later] = [sheet(), sheet(2), sheet(1)];
  mesh.addLODLevel(10, coarse).addLODLevel(100, null);
  const body = billow.addCloth(mesh);
  mesh.addLODLevel(40, later);
  function levelFrom(distance: number) {
    camera.position.z = -distance;
    frames();
    return mesh.getLOD(camera)?.uniqueId;
  }
  expect([4, 20, 50, 200].map(levelFrom)).toEqual([mesh.uniqueId, coarse.uniqueId, mesh.uniqueId, undefined]);
  body.remove();
  expect(levelFrom(50)).toBe(later.uniqueId);
});

test('a collider is refused for thin instances', () => {
  const { scene, billow } = stage();
  const posts = CreateBox('posts', {}, scene);
  scene.getEngine().getCaps().instancedArrays = true;
  posts.thinInstanceAdd([Matrix.Identity(), Matrix.Translation(2, 0, 0)]);
  expect(() => billow.addCollider(posts, { shape: 'box' })).toThrow('"posts" has thin instances');
});

test('in lockstep, the state at a step is the same at 20 and at 60 frames a second', () => {
  const [slow, fast] = [20, 60].map((rate) => {
    const { engine, scene, billow, frames, sheet, group } = stage();
    engine.isDeterministicLockStep = () => true;
    engine.getLockstepMaxSteps = () => 4;
    engine.getTimeStep = () => 1000 / 60;
    const [hand, body] = [group(), billow.addCloth(sheet())];
    body.pin([0, 8], billow.addAnchor(hand));
    let [step, state] = [0, undefined as Float32Array | undefined];
    scene.onBeforeStepObservable.add(() => {
      if (++step === 40) state = body.positions();
      hand.position.x = Math.sin(step / 5);
    });
    frames(rate, 1 / rate);
    return state!;
  });
  expect(slow[3 * 80 + 1]).toBeLessThan(-0.1);
  expect(slow).toEqual(fast);
});
