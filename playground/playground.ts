/** The playground itself: opens scenes, changes their settings, keeps the URL up to date, and runs the clock. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Observable } from '@babylonjs/core/Misc/observable.js';
import type { Triple, Value } from '../scenes/types.js';
import { catalog } from './catalog.js';
import { SceneView } from './scene-view.js';
import { isAboutExtraCloths } from './extra-cloths.js';
import type { Model } from './extras/model-file.js';
import { explain, idleReason } from './explanations.js';
import { textOf, type Messages } from './page.js';
import { project, showLabels, showRods } from './props.js';
import { showWind } from './wind-arrows.js';
import { ignored, Settings, type Entries } from './settings.js';
import { Sound } from './extras/sound.js';
import { Environment } from './environment.js';
import { MaterialCache } from './material-cache.js';

/** The delay before the URL is updated, in ms. Browsers limit how often it may change. */
const LINK_DELAY = 200;

export class Playground {
  readonly environment: Environment;
  readonly materialCache: MaterialCache;
  readonly messages: Messages;
  readonly sound: Sound = new Sound();
  /** The last model that was dropped on the page. */
  model: Model | undefined;
  /** Fires after a scene opens, and after any change to its settings. */
  readonly onChange: Observable<void> = new Observable();
  sceneView!: SceneView;
  settings!: Settings;
  paused: boolean = false;
  /** The settings of the page rather than of a scene, which every link keeps. */
  readonly #pageEntries: Entries;
  #linkTimer: number | undefined;

  constructor(engine: AbstractEngine, messages: Messages, pageEntries: Entries) {
    this.environment = new Environment(engine);
    this.materialCache = new MaterialCache(this.environment.scene);
    this.messages = messages;
    this.#pageEntries = pageEntries;
  }

  get sceneNames(): string[] {
    return catalog.map(({ name }) => name);
  }

  /** Opens a scene with the settings of a link. Returns a message for each part that it had to ignore. */
  open(name: string, entries: Entries = []): string[] {
    const def = catalog.find((known) => known.name === name);
    if (!def) {
      this.open(catalog[0].name);
      return [ignored('scene', name, `the scenes are ${this.sceneNames.join(', ')}`)];
    }
    if (this.sceneView?.stage.def !== def) this.sound.stop();
    this.sceneView?.close();
    this.messages.clear();
    this.paused = false;
    this.sceneView = new SceneView(this, def);
    showRods(this.sceneView);
    showLabels(this.sceneView);
    showWind(this.sceneView);
    this.settings = new Settings(this.sceneView);
    const problems = this.settings.apply(entries);
    this.refresh();
    return problems;
  }

  /** Starts the scene again without the cloths that were added, but with its settings and the images that its bodies wear. */
  reset(): void {
    const images = new Map(this.sceneView.bodies.map(({ name, image }) => [name, image]));
    const kept = this.settings.changed().filter((entry) => !isAboutExtraCloths(entry));
    this.open(this.sceneView.stage.def.name, kept);
    for (const entry of this.sceneView.bodies) {
      const image = images.get(entry.name);
      if (image && entry.hasUvs) entry.wear(image);
    }
  }

  /** Changes one setting. One that is refused shows why, and stays as it was. */
  change(key: string, value: Value): void {
    try {
      this.settings.set(key, value);
      const reason = idleReason(this.sceneView.stage, key);
      if (reason) this.messages.advice(reason);
      else this.messages.clear();
    } catch (error) {
      this.messages.problem(explain(error, key));
    }
    this.refresh();
  }

  /** Says why what was typed into a field cannot be used. */
  refuse(label: string, typed: string, error: unknown): void {
    this.messages.problem(`“${label}” cannot be “${typed.slice(0, 30)}”: ${textOf(error)}.`);
  }

  /** Brings the meshes, the panel and the link up to date. */
  refresh(): void {
    this.sceneView.run(!this.paused);
    this.sound.pause(this.paused);
    this.sceneView.sync();
    this.onChange.notifyObservers();
    clearTimeout(this.#linkTimer);
    this.#linkTimer = window.setTimeout(() => history.replaceState(null, '', this.link), LINK_DELAY);
  }

  /** The query that reproduces the scene and its settings. */
  get link(): string {
    const entries = [
      ['scene', this.sceneView.stage.def.name],
      ...this.#pageEntries,
      ...this.settings.changed(),
    ];
    return `?${new URLSearchParams(entries)}`;
  }

  /** Draws a frame. If `running`, the time since the last one is simulated first. */
  render(running: boolean): void {
    this.sceneView.run(running);
    this.environment.scene.animationsEnabled = running;
    this.environment.follow();
    this.environment.scene.render();
  }

  /** Runs ticks by hand, with all that a frame does but the drawing. */
  step(ticks: number = 1): void {
    const { scene } = this.environment;
    const { sceneView } = this;
    for (let tick = 0; tick <= (sceneView.loading ? 0 : ticks); tick++) {
      sceneView.run(true);
      if (tick > 0) sceneView.tick();
      sceneView.billow.paused = true;
      // World matrices are kept for as long as this id stays the same.
      scene.incrementRenderId();
      scene.onBeforeRenderObservable.notifyObservers(scene);
    }
    sceneView.run(!this.paused);
  }

  /** Draws a frame by hand, once the scene and every shader are ready. */
  async draw(): Promise<void> {
    const { scene } = this.environment;
    await this.sceneView.ready;
    await scene.whenReadyAsync(true);
    scene.getEngine().beginFrame();
    this.render(false);
    scene.getEngine().endFrame();
    this.sceneView.run(!this.paused);
  }

  /** Where a point of the world is on the page, in CSS pixels. */
  project(point: Triple): { x: number; y: number } {
    const { x, y } = project(this.environment.scene, Vector3.FromArray(point));
    return { x, y };
  }
}
