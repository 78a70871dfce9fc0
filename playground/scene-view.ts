/** The open scene: its stage and its Babylon meshes. Closing it disposes everything that it made. */
import type { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { Stage, type SceneDef } from '../scenes/stage.js';
import type { Drawable, Tool } from '../scenes/types.js';
import { enableBillow, type BillowScene } from '../src/babylon/index.js';
import type { Body } from '../src/index.js';
import { BodyEntry } from './body-entry.js';
import type { Environment } from './environment.js';
import type { Model } from './extras/model-file.js';
import type { Sound } from './extras/sound.js';
import { textOf, type Messages } from './page.js';
import type { MaterialCache } from './material-cache.js';

/** A scene that may also have content of its own in Babylon or on the page. */
export interface PlaygroundScene<Own = unknown> extends SceneDef<Own> {
  /**
   * Runs after `build`, with what that returned. The nodes, materials, textures, skeletons and animation groups that
   * it makes are disposed for it; anything else needs `sceneView.onClose`.
   */
  setUpView?(sceneView: SceneView, own: Own): void;
}

/** The parts of the playground that outlive a scene, and that a scene may use. */
export interface SceneHost {
  readonly environment: Environment;
  readonly materialCache: MaterialCache;
  readonly messages: Messages;
  readonly sound: Sound;
  model: Model | undefined;
  paused: boolean;
  refresh(): void;
}

interface Disposable {
  dispose(): void;
}

export class SceneView {
  readonly playground: SceneHost;
  readonly scene: Scene;
  readonly shadows: ShadowGenerator;
  readonly materialCache: MaterialCache;
  readonly stage: Stage;
  readonly billow: BillowScene;
  tool: Tool;
  showsWind: boolean;
  /** Whether the timeline is open. */
  showsGusts: boolean;
  closed: boolean = false;
  /** Settles once all of the scene is there. Until then it is `loading`, and its clock stands still. */
  ready: Promise<void> = Promise.resolve();
  loading: boolean = false;
  /** Runs one tick by hand. A scene with a rigid-body engine steps that instead, and the ticks follow. */
  tick: () => void = () => this.stage.simulation.step();
  #bodies: BodyEntry[] = [];
  #active: BodyEntry | undefined;
  readonly #shown: Map<Drawable, Mesh> = new Map();
  readonly #before: Set<Disposable>;
  readonly #closers: (() => void)[] = [];
  /** Undoes each body's `makeDraggable`. */
  readonly #grabs: Map<BodyEntry, () => void> = new Map();

  constructor(playground: SceneHost, def: PlaygroundScene) {
    this.playground = playground;
    ({ scene: this.scene, shadows: this.shadows } = playground.environment);
    this.materialCache = playground.materialCache;
    this.#before = new Set(this.#contents());
    this.tool = def.tool ?? 'grab';
    this.showsWind = this.showsGusts = def.showsGusts ?? false;
    this.stage = new Stage(def);
    this.billow = enableBillow(this.scene, this.stage.simulation);
    const own = def.build(this.stage);
    this.sync();
    def.setUpView?.(this, own);
  }

  /** The bodies that have not been removed. */
  get bodies(): BodyEntry[] {
    return (this.#bodies = this.#bodies.filter(({ body }) => body.alive));
  }

  /** The body that the panel and the keys work on. */
  get active(): BodyEntry | undefined {
    return this.#active?.body.alive ? this.#active : this.bodies[0];
  }

  set active(entry: BodyEntry | undefined) {
    this.#active = entry;
  }

  /** Gives a body that was made through `billow` a shadow, the tools, and a one-word name in the panel. */
  registerBody(name: string, body: Body, mesh: Mesh): void {
    const entry = new BodyEntry(name, body, mesh, this.materialCache);
    this.#bodies.push(entry);
    this.shadows.addShadowCaster(mesh);
    if (this.tool === 'grab') this.#grabs.set(entry, this.billow.makeDraggable(mesh));
  }

  /** Makes meshes for what has been added to the stage, and lets bodies be grabbed only with the grab tool. */
  sync(): void {
    for (const drawable of this.stage.drawables)
      if (drawable.handle.alive && !this.#shown.has(drawable)) this.#show(drawable);
    for (const entry of this.bodies) {
      if (this.tool === 'grab') {
        if (!this.#grabs.has(entry)) this.#grabs.set(entry, this.billow.makeDraggable(entry.mesh));
      } else {
        this.#grabs.get(entry)?.();
        this.#grabs.delete(entry);
      }
    }
  }

  /** Runs before each frame's ticks, until the scene closes. */
  onFrame(run: () => void): void {
    const { onBeforeRenderObservable: frames } = this.scene;
    const observer = frames.add(run, undefined, true);
    this.onClose(() => frames.remove(observer));
  }

  /** Holds the scene until a part of it has loaded. */
  waitFor(part: Promise<void>): void {
    this.loading = true;
    this.ready = part.then(
      () => void (this.loading = false),
      (error: unknown) => this.playground.messages.problem(`This scene cannot load: ${textOf(error)}`),
    );
  }

  /** Starts or stops the clock of the simulation, and of all else that moves. */
  run(running: boolean): void {
    this.billow.paused = !running || this.loading;
    this.scene.physicsEnabled = !this.billow.paused;
  }

  onClose(run: () => void): void {
    this.#closers.push(run);
  }

  close(): void {
    this.closed = true;
    for (const run of this.#closers) run();
    this.billow.dispose();
    this.stage.simulation.dispose();
    for (const made of this.#contents()) if (!this.#before.has(made)) made.dispose();
  }

  #show(drawable: Drawable): void {
    const mesh = this.billow.show(drawable.handle);
    this.#shown.set(drawable, mesh);
    const plain = mesh.material;
    mesh.material = this.materialCache.get(drawable.appearance);
    plain?.dispose();
    if (drawable.name) return this.registerBody(drawable.name, drawable.handle as Body, mesh);
    this.shadows.addShadowCaster(mesh);
    if (drawable.draggable) this.billow.makeDraggable(mesh);
  }

  #contents(): Disposable[] {
    const { animationGroups, rootNodes, skeletons, multiMaterials, materials, textures } = this.scene;
    const resources = [...multiMaterials, ...materials, ...textures].filter(
      (resource) => !this.materialCache.owns(resource),
    );
    // Babylon makes these two on first use, and shares them from then on.
    const shared: unknown[] = [this.scene.defaultMaterial, this.scene.environmentBRDFTexture];
    return [...animationGroups, ...rootNodes, ...skeletons, ...resources].filter(
      (resource) => !shared.includes(resource),
    );
  }
}
