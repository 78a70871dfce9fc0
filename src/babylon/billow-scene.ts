/** Binds a simulation to a Babylon scene, whose frames then drive it. */
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import type { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { BillowError } from '../errors.js';
import { hasMethod } from '../render/checks.js';
import { linkScene } from '../render/scene-link.js';
import type { ContactOptions } from '../render/types.js';
import type { Simulation, SimulationDef } from '../types/simulation.js';
import { refusal } from '../validate.js';
import { checkMesh } from './checks.js';
import { listenToPointers } from './dragging.js';
import { runFrames } from './frames.js';
import { PhysicsBodies } from './physics-body.js';
import { babylonRenderer } from './renderer.js';
import type { BabylonObjects, BillowScene } from './types.js';

/**
 * Adds cloth and soft bodies to a scene.
 * @param given A simulation to advance, which is never disposed, or the settings for a new one. Default: a new one.
 */
export function enableBillow(scene: Scene, given?: Simulation | SimulationDef): BillowScene {
  if (!hasMethod(scene, 'getMeshByName')) throw refusal('enableBillow', 'scene', 'a Babylon Scene', scene);
  if (scene.isDisposed) throw new BillowError('removed', 'enableBillow: scene is disposed');
  const link = linkScene<BabylonObjects>(babylonRenderer(scene), given, () => {
    stopFrames();
    stopPointers?.();
    physics.dispose();
  });
  const physics = new PhysicsBodies(scene, () => link.calls.paused);
  const stopFrames = runFrames(scene, link, () => physics.beforeFrame());
  let stopPointers: (() => void) | undefined;

  const { teleport } = link.calls;
  return Object.assign(link.calls, {
    teleport(root: TransformNode) {
      teleport(root);
      physics.teleport(root);
    },
    addPhysicsBody(body: PhysicsBody, def: ContactOptions = {}) {
      return physics.add(link.live('addPhysicsBody'), body, def);
    },
    makeDraggable(mesh: AbstractMesh) {
      link.live('makeDraggable');
      checkMesh(mesh, scene, 'makeDraggable');
      stopPointers ??= listenToPointers(scene, link.draggables);
      return link.draggables.add(mesh);
    },
  });
}
