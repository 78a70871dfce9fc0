/** A visitor's mouse on a scene of the playground, with the page's own camera and tools, and an engine that draws nothing. */
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { PointerEventTypes, PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Environment } from '../../playground/environment.js';
import { MaterialCache } from '../../playground/material-cache.js';
import { project } from '../../playground/props.js';
import { SceneView, type PlaygroundScene } from '../../playground/scene-view.js';
import { Settings } from '../../playground/settings.js';
import { Tools } from '../../playground/tools.js';
import type { Tool } from '../../scenes/types.js';

const [WIDTH, HEIGHT] = [1280, 720];
const nothing = () => {};

export type Spot = { x: number; y: number };

/** The page outlives its scenes, since its textures take long to paint. */
let page: any;

function openPage() {
  const engine = new NullEngine({ renderWidth: WIDTH, renderHeight: HEIGHT } as any);
  engine.getDeltaTime = () => 1000 / 60;
  const environment = new Environment(engine);
  engine.getRenderingCanvas = () => ({ clientWidth: WIDTH, clientHeight: HEIGHT }) as any;
  Object.assign(globalThis, {
    addEventListener: nothing,
    document: {
      querySelector: () => ({ setAttribute: nothing, removeAttribute: nothing }),
    },
  });
  const host: any = {
    environment,
    materialCache: new MaterialCache(environment.scene),
    change: (key: string, value: never) => host.settings.set(key, value),
    refresh: nothing,
    paused: false,
  };
  new Tools(host).connect();
  return host;
}

export function visit(def: PlaygroundScene, tool?: Tool, model?: unknown) {
  page ??= openPage();
  page.sceneView?.close();
  const problems: string[] = [];
  Object.assign(page, { model, paused: false, messages: { problem: (text: string) => problems.push(text) } });
  const sceneView = (page.sceneView = new SceneView(page, def));
  const settings = (page.settings = new Settings(sceneView));
  const { scene, stage } = sceneView;
  page.environment.frame(def, { top: 56, right: 0, bottom: 72 });
  if (tool) page.change('tool', tool);
  sceneView.sync();

  function frames(count: number, each: (frame: number) => void = nothing) {
    for (let frame = 1; frame <= count; frame++) {
      each(frame);
      sceneView.run(!page.paused);
      scene.incrementRenderId();
      scene.onBeforeRenderObservable.notifyObservers(scene);
    }
  }
  function send(type: number, { x, y }: Spot) {
    Object.assign(scene, { pointerX: x, pointerY: y });
    if (type === PointerEventTypes.POINTERDOWN)
      for (const mesh of scene.meshes) mesh.computeWorldMatrix(true);
    const event = { pointerId: 1, button: 0, clientX: x, clientY: y };
    scene.onPrePointerObservable.notifyObservers(new PointerInfoPre(type, event as any, x, y), type);
  }
  let at: Spot;
  const mouse = {
    down: (spot: Spot) => send(PointerEventTypes.POINTERDOWN, (at = spot)),
    /** In a straight line, a little in each frame. */
    move(to: Spot, seconds: number, each: () => void = nothing) {
      const [from, count] = [at, Math.round(60 * seconds)];
      frames(count, (frame) => {
        const part = frame / count;
        at = { x: from.x + part * (to.x - from.x), y: from.y + part * (to.y - from.y) };
        send(PointerEventTypes.POINTERMOVE, at);
        each();
      });
    },
    up: () => send(PointerEventTypes.POINTERUP, at),
  };
  const spotOf = (point: number[] | { x: number; y: number; z: number }): Spot =>
    project(scene, Array.isArray(point) ? Vector3.FromArray(point) : new Vector3(point.x, point.y, point.z));
  const tears: unknown[] = [];
  stage.simulation.on('tear', ({ body }) =>
    tears.push(sceneView.bodies.find((it) => it.body === body)?.name),
  );
  frames(1);
  return { page, sceneView, stage, settings, frames, mouse, spotOf, tears, problems };
}
