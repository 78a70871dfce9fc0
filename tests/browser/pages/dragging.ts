/** A curtain seen almost edge-on and a ball beside it, both draggable, under a camera that the pointer can turn. */
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { enableBillow } from '../../../src/babylon/index.js';

const engine = new Engine(document.querySelector('canvas'));
const scene = new Scene(engine);
scene.useConstantAnimationDeltaTime = true;
const camera = new ArcRotateCamera('camera', -Math.PI / 2, Math.PI / 2, 3, Vector3.Zero(), scene);
camera.attachControl();

const billow = enableBillow(scene);
const curtain = CreateGround('curtain', { width: 1, height: 1, subdivisions: 12 }, scene);
curtain.rotation.set(-Math.PI / 2, 1.2, 0);
const body = billow.addCloth(curtain, { pins: (p) => p.z > 0.49 });
const ball = CreateSphere('ball', { diameter: 0.3 }, scene);
ball.position.x = -0.7;
billow.addCollider(ball, { shape: 'sphere' });
for (const mesh of [curtain, ball]) billow.makeDraggable(mesh);

const rig = {
  /** Runs some frames, and returns the state. */
  async run(frames: number) {
    // Chromium holds a finger's moves back until its next frame.
    await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < frames; frame++) scene.render();
    return {
      ball: ball.position.x,
      cloth: body.drawnBounds().max.x,
      pins: body.pinned().length,
      camera: camera.alpha,
    };
  },
  reset: () => body.reset(),
  /** The pixel of a point on the plane z = 0. */
  pixelOf(x: number, y: number) {
    const viewport = camera.viewport.toGlobal(480, 320);
    const pixel = Vector3.Project(
      new Vector3(x, y, 0),
      Matrix.Identity(),
      scene.getTransformMatrix(),
      viewport,
    );
    return { x: pixel.x, y: pixel.y };
  },
};
export type Rig = typeof rig;
await scene.whenReadyAsync();
Object.assign(window, { rig });
