/** A small studio for the material tests: a sun, a sky light, a floor, a sheet, and the pixels that they make. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { MirrorTexture } from '@babylonjs/core/Materials/Textures/mirrorTexture.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import * as billow from '../../../src/babylon/index.js';
import { grid } from '../../../src/index.js';

async function createEngine(backEnd: string, width: number, height: number) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  document.body.append(canvas);
  if (backEnd === 'WebGL2') return new Engine(canvas, width > 300);
  const engine = new WebGPUEngine(canvas, { antialias: width > 300 });
  await engine.initAsync();
  return engine;
}

async function openStudio(backEnd: string, { rightHanded = false, width = 160, height = 160 } = {}) {
  const engine = await createEngine(backEnd, width, height);
  const scene = new Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  scene.clearColor.set(0, 0, 0, 1);
  const camera = new FreeCamera('camera', new Vector3(0, 3, -3), scene);
  camera.minZ = 0.1;
  camera.setTarget(new Vector3(0, 0.5, 0));
  const sun = new DirectionalLight('sun', new Vector3(1, -1, 0), scene);
  sun.intensity = 0.9;
  const sky = new HemisphericLight('sky', Vector3.Up(), scene);
  sky.intensity = 0.2;
  sky.specular.set(0, 0, 0);
  const shadows = billow.createShadows(sun, { mapSize: 512 });

  const floor = CreateGround('floor', { width: 8, height: 8 }, scene);
  floor.material = billow.createMaterial(scene, { kind: 'diffuse', color: '#ffffff' });
  floor.receiveShadows = true;
  /** Level, a metre square and a metre up, so that its shadow lies from x = 0.5 to 1.5. */
  const sheet = CreateGround('sheet', { width: 1, height: 1, subdivisions: 16, updatable: true }, scene);
  sheet.position.y = 1;
  shadows.addShadowCaster(sheet);

  const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  function frame() {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  }

  /** Draws a frame with every shader ready, and returns its pixels and ways to read them. */
  async function shoot() {
    frame();
    await scene.whenReadyAsync(true);
    frame();
    copy.drawImage(engine.getRenderingCanvas()!, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const transform = scene.getTransformMatrix().clone();
    const colorAt = (x: number, y: number, z: number) => {
      const viewport = camera.viewport.toGlobal(width, height);
      const seen = Vector3.Project(new Vector3(x, y, z), Matrix.IdentityReadOnly, transform, viewport);
      if (Math.min(seen.x, seen.y, width - seen.x, height - seen.y) < 0)
        throw new Error(`${[x, y, z]} is out of view`);
      const at = 4 * (Math.floor(seen.y) * width + Math.floor(seen.x));
      return [...data.subarray(at, at + 3)];
    };
    const lightAt = (x: number, y: number, z: number) => colorAt(x, y, z).reduce((a, b) => a + b) / 3;
    return { data, colorAt, lightAt, picture: copy.canvas };
  }

  function addBall(diameter: number, x: number, y: number, z: number) {
    const ball = CreateSphere('ball', { diameter, segments: 24 }, scene);
    ball.position.set(x, y, z);
    shadows.addShadowCaster(ball);
    return ball;
  }

  function reflectInFloor(mesh: Mesh) {
    const reflection = new MirrorTexture('reflection', 128, scene);
    reflection.mirrorPlane.normal.set(0, -1, 0);
    reflection.mirrorPlane.d = 0;
    reflection.renderList = [mesh];
    Object.assign(floor.material!, { reflectionTexture: reflection });
  }

  /** A grey picture one row high. */
  const greys = (...levels: number[]) =>
    RawTexture.CreateRGBATexture(
      new Uint8Array(levels.flatMap((g) => [g, g, g, 255])),
      levels.length,
      1,
      scene,
      false,
    );

  const make = (def: any): any => billow.createMaterial(scene, def);
  return {
    ...billow,
    grid,
    engine,
    scene,
    camera,
    sun,
    sky,
    shadows,
    floor,
    sheet,
    shoot,
    addBall,
    reflectInFloor,
    greys,
    make,
  };
}

export type Studio = Awaited<ReturnType<typeof openStudio>>;
export type OpenStudio = typeof openStudio;
Object.assign(window, { openStudio });
