/** One scene's binding: runs the frame, and hands each call to the part that does it. */
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { BillowError } from '../errors.js';
import { createSimulation } from '../index.js';
import type { Simulation, SimulationDef } from '../types/simulation.js';
import { flag, parse, refusal } from '../validate.js';
import { Bindings } from './bindings.js';
import { checkMesh, checkNode, hasMethod } from './checks.js';
import type { Context } from './context.js';
import { Dragging } from './dragging.js';
import { addMeshCollider, addNodeAnchor } from './followers.js';
import { Frame } from './frame.js';
import { addMeshCloth, addMeshSoftBody } from './mesh-bodies.js';
import { addPhysicsCollider } from './physics-body.js';
import { showThing } from './show.js';
import type { BillowScene } from './types.js';

/** What Babylon gives animations each frame under `useConstantAnimationDeltaTime`, in s. */
const CONSTANT_FRAME = 0.016;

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

  const bindings = new Bindings();
  const context: Context = { scene, simulation, bindings };
  const dragging = new Dragging(context);
  const frame = new Frame(simulation);
  const teleported = new Set<Node>();
  let paused = false;
  let disposed = false;

  function jumps(node: Node | null): boolean {
    return node !== null && teleported.size > 0 && (teleported.has(node) || jumps(node.parent));
  }

  function runFrame(): void {
    bindings.refresh();
    if (!simulation.alive) return;
    const seconds = scene.useConstantAnimationDeltaTime
      ? CONSTANT_FRAME
      : scene.getEngine().getDeltaTime() / 1000;
    frame.begin(paused || !(seconds > 0) ? 0 : seconds);
    bindings.forEach((link, node) => link.drive?.(frame, jumps(node)));
    teleported.clear();
    frame.advance();
    // Listeners have run, and may have removed anything.
    bindings.refresh();
    bindings.forEach((link) => link.draw?.(frame));
    if (simulation.alive) dragging.settle();
  }

  function dispose(): void {
    if (disposed) return;
    disposed = true;
    for (const observer of observers) observer.remove(true);
    dragging.dispose();
    bindings.dispose();
    if (!borrowed) simulation.dispose();
  }

  /** The context, brought up to date, for a call that needs the binding alive. */
  function open(call: string): Context {
    if (disposed || !simulation.alive)
      throw new BillowError('removed', `${call}: this BillowScene is disposed`);
    bindings.refresh();
    return context;
  }

  const frames = scene.onBeforeRenderObservable.add(() => !disposed && runFrame());
  const observers = [
    frames,
    // Running last sees whatever the game's own observers moved, whenever they were added.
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
    addCloth: (mesh, def = {}) => addMeshCloth(open('addCloth'), mesh, def),
    addSoftBody: (mesh, def = {}) => addMeshSoftBody(open('addSoftBody'), mesh, def),
    addCollider: (mesh, def) => addMeshCollider(open('addCollider'), mesh, def),
    addPhysicsBody: (body, def = {}) => addPhysicsCollider(open('addPhysicsBody'), body, def),
    addAnchor: (node, bone) => addNodeAnchor(open('addAnchor'), node, bone),
    show: (thing) => showThing(open('show'), thing),
    makeDraggable(mesh) {
      checkMesh(mesh, open('makeDraggable').scene, 'makeDraggable');
      return dragging.add(mesh);
    },
    teleport(root) {
      checkNode(root, open('teleport').scene, 'teleport', 'root');
      teleported.add(root);
    },
    dispose,
  };
}
