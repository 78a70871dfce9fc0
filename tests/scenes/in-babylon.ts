/** Opens a scene of the playground that is made of Babylon's meshes. */
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, onTestFinished, vi } from 'vitest';
import { MaterialCache } from '../../playground/material-cache.js';
import { SceneView, type PlaygroundScene } from '../../playground/scene-view.js';
import { createShadows } from '../../src/babylon/index.js';

// Havok would fetch its WebAssembly, and Node fetches no files.
vi.mock('@babylonjs/havok', async (original) => {
  const { default: load } = await original<any>();
  const wasm = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
  return { default: () => load({ wasmBinary: readFileSync(wasm) }) };
});

/** It runs in the playground's own view, on an engine that draws nothing. */
export async function openInBabylon(def: PlaygroundScene, frameRate: number) {
  vi.stubGlobal('addEventListener', () => {});
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  // It reports room for no bones, and Babylon would warn of that.
  engine.getCaps().maxVertexUniformVectors = 1024;
  engine.getDeltaTime = () => 1000 / frameRate;
  const scene = new Scene(engine);
  const { center, size, azimuth, elevation } = def.view;
  const [alpha, beta] = [azimuth - 90, 90 - elevation].map((degrees) => (degrees * Math.PI) / 180);
  const camera = new ArcRotateCamera('camera', alpha, beta, 1.6 * size[1], Vector3.FromArray(center), scene);
  // Only the parade's clothes that are in view are simulated. Every knight still runs through this narrow one.
  camera.fov = 0.05;
  const shadows = createShadows(new DirectionalLight('sun', Vector3.Down(), scene));
  scene.shadowsEnabled = false;
  const messages = { problem: expect.fail };
  const host = { environment: { scene, camera, shadows }, materialCache: new MaterialCache(scene), messages };
  const sceneView = new SceneView(host as any, def);
  await sceneView.ready;
  return { sceneView, simulation: sceneView.stage.simulation, frame: () => scene.render() };
}
