/** The squish scene, with a hat and eyes that ride the jelly, and the keys that steer it. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { CORAL, CREAM, NAVY } from '../../scenes/palette.js';
import { SIDE, squish, START, type Player } from '../../scenes/squish.js';
import type { Triple } from '../../scenes/types.js';
import type { PlaygroundScene, SceneView } from '../scene-view.js';
import { holdArrowKeys } from './arrow-keys.js';

/** The view follows the jelly once it is this fraction of the view's width from the middle, at this rate in 1/s. */
const [FREE_RANGE, FOLLOW_RATE] = [0.3, 8];

function dress({ billow, scene, materialCache, shadows }: SceneView, { body }: Player): void {
  /** With no parent, `at` is from the jelly's centre, and the mesh rides the jelly. */
  const place = (mesh: Mesh, color: string, at: Triple, parent?: Mesh): Mesh => {
    mesh.position.fromArray(at);
    Object.assign(mesh, {
      parent: parent ?? null,
      isPickable: false,
      material: materialCache.get({ color }),
    });
    shadows.addShadowCaster(mesh, false);
    if (parent) return mesh;
    mesh.position.addInPlace(Vector3.FromArray(START));
    billow.attachNode(mesh, body);
    return mesh;
  };
  const drum = (diameter: number, height: number): Mesh => CreateCylinder('hat', { diameter, height }, scene);
  const ball = (diameter: number): Mesh => CreateSphere('eye', { diameter, segments: 12 }, scene);
  const brim = place(drum(0.36, 0.02), NAVY, [0, SIDE / 2 + 0.012, 0]);
  place(drum(0.22, 0.24), NAVY, [0, 0.12, 0], brim);
  place(drum(0.226, 0.05), CORAL, [0, 0.035, 0], brim);
  for (const x of [-0.1, 0.1])
    place(ball(0.055), NAVY, [0, 0, -0.04], place(ball(0.12), CREAM, [x, 0.07, -SIDE / 2]));
}

function listen(sceneView: SceneView, player: Player): void {
  const axis = holdArrowKeys(sceneView, (key) => key === 'j' && player.jump());
  sceneView.onFrame(() => {
    const right = sceneView.playground.environment.camera.getDirection(Vector3.Right());
    const ahead = Vector3.Cross(right, Vector3.Up());
    const way = right.scale(axis('ArrowRight', 'ArrowLeft')).add(ahead.scale(axis('ArrowUp', 'ArrowDown')));
    player.direction = [way.normalize().x, way.z];
  });
}

function follow(sceneView: SceneView, { body }: Player): void {
  const { camera } = sceneView.playground.environment;
  const { simulation } = sceneView.stage;
  let last = simulation.time;
  sceneView.onFrame(() => {
    const seconds = simulation.time - last;
    last = simulation.time;
    if (!body.alive || body.asleep) return;
    const { x, z } = body.motion().position;
    const away = new Vector3(x - camera.target.x, 0, z - camera.target.z);
    const beyond = Math.max(0, away.length() - FREE_RANGE * squish.view.size[0]);
    // Assigning a new target would turn the camera instead of moving it.
    camera.target.addInPlace(away.normalize().scale(beyond * Math.min(1, FOLLOW_RATE * seconds)));
  });
}

export const squishScene: PlaygroundScene<Player> = {
  ...squish,
  setUpView(sceneView, player) {
    dress(sceneView, player);
    listen(sceneView, player);
    follow(sceneView, player);
  },
};
