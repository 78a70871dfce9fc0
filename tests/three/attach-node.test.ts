import { Group, Scene, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { box } from '../../src/index.js';
import { enableBillow } from '../../src/three/index.js';

test('an attached node turns and moves with the surface, under a scaled parent', () => {
  const [scene, parent, hat] = [new Scene(), new Group(), new Group()];
  scene.add(parent.add(hat));
  parent.scale.setScalar(2);
  hat.position.y = 0.35;
  const billow = enableBillow(scene, { gravity: [0, 0, 0] });
  const jelly = billow.simulation.addSoftBody({ mesh: box({ size: [1, 1, 1], points: [3, 3, 3] }) });
  billow.attachNode(hat, jelly);
  jelly.teleport([3, 0, 0], [0, 0, Math.SQRT1_2, Math.SQRT1_2]);
  billow.update(1 / 60);
  expect(hat.getWorldPosition(new Vector3()).distanceTo(new Vector3(2.3, 0, 0))).toBeLessThan(1e-3);
  expect(hat.rotation.z).toBeCloseTo(Math.PI / 2, 3);
});
