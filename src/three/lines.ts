/** The lines of `billow.debug()`. */
import { BufferAttribute, BufferGeometry, LineBasicMaterial, LineSegments, type Object3D } from 'three';
import type { Lines } from '../render/renderer.js';

export function createLines(scene: Object3D): Lines {
  const material = new LineBasicMaterial({
    vertexColors: true,
    depthTest: false,
    transparent: true,
    fog: false,
  });
  const lines = new LineSegments(new BufferGeometry(), material);
  // The points are in the world, wherever the scene has been moved to.
  Object.assign(lines, { updateMatrixWorld() {}, updateWorldMatrix() {} });
  scene.add(
    Object.assign(lines, { name: 'billow debug', frustumCulled: false, renderOrder: 1e9, raycast() {} }),
  );
  return {
    draw(positions, colors) {
      lines.geometry.dispose();
      lines.geometry = new BufferGeometry()
        .setAttribute('position', new BufferAttribute(positions, 3))
        .setAttribute('color', new BufferAttribute(colors, 4));
    },
    dispose() {
      lines.removeFromParent().geometry.dispose();
      material.dispose();
    },
  };
}
