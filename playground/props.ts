/** Draws what a scene has besides its bodies and colliders: rods, knobs and labels. */
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { SceneView } from './scene-view.js';
import { create, element } from './page.js';
import { InstanceBatch, type Instance } from './instance-batch.js';

/** Where a point of the world is on the page, in CSS pixels. z is from 0 to 1 while it is in front of the camera. */
export function project(scene: Scene, point: Vector3): Vector3 {
  const { clientWidth, clientHeight } = scene.getEngine().getRenderingCanvas()!;
  const camera = scene.activeCamera!;
  const transform = camera.getViewMatrix().multiply(camera.getProjectionMatrix());
  return Vector3.Project(
    point,
    Matrix.IdentityReadOnly,
    transform,
    camera.viewport.toGlobal(clientWidth, clientHeight),
  );
}

export function createBatch({ materialCache }: SceneView, mesh: Mesh): InstanceBatch {
  mesh.material = materialCache.get({ color: '#ffffff', glossy: true });
  return new InstanceBatch(mesh);
}

export function createBeads(sceneView: SceneView): InstanceBatch {
  return createBatch(sceneView, CreateSphere('beads', { segments: 8 }, sceneView.scene));
}

export function bead(center: Vector3, radius: number, color: Color3): Instance {
  return { center, axis: new Vector3(0, 2 * radius, 0), width: 2 * radius, color };
}

export function showRods(sceneView: SceneView): void {
  const bars: Instance[] = [];
  const knobs: Instance[] = [];
  for (const rod of sceneView.stage.rods) {
    const [from, to] = [rod.from, rod.to].map((end) => Vector3.FromArray(end));
    const color = Color3.FromHexString(rod.color);
    if (from.equals(to)) knobs.push(bead(from, rod.radius, color));
    else
      bars.push({ center: Vector3.Center(from, to), axis: to.subtract(from), width: 2 * rod.radius, color });
  }
  const cylinder = CreateCylinder('rods', { height: 1, tessellation: 20 }, sceneView.scene);
  for (const [batch, instances] of [
    [createBatch(sceneView, cylinder), bars],
    [createBeads(sceneView), knobs],
  ] as const) {
    batch.place(instances);
    sceneView.shadows.addShadowCaster(batch.mesh);
  }
}

export function showLabels(sceneView: SceneView): void {
  for (const { text, at } of sceneView.stage.labels) {
    const label = element('#labels').appendChild(create('span', text));
    sceneView.onClose(() => label.remove());
    sceneView.onFrame(() => {
      const { x, y, z } = project(sceneView.scene, Vector3.FromArray(at));
      label.hidden = z < 0 || z > 1;
      Object.assign(label.style, { left: `${x}px`, top: `${y}px` });
    });
  }
}
