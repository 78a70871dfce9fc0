/** The environment that all scenes share: the engine, a sun with shadows, a sky, a floor and an orbiting camera. */
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import type { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { SceneDef } from '../scenes/stage.js';
import { createShadows } from '../src/babylon/index.js';
import { addBackground, HORIZON, SKY_RADIUS } from './background.js';

const SAND = '#e3cca6';
const RADIANS = Math.PI / 180;

/** How much of the canvas is covered from each side, in CSS pixels. */
export interface Margins {
  top: number;
  right: number;
  bottom: number;
}

/** Throws where the browser cannot give the back end that is asked for. */
export async function createEngine(canvas: HTMLCanvasElement, renderer: string): Promise<AbstractEngine> {
  if (renderer !== 'webgpu') return new Engine(canvas, true);
  const { WebGPUEngine } = await import('@babylonjs/core/Engines/webgpuEngine.js');
  if (!(await WebGPUEngine.IsSupportedAsync)) throw new Error('This browser has no WebGPU');
  const engine = new WebGPUEngine(canvas, { antialias: true });
  await engine.initAsync();
  return engine;
}

export class Environment {
  readonly scene: Scene;
  readonly camera: ArcRotateCamera;
  readonly shadows: ShadowGenerator;
  readonly #ground: StandardMaterial;

  constructor(engine: AbstractEngine) {
    const scene = (this.scene = new Scene(engine));
    scene.skipPointerMovePicking = scene.skipPointerDownPicking = scene.skipPointerUpPicking = true;
    scene.fogMode = Scene.FOGMODE_LINEAR;
    scene.fogColor = Color3.FromHexString(HORIZON);
    scene.clearColor = scene.fogColor.toColor4();

    const camera = (this.camera = new ArcRotateCamera('camera', 0, 1, 5, Vector3.Zero(), scene));
    Object.assign(camera, { minZ: 0.1, maxZ: 3 * SKY_RADIUS, lowerRadiusLimit: 0.6, upperRadiusLimit: 60 });
    Object.assign(camera, {
      upperBetaLimit: 89 * RADIANS,
      wheelDeltaPercentage: 0.01,
      useNaturalPinchZoom: true,
    });
    camera.attachControl();

    this.shadows = createShadows(this.#addLights(), { softness: 0.035 });
    // For the goal's net, which lets most of the light through.
    this.shadows.transparencyShadow = this.shadows.enableSoftTransparentShadow = true;
    addBackground(scene);
    this.#ground = this.#addFloor();
  }

  /** Points the camera so that a scene fits in the part of the canvas that the page's controls leave free. */
  frame(def: SceneDef, { top, right, bottom }: Margins): void {
    const { camera, scene } = this;
    const { clientWidth: width, clientHeight: height } = scene.getEngine().getRenderingCanvas()!;
    const upright = height > width;
    const { center, size, azimuth, elevation } = { ...def.view, ...(upright ? def.uprightView : {}) };
    camera.fov = upright ? 0.85 : 0.6;
    const metresAPixel = Math.max(
      size[0] / Math.max(1, width - right),
      size[1] / Math.max(height / 3, height - top - bottom, 1),
    );
    camera.target = Vector3.FromArray(center);
    camera.alpha = (azimuth - 90) * RADIANS;
    camera.beta = (90 - elevation) * RADIANS;
    camera.radius = (metresAPixel * height) / 2 / Math.tan(camera.fov / 2);
    camera.targetScreenOffset.x = (-right / 2) * metresAPixel;
    camera.targetScreenOffset.y = ((bottom - top) / 2) * metresAPixel;
    camera.inertialAlphaOffset = camera.inertialBetaOffset = camera.inertialRadiusOffset = 0;
    this.#ground.diffuseColor.fromHexString(def.ground ?? SAND);
  }

  /** Keeps the haze behind whatever the camera orbits. */
  follow(): void {
    this.scene.fogStart = this.camera.radius + 3;
    this.scene.fogEnd = Math.min(SKY_RADIUS, 4 * this.camera.radius + 60);
  }

  /** A low warm sun from the left, a blue sky, and a weak fill that gives folds in shade their form. */
  #addLights(): DirectionalLight {
    const sun = new DirectionalLight('sun', new Vector3(0.52, -0.68, 0.52), this.scene);
    sun.diffuse.set(0.74, 0.65, 0.47);
    const sky = new HemisphericLight('sky', Vector3.Up(), this.scene);
    sky.diffuse.set(0.51, 0.57, 0.73);
    sky.groundColor.set(0.48, 0.41, 0.35);
    sky.specular.set(0.15, 0.17, 0.2);
    const fill = new DirectionalLight('fill', new Vector3(-0.85, -0.1, 0.5), this.scene);
    fill.diffuse.set(0.27, 0.27, 0.29);
    fill.specular.set(0, 0, 0);
    return sun;
  }

  /** Tiles a metre wide. They are painted, because Babylon's grid material takes no shadows. */
  #addFloor(): StandardMaterial {
    const floor = CreateGround(
      'floor',
      { width: 2 * SKY_RADIUS, height: 2 * SKY_RADIUS, subdivisions: 30 },
      this.scene,
    );
    const ground = (floor.material = new StandardMaterial('floor', this.scene));
    ground.specularColor.set(0, 0, 0);
    Object.assign(floor, { receiveShadows: true, isPickable: false });

    const tile = 128;
    const pixels = Uint8Array.from({ length: 16 * tile * tile }, (_, byte) => {
      const [column, row] = [(byte >> 2) % (2 * tile), Math.floor(byte / (8 * tile))];
      if (byte % 4 === 3 || column % tile === 0 || row % tile === 0) return 255;
      return column < tile === row < tile ? 240 : 231;
    });
    const texture = (ground.diffuseTexture = RawTexture.CreateRGBATexture(
      pixels,
      2 * tile,
      2 * tile,
      this.scene,
    ));
    texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
    texture.uScale = texture.vScale = SKY_RADIUS;
    return ground;
  }
}
