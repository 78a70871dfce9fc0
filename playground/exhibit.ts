/** One scene while it is on show: its stage, its meshes, and the clearing away of all that it made. */
import type { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { Stage } from '../scenes/stage.js';
import type { Actor, SceneDef, Tool } from '../scenes/types.js';
import { enableBillow, type BillowScene } from '../src/babylon/index.js';
import type { Body } from '../src/index.js';
import { Figure } from './figure.js';
import type { Playground } from './playground.js';
import { showLabels, showRods } from './props.js';
import type { Wardrobe } from './wardrobe.js';
import { showWind } from './wind-picture.js';

/** A scene that may also have content of its own in Babylon or on the page. */
export interface PlaygroundScene<Own = unknown> extends SceneDef<Own> {
  /**
   * Runs after `build`, with what that returned. The nodes, materials, textures, skeletons and animation groups that
   * it makes are disposed for it; anything else needs `exhibit.onClose`.
   */
  furnish?(exhibit: Exhibit, own: Own): void;
}

interface Disposable {
  dispose(): void;
}

export class Exhibit {
  readonly playground: Playground;
  readonly scene: Scene;
  readonly shadows: ShadowGenerator;
  readonly wardrobe: Wardrobe;
  readonly stage: Stage;
  readonly billow: BillowScene;
  tool: Tool;
  showsWind: boolean = false;
  closed: boolean = false;
  #figures: Figure[] = [];
  #active: Figure | undefined;
  readonly #shown: Set<Actor> = new Set();
  readonly #before: Set<Disposable>;
  readonly #closers: (() => void)[] = [];
  /** Undoes each body's `makeDraggable`. */
  readonly #grabs: Map<Figure, () => void> = new Map();

  constructor(playground: Playground, def: PlaygroundScene) {
    this.playground = playground;
    ({ scene: this.scene, shadows: this.shadows } = playground.studio);
    this.wardrobe = playground.wardrobe;
    this.#before = new Set(this.#contents());
    this.tool = def.tool ?? 'grab';
    this.stage = new Stage(def);
    this.billow = enableBillow(this.scene, this.stage.simulation);
    const own = def.build(this.stage);
    this.sync();
    def.furnish?.(this, own);
    showRods(this);
    showLabels(this);
    showWind(this);
  }

  /** The living bodies. */
  get figures(): Figure[] {
    return (this.#figures = this.#figures.filter(({ body }) => body.alive));
  }

  /** The body that the panel and the keys work on. */
  get active(): Figure | undefined {
    return this.#active?.body.alive ? this.#active : this.figures[0];
  }

  set active(figure: Figure | undefined) {
    this.#active = figure;
  }

  /** Gives a body that was made through `billow` a shadow, the tools, and a one-word name in the panel. */
  adopt(name: string, body: Body, mesh: Mesh): void {
    const figure = new Figure(name, body, mesh, this.wardrobe);
    this.#figures.push(figure);
    this.shadows.addShadowCaster(mesh);
    if (this.tool === 'grab') this.#grabs.set(figure, this.billow.makeDraggable(mesh));
  }

  /** Draws whatever the stage has gained, and lets bodies be grabbed only with the grab tool. */
  sync(): void {
    for (const actor of this.stage.actors)
      if (actor.thing.alive && !this.#shown.has(actor)) this.#show(actor);
    for (const figure of this.figures) {
      if (this.tool === 'grab') {
        if (!this.#grabs.has(figure)) this.#grabs.set(figure, this.billow.makeDraggable(figure.mesh));
      } else {
        this.#grabs.get(figure)?.();
        this.#grabs.delete(figure);
      }
    }
  }

  /** Runs before each frame's ticks, until the scene closes. */
  onFrame(run: () => void): void {
    const { onBeforeRenderObservable: frames } = this.scene;
    const observer = frames.add(run, undefined, true);
    this.onClose(() => frames.remove(observer));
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

  #show(actor: Actor): void {
    this.#shown.add(actor);
    const mesh = this.billow.show(actor.thing);
    const plain = mesh.material;
    mesh.material = this.wardrobe.wear(actor.look);
    plain?.dispose();
    if (actor.name) return this.adopt(actor.name, actor.thing as Body, mesh);
    this.shadows.addShadowCaster(mesh);
    if (actor.draggable) this.billow.makeDraggable(mesh);
  }

  #contents(): Disposable[] {
    const { animationGroups, rootNodes, skeletons, multiMaterials, materials, textures } = this.scene;
    const worn = [...multiMaterials, ...materials, ...textures].filter(
      (thing) => !this.wardrobe.keeps(thing),
    );
    // Babylon makes these two on first use, and shares them from then on.
    const shared: unknown[] = [this.scene.defaultMaterial, this.scene.environmentBRDFTexture];
    return [...animationGroups, ...rootNodes, ...skeletons, ...worn].filter(
      (thing) => !shared.includes(thing),
    );
  }
}
