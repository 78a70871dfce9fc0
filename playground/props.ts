/** Draws what a scene has besides its bodies and colliders: rods, knobs and labels. */
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Exhibit } from './exhibit.js';
import { create, element } from './page.js';
import { Swarm, type Copy } from './swarm.js';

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

export function createSwarm({ wardrobe }: Exhibit, mesh: Mesh): Swarm {
  mesh.material = wardrobe.wear({ color: '#ffffff', glossy: true });
  return new Swarm(mesh);
}

export function createBeads(exhibit: Exhibit): Swarm {
  return createSwarm(exhibit, CreateSphere('beads', { segments: 8 }, exhibit.scene));
}

export function bead(center: Vector3, radius: number, color: Color3): Copy {
  return { center, axis: new Vector3(0, 2 * radius, 0), width: 2 * radius, color };
}

export function showRods(exhibit: Exhibit): void {
  const bars: Copy[] = [];
  const knobs: Copy[] = [];
  for (const rod of exhibit.stage.rods) {
    const [from, to] = [rod.from, rod.to].map((end) => Vector3.FromArray(end));
    const color = Color3.FromHexString(rod.color);
    if (from.equals(to)) knobs.push(bead(from, rod.radius, color));
    else
      bars.push({ center: Vector3.Center(from, to), axis: to.subtract(from), width: 2 * rod.radius, color });
  }
  const cylinder = CreateCylinder('rods', { height: 1, tessellation: 20 }, exhibit.scene);
  for (const [swarm, copies] of [
    [createSwarm(exhibit, cylinder), bars],
    [createBeads(exhibit), knobs],
  ] as const) {
    swarm.place(copies);
    exhibit.shadows.addShadowCaster(swarm.mesh);
  }
}

export function showLabels(exhibit: Exhibit): void {
  for (const { text, at } of exhibit.stage.labels) {
    const label = element('#labels').appendChild(create('span', text));
    exhibit.onClose(() => label.remove());
    exhibit.onFrame(() => {
      const { x, y, z } = project(exhibit.scene, Vector3.FromArray(at));
      label.hidden = z < 0 || z > 1;
      Object.assign(label.style, { left: `${x}px`, top: `${y}px` });
    });
  }
}
