/** One scene's binding: runs each frame, and passes each API call to the module that implements it. */
import { createSimulation } from '../create-simulation.js';
import { BillowError } from '../errors.js';
import { inside } from '../handles/handle.js';
import type { SimulationHandle } from '../simulation.js';
import type { Body } from '../types/body.js';
import type { Simulation, SimulationDef } from '../types/simulation.js';
import { flag, parse } from '../validate.js';
import { addMeshCloth, addMeshSoftBody } from './add-bodies.js';
import { addMeshCollider, addNodeAnchor } from './add-followers.js';
import { attachNode } from './attach-node.js';
import { Bindings } from './bindings.js';
import { hasMethod, type Named } from './checks.js';
import type { Context } from './context.js';
import { DebugView } from './debug/debug-view.js';
import { Draggables } from './draggables.js';
import { EarlyPoses } from './early-poses.js';
import { Frame } from './frame.js';
import { addBoneChain, addBoneChains } from './hair/add-chains.js';
import { Wearers } from './lod/wearers.js';
import { addModel } from './model/add-model.js';
import { describeBody } from './model/describe.js';
import { createProxy } from './proxy/create-proxy.js';
import type { Renderer } from './renderer.js';
import { showHandle } from './show.js';
import { Simulated } from './simulated.js';
import { addCapsules } from './skinning/capsules.js';
import type { SceneBinding, SceneObjects } from './types.js';

/** What a renderer's entry builds its `enableBillow` from. */
export interface SceneLink<Of extends SceneObjects> {
  /** The public calls, to which the entry adds its own. */
  readonly calls: SceneBinding<Of>;
  readonly draggables: Draggables;
  /** Returns the context with its bindings refreshed. It throws if the binding is disposed. */
  live(call: string): Context;
  /** Passes the scene's motion in, and advances the simulation by so many seconds. */
  advance(seconds: number): void;
  /** Passes the result out. */
  draw(): void;
}

/** @param onDispose Undoes what the entry itself did to the scene. */
export function linkScene<Of extends SceneObjects>(
  renderer: Renderer,
  given: Simulation | SimulationDef | undefined,
  onDispose: () => void,
): SceneLink<Of> {
  const borrowed = hasMethod(given, 'advance');
  const simulation = borrowed ? (given as Simulation) : createSimulation(given as SimulationDef | undefined);
  if (!simulation.alive) throw new BillowError('removed', 'enableBillow: simulation is disposed');

  const state = (simulation as SimulationHandle)[inside]('enableBillow');
  const bindings = new Bindings(renderer, () => (state.status.disposed ? NaN : state.entities.changes));
  const wearers = new Wearers(renderer);
  const context: Context = { renderer, simulation, bindings, wearers, simulated: new Simulated() };
  const draggables = new Draggables(context);
  const { drags } = draggables;
  const debugView = new DebugView(context);
  const frame = new Frame(simulation);
  const teleported = new Set<Named>();
  let ropes: Body[] = [];
  let disposed = false;
  const earlyPoses = new EarlyPoses(context);
  state.poseReaders.add(readEarly);

  function isTeleported(node: Named | null): boolean {
    return (
      node !== null && teleported.size > 0 && (teleported.has(node) || isTeleported(renderer.parentOf(node)))
    );
  }

  function readEarly(): void {
    bindings.refresh();
    if (!drags.paused) earlyPoses.read(frame, teleported);
  }

  function advance(seconds: number): void {
    bindings.refresh();
    if (disposed || !simulation.alive) return;
    frame.begin(drags.paused || !(seconds > 0) ? 0 : seconds);
    wearers.begin(state, frame);
    earlyPoses.compare(frame);
    if (teleported.size > 0)
      bindings.forEach('beforeTeleport', (sync, node) => isTeleported(node) && sync.beforeTeleport!());
    bindings.forEach('drive', (sync, node) => sync.drive!(frame, isTeleported(node)));
    teleported.clear();
    bindings.refresh();
    wearers.update(state);
    frame.advance();
    // Listeners have run, and may have removed anything.
    bindings.refresh();
    bindings.forEach('respond', (sync) => sync.respond!(frame));
  }

  function draw(): void {
    bindings.refresh();
    bindings.forEach('draw', (sync) => sync.draw!(frame));
    if (!simulation.alive) return;
    drags.releaseFinished();
    debugView.draw();
  }

  function dispose(): void {
    if (disposed) return;
    disposed = true;
    state.poseReaders.delete(readEarly);
    debugView.set(false);
    draggables.dispose();
    bindings.dispose();
    for (const rope of ropes) rope.remove();
    onDispose();
    if (!borrowed) simulation.dispose();
  }

  function live(call: string): Context {
    if (disposed || !simulation.alive)
      throw new BillowError('removed', `${call}: this BillowScene is disposed`);
    bindings.refresh();
    return context;
  }

  const calls: SceneBinding<SceneObjects> = {
    simulation,
    get paused() {
      return drags.paused;
    },
    set paused(value) {
      drags.paused = parse(flag, value, 'BillowScene', 'paused');
    },
    addCloth: (mesh, def = {}) => addMeshCloth(live('addCloth'), mesh, def),
    addSoftBody: (mesh, def = {}) => addMeshSoftBody(live('addSoftBody'), mesh, def),
    addRope(def) {
      const rope = live('addRope').simulation.addRope(def);
      ropes = [...ropes.filter(({ alive }) => alive), rope];
      return rope;
    },
    addCollider: (mesh, def) => addMeshCollider(live('addCollider'), mesh, def),
    addCapsules: (character, def = {}) => addCapsules(live('addCapsules'), character, def),
    addBoneChain: (root, def = {}) => addBoneChain(live('addBoneChain'), root, def),
    addBoneChains: (roots, def = {}) => addBoneChains(live('addBoneChains'), roots, def),
    addModel: (root) => addModel(live('addModel'), root),
    describe: (body) => describeBody(live('describe'), body),
    createProxy: async (mesh, def = {}) => createProxy(live('createProxy').renderer, mesh, def),
    debug(def = {}) {
      live('debug');
      debugView.set(def);
    },
    addAnchor: (node, bone) => addNodeAnchor(live('addAnchor'), node, bone),
    attachNode: (node, body) => attachNode(live('attachNode'), node, body),
    show: (handle) => showHandle(live('show'), handle),
    teleport(root) {
      live('teleport').renderer.checkNode(root, 'teleport', 'root');
      teleported.add(root);
    },
    dispose,
  };
  return { calls: calls as SceneBinding<Of>, draggables, live, advance, draw };
}
