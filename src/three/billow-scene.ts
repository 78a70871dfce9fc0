/** Binds a simulation to a three.js scene, which the game's own loop then advances. */
import type { Camera, Mesh, Object3D } from 'three';
import { hasMethod } from '../render/checks.js';
import { linkScene } from '../render/scene-link.js';
import type { Simulation, SimulationDef } from '../types/simulation.js';
import { number, parse, refusal } from '../validate.js';
import { checkCamera, is } from './checks.js';
import { Pointers } from './dragging.js';
import { Departures } from './departures.js';
import { threeRenderer } from './renderer.js';
import type { BillowScene, ThreeObjects, Vrm, VrmDef } from './types.js';
import { addVrm } from './vrm.js';

/** A timer may run backwards for a frame, which then takes no time. */
const duration = number();

/**
 * Adds cloth and soft bodies to a scene.
 * @param given A simulation to advance, which is never disposed, or the settings for a new one. Default: a new one.
 */
export function enableBillow(scene: Object3D, given?: Simulation | SimulationDef): BillowScene {
  if (!is(scene, 'Scene')) throw refusal('enableBillow', 'scene', 'a three.js Scene', scene);
  const departures = new Departures(scene);
  let viewer: Camera | undefined;
  const renderer = threeRenderer(scene, departures, () => viewer);
  const link = linkScene<ThreeObjects>(renderer, given, () => {});
  const pointers = new Pointers(scene, link.draggables);

  return Object.assign(link.calls, {
    update(seconds: number, camera?: Camera) {
      parse(duration, seconds, 'update', 'seconds');
      if (camera !== undefined) checkCamera(camera, 'update');
      viewer = camera;
      departures.check();
      link.advance(seconds);
      link.draw();
    },
    addVrm: (vrm: Vrm, def: VrmDef = {}) => addVrm(link.live('addVrm'), vrm, def),
    makeDraggable(mesh: Mesh, camera: Camera, canvas: HTMLElement) {
      link.live('makeDraggable');
      renderer.checkMesh(mesh, 'makeDraggable');
      checkCamera(camera, 'makeDraggable');
      if (!hasMethod(canvas, 'getBoundingClientRect'))
        throw refusal('makeDraggable', 'canvas', "the renderer's domElement", canvas);
      return link.draggables.add(mesh, pointers.listen(canvas, camera));
    },
  });
}
