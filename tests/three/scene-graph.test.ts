/** What is peculiar to three.js's scene graph and its loaders. */
import * as THREE from 'three';
import { describe, expect, it, vi } from 'vitest';
import { WEIGHTLESS } from '../binding/stage.js';
import { figure, tube } from '../binding/figure.js';
import { joint, pointerIn, stage } from './kit.js';

const placeOf = (node: THREE.Object3D) => new THREE.Vector3().setFromMatrixPosition(node.matrixWorld);

it("an FBX character's copies of a shared bone are that bone", () => {
  const { billow, root, hips, flesh } = figure();
  const thigh = joint('Thigh', hips, 0, -0.1, 0);
  const copy = joint('Thigh', thigh, 0, 0, 0);
  joint('Shin', thigh, 0, -0.5, 0);
  flesh('Leg', [tube(0.08, 0.25, 0, 0.775, 0), thigh]);
  flesh('Knee', [tube(0.08, 0.25, 0, 0.525, 0), copy]);
  expect(billow.addCollider(root, { shape: 'capsule', bone: 'Thigh' }).settings.height).toBeCloseTo(0.66);
  expect(billow.addCapsules(root).map(({ position }) => position.y)).toEqual([expect.closeTo(0.65)]);
});

describe('without matrixAutoUpdate', () => {
  it('a node keeps the scale in its matrix, when it rides a body or is pressed', () => {
    const { billow, sheet, frames, makeDraggable, scene } = stage(WEIGHTLESS);
    const [rider, prop] = [0, 1].map(() => new THREE.Mesh(new THREE.BoxGeometry()));
    const matrices = [rider, prop].map((mesh, i) => {
      scene.add(Object.assign(mesh, { matrixAutoUpdate: false }));
      return mesh.matrix
        .makeScale(2, 0.5, 1)
        .setPosition(3 * i, 0, 0)
        .clone();
    });
    billow.attachNode(rider, billow.addCloth(sheet()));
    makeDraggable(prop);
    expect(pointerIn(scene).down(3, 0)).toBe(true);
    frames(2);
    [rider, prop].forEach(({ matrix }, i) =>
      matrix.elements.forEach((part, k) => expect(part).toBeCloseTo(matrices[i].elements[k], 4)),
    );
  });

  it("a collider's sibling still moves with their group", () => {
    const { billow, scene, group, sheet, frames } = stage();
    const [parent, children] = [group(), [sheet(), sheet()]];
    parent.add(...children);
    scene.traverse((node) => (node.matrixAutoUpdate = false));
    const collider = billow.addCollider(children[0], { shape: 'box' });
    scene.updateMatrixWorld();
    parent.position.x = 2;
    parent.updateMatrix();
    frames();
    scene.updateMatrixWorld();
    expect([collider.position.x, ...children.map((child) => placeOf(child).x)]).toEqual([2, 2, 2]);
  });
});

it('rays and boxes find the cloth, and not its proxy', async () => {
  const { billow, sheet, frames } = stage();
  const mesh = sheet();
  const proxy = await billow.createProxy(mesh, { points: 20 });
  const body = billow.addCloth(mesh, { proxy });
  frames(30);
  const hits = new THREE.Raycaster(
    new THREE.Vector3(0.1, 1, 0.05),
    new THREE.Vector3(0, -1, 0),
  ).intersectObject(mesh);
  expect(hits.map(({ object }) => object)).toEqual([mesh]);
  for (const precise of [false, true])
    expect(new THREE.Box3().setFromObject(mesh, precise).max.y).toBeLessThan(-0.3);
  body.remove();
  expect(mesh.children).toEqual([proxy]);
});

it("a still twin's geometry is not freed", () => {
  const { billow, sheet, scene } = stage();
  const mesh = sheet();
  scene.add(mesh.clone());
  const dispose = vi.spyOn(mesh.geometry, 'dispose');
  billow.addCloth(mesh);
  expect(dispose).not.toHaveBeenCalled();
});

it('a plane whose material is invisible blocks no drag, and touch-action outlasts the mesh', () => {
  const { billow, scene, camera } = stage();
  const prop = new THREE.Mesh(new THREE.BoxGeometry());
  const plane = new THREE.Mesh(
    new THREE.PlaneGeometry(9, 9),
    new THREE.MeshBasicMaterial({ visible: false, side: THREE.DoubleSide }),
  );
  scene.add(prop, plane.translateZ(-2));
  const getBoundingClientRect = () => ({ left: -1, top: -1, width: 2, height: 2 });
  const canvas = Object.assign(new EventTarget(), { style: { touchAction: '' }, getBoundingClientRect });
  const undo = billow.makeDraggable(prop, camera, canvas as any);
  const controls = vi.fn();
  canvas.style.touchAction = 'none';
  canvas.addEventListener('pointerdown', controls);
  canvas.dispatchEvent(
    Object.assign(new Event('pointerdown'), { clientX: 0, clientY: 0, pointerId: 1, button: 0 }),
  );
  expect(controls).not.toHaveBeenCalled();
  undo();
  expect(canvas.style.touchAction).toBe('none');
});

it('in a scene that has been moved, lines and colliders are drawn where they are in the world', () => {
  const { billow, simulation, scene, frames } = stage();
  scene.position.set(5, 0, 0);
  const shown = billow.show(simulation.addCollider({ shape: 'sphere', radius: 1, position: [1, 0, 0] }));
  billow.debug();
  frames();
  scene.updateMatrixWorld();
  expect([placeOf(scene.getObjectByName('billow debug')!).x, placeOf(shown).x]).toEqual([0, 1]);
});

it("a camera's zoom brings cloth nearer, and a frame that runs backwards takes no time", () => {
  const { billow, simulation, sheet, camera, frames } = stage(WEIGHTLESS);
  const body = billow.addCloth(sheet(), { lod: { distance: 2 } });
  billow.update(-0.004, camera);
  expect([simulation.time, body.settings.blend]).toEqual([0, 0]);
  camera.zoom = 2;
  frames(40);
  expect(body.settings.blend).toBe(1);
});

it('integer attributes stay exact, through a tear too', () => {
  const { billow, simulation, sheet, frames } = stage(WEIGHTLESS);
  const mesh = sheet(4);
  const ids = Uint32Array.from({ length: 25 }, (_, i) => 2 ** 30 + i);
  mesh.geometry.setAttribute('id', new THREE.BufferAttribute(ids, 1));
  billow.addCloth(mesh, { tearing: true });
  expect(mesh.geometry.attributes.id.array).toEqual(ids);
  simulation.cut([0, -9, -9], [0, -9, 9], [0, 9, 0]);
  frames();
  const { array } = mesh.geometry.attributes.id;
  expect(array.slice(0, 25)).toEqual(ids);
  expect(array[25]).toBeGreaterThan(2 ** 30);
});
