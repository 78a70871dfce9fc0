/** The lines of `billow.debug()`. */
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Lines } from '../render/renderer.js';

export function createLines(scene: Scene): Lines {
  const mesh = new Mesh('billow debug', scene);
  const material = (mesh.material = new StandardMaterial(mesh.name, scene));
  material.emissiveColor.set(1, 1, 1);
  Object.assign(material, { disableLighting: true, fillMode: Constants.MATERIAL_LineListDrawMode });
  // Babylon clears the depth before each rendering group, so the last one is drawn over the rest.
  Object.assign(mesh, { isUnIndexed: true, isPickable: false, applyFog: false, renderingGroupId: 3 });
  return {
    draw(positions, colors) {
      mesh.isVisible = positions.length > 0;
      if (!mesh.isVisible || mesh.isDisposed()) return;
      mesh.setVerticesData('position', positions, false, 3);
      mesh.setVerticesData('color', colors, false, 4);
    },
    dispose: () => mesh.dispose(false, true),
  };
}
