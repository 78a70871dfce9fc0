/** Shows a file that sets itself up by its custom properties, with its own materials and at its own size. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { boundsOf } from '../../components/math/points.js';
import type { View } from '../../scenes/types.js';
import { bodyOf } from '../../src/babylon/index.js';
import type { SceneView } from '../scene-view.js';
import type { Model } from './model-file.js';

/** The view is this many times as large as the model, which leaves its cloth room to move. */
const ROOM = 1.6;

const boxOf = ({ data }: Model): number[] => boundsOf(data.positions!);

/** A model stays where it was exported, unless that is under the floor. */
const liftOf = (model: Model): number => Math.max(0, -boxOf(model)[1]);

/** From the front, which in glTF is +z. */
export function viewOf(model: Model): View {
  const box = boxOf(model);
  const [x, y, z] = [0, 1, 2].map((k) => (box[k] + box[k + 3]) / 2);
  const [width, height, depth] = [0, 1, 2].map((k) => ROOM * (box[k + 3] - box[k]));
  return {
    center: [x, y + liftOf(model), z],
    size: [Math.max(width, depth), height],
    azimuth: 195,
    elevation: 14,
  };
}

export async function showAuthored(sceneView: SceneView, model: Model): Promise<void> {
  const { billow, playground, scene } = sceneView;
  const container = await (await import('./model-file.js')).load(model.glb!, scene);
  if (sceneView.closed) return container.dispose();
  container.addAllToScene();
  const meshes = container.meshes as Mesh[];
  meshes[0].position.y += liftOf(model);
  // With no environment to mirror, metal is black, and glTF's materials are metal by default.
  for (const material of container.materials) Object.assign(material, { metallic: 0, directIntensity: 1.3 });
  for (const mesh of meshes) sceneView.shadows.addShadowCaster(Object.assign(mesh, { receiveShadows: true }));
  const { bodies } = billow.addModel(meshes[0]);
  bodies.forEach((body, i) => {
    const [first, ...others] = meshes.filter((mesh) => bodyOf(mesh)?.body === body);
    if (first) sceneView.registerBody(bodies.length > 1 ? `model${i + 1}` : 'model', body, first);
    // Colours that a property reads are paint, and no part of the look.
    if (first && JSON.stringify(billow.describe(body)).includes('"channel":'))
      for (const mesh of [first, ...others]) mesh.useVertexColors = false;
    for (const mesh of others) billow.makeDraggable(mesh);
  });
  container.animationGroups[0]?.start(true);
  billow.teleport(meshes[0]);
  playground.refresh();
}
