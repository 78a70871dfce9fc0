/** One scene's binding: runs each frame, and passes each API call to the module that implements it. */
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { BillowError } from '../errors.js';
import { createSimulation } from '../index.js';
import type { Body } from '../types/body.js';
import type { Simulation, SimulationDef } from '../types/simulation.js';
import { flag, parse, refusal } from '../validate.js';
import { Bindings, type NodeLifecycle } from '../render/bindings.js';
import { checkMesh, checkNode, hasMethod } from './checks.js';
import type { Context } from './context.js';
import { Dragging } from './dragging.js';
import { addMeshCollider, addNodeAnchor } from './followers.js';
import { Frame } from '../render/frame.js';
import { addMeshCloth, addMeshSoftBody } from './mesh-bodies.js';
import { addPhysicsCollider } from './physics-body.js';
import { showHandle } from './show.js';
import type { BillowScene } from './types.js';

/** What Babylon gives animations each frame under `useConstantAnimationDeltaTime`, in s. */
const CONSTANT_FRAME = 0.016;

const NODES: NodeLifecycle<Node> = {
  onDispose(node, listener) {
    const observer = node.onDisposeObservable.add(listener);
    return () => observer.remove();
  },
  isDisposed: (node) => node.isDisposed(),
  dispose: (node) => node.dispose(),
};

/**
 * Adds cloth and soft bodies to a scene.
 * @param given A simulation to advance, which is never disposed, or the settings for a new one. Default: a new one.
 */
export function enableBillow(scene: Scene, given?: Simulation | SimulationDef): BillowScene {
  if (!hasMethod(scene, 'getMeshByName')) throw refusal('enableBillow', 'scene', 'a Babylon Scene', scene);
  if (scene.isDisposed) throw new BillowError('removed', 'enableBillow: scene is disposed');
  const borrowed = hasMethod(given, 'advance');
  const simulation = borrowed ? (given as Simulation) : createSimulation(given as SimulationDef | undefined);
  if (!simulation.alive) throw new BillowError('removed', 'enableBillow: simulation is disposed');

  const bindings = new Bindings(NODES);
  const context: Context = { scene, simulation, bindings };
  const dragging = new Dragging(context);
  const frame = new Frame(simulation);
  const teleported = new Set<Node>();
  let ropes: Body[] = [];
  let paused = false;
  let disposed = false;

  function isTeleported(node: Node | null): boolean {
    return node !== null && teleported.size > 0 && (teleported.has(node) || isTeleported(node.parent));
  }

  function runFrame(): void {
    bindings.refresh();
    if (!simulation.alive) return;
    const seconds = scene.useConstantAnimationDeltaTime
      ? CONSTANT_FRAME
      : scene.getEngine().getDeltaTime() / 1000;
    frame.begin(paused || !(seconds > 0) ? 0 : seconds);
    bindings.forEach((sync, node) => sync.drive?.(frame, isTeleported(node)));
    teleported.clear();
    frame.advance();
    // Listeners have run, and may have removed anything.
    bindings.refresh();
    bindings.forEach((sync) => sync.draw?.(frame));
    if (simulation.alive) dragging.releaseFinished();
  }

  function dispose(): void {
    if (disposed) return;
    disposed = true;
    for (const observer of observers) observer.remove(true);
    dragging.dispose();
    bindings.dispose();
    for (const rope of ropes) rope.remove();
    if (!borrowed) simulation.dispose();
  }

  /** Returns the context with its bindings refreshed. It throws if the binding is disposed. */
  function liveContext(call: string): Context {
    if (disposed || !simulation.alive)
      throw new BillowError('removed', `${call}: this BillowScene is disposed`);
    bindings.refresh();
    return context;
  }

  const frames = scene.onBeforeRenderObservable.add(() => !disposed && runFrame());
  const observers = [
    frames,
    // Run last, to see what the game's own observers moved, even those that were added later.
    scene.onBeforeAnimationsObservable.add(() => {
      if (!disposed) scene.onBeforeRenderObservable.makeObserverBottomPriority(frames);
    }),
    scene.onDisposeObservable.add(dispose),
  ];

  return {
    simulation,
    get paused() {
      return paused;
    },
    set paused(value) {
      paused = parse(flag, value, 'BillowScene', 'paused');
    },
    addCloth: (mesh, def = {}) => addMeshCloth(liveContext('addCloth'), mesh, def),
    addSoftBody: (mesh, def = {}) => addMeshSoftBody(liveContext('addSoftBody'), mesh, def),
    addRope(def) {
      const rope = liveContext('addRope').simulation.addRope(def);
      ropes = [...ropes.filter(({ alive }) => alive), rope];
      return rope;
    },
    addCollider: (mesh, def) => addMeshCollider(liveContext('addCollider'), mesh, def),
    addPhysicsBody: (body, def = {}) => addPhysicsCollider(liveContext('addPhysicsBody'), body, def),
    addAnchor: (node, bone) => addNodeAnchor(liveContext('addAnchor'), node, bone),
    show: (handle) => showHandle(liveContext('show'), handle),
    makeDraggable(mesh) {
      checkMesh(mesh, liveContext('makeDraggable').scene, 'makeDraggable');
      return dragging.add(mesh);
    },
    teleport(root) {
      checkNode(root, liveContext('teleport').scene, 'teleport', 'root');
      teleported.add(root);
    },
    dispose,
  };
}
