/** The strain and wireframe materials follow a body through its life, and leave nothing on its mesh. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import { expect, onTestFinished, test } from 'vitest';
import { createMaterial, enableBillow } from '../../src/babylon/index.js';
import { grid } from '../../src/index.js';

function showSheet() {
  const scene = new Scene(new NullEngine());
  onTestFinished(() => scene.getEngine().dispose());
  new FreeCamera('camera', new Vector3(0, 0, -3), scene);
  const billow = enableBillow(scene);
  billow.paused = true;
  const body = billow.simulation.addCloth({ mesh: grid({ u: [1, 0, 0], v: [0, 1, 0], points: [5, 5] }) });
  const mesh = billow.show(body);
  const strains = () => {
    scene.render();
    return mesh.getVertexBuffer('billowStrain')?.getData() as Float32Array | undefined;
  };
  return { scene, body, mesh, strains };
}

test('a sheet stretched by 3% along one edge direction shows 3% at every vertex', () => {
  const { scene, body, mesh, strains } = showSheet();
  mesh.material = createMaterial(scene, { kind: 'strain' });
  body.setPositions(body.positions().map((value, at) => (at % 3 === 1 ? 1.03 * value : value)));
  for (const strain of strains()!.subarray(0, 25)) expect(strain).toBeCloseTo(0.03, 5);
});

test('strain is measured only while the mesh uses the material', () => {
  const { scene, mesh, strains } = showSheet();
  const [first, second] = [0, 1].map(() => createMaterial(scene, { kind: 'strain' }));
  expect(strains()).toBeUndefined();
  for (const material of [second, first, second]) {
    mesh.material = material;
    expect(strains()).toHaveLength(mesh.getTotalVertices());
  }
  mesh.material = null;
  expect(strains()).toBeUndefined();
});

test.each(['the material is swapped', 'the material is disposed', 'the body is removed'])(
  'the lines of the springs go when %s',
  (event) => {
    const { scene, body, mesh } = showSheet();
    const material = (mesh.material = createMaterial(scene, { kind: 'wireframe', springs: true }));
    const lines = () => {
      scene.render();
      return scene.meshes.filter((other) => other !== mesh);
    };
    expect(lines()).toHaveLength(1);
    if (event.endsWith('swapped')) mesh.material = null;
    else if (event.endsWith('disposed')) material.dispose();
    else body.remove();
    expect(lines()).toHaveLength(0);
  },
);

test('the lines of the springs hide with their mesh', () => {
  const { scene, mesh } = showSheet();
  mesh.material = createMaterial(scene, { kind: 'wireframe', springs: true });
  for (const enabled of [true, false, true]) {
    mesh.setEnabled(enabled);
    scene.render();
    expect(scene.meshes.map((each) => each.isEnabled())).toEqual([enabled, enabled]);
  }
});
