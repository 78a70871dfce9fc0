/** Jolt's side of the workloads. */
import { contact } from '../../scenes/workloads.js';
import { FLOOR_HALF_SIZE, type Scene, TICK } from '../scene.js';
import {
  copyFromHeap,
  emptyPositions,
  type Engine,
  isPinned,
  layoutOf,
  type Run,
  type Setting,
} from './engine.js';
import { addRigidBody, addSoftBody, cook, createWorld, jolt, motionOf, using } from './jolt-world.js';

/** `tethers` is to how many of its nearest pins a particle is tied. Jolt's own helper makes only one. */
type Switches = { tethers?: number; workers?: number };

function start(scene: Scene, setting: Setting<Switches>): Run {
  const { floor, sphere } = scene.workload;
  const world = createWorld(setting.variant.workers ?? 0);
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  if (floor) {
    const slab = using(new jolt.Vec3(...FLOOR_HALF_SIZE), (halfSize) => new jolt.BoxShape(halfSize));
    addRigidBody(bodies, slab, { position: [0, -FLOOR_HALF_SIZE[1], 0] });
  }
  if (sphere) addRigidBody(bodies, new jolt.SphereShape(sphere.radius), sphere);
  const layouts = scene.bodies.map((body) => {
    const shared = cook(body, setting.variant.tethers ?? 0);
    const motion = motionOf(addSoftBody(bodies, shared, setting.substeps, contact.thickness));
    return layoutOf((particle) => jolt.getPointer(motion.GetVertex(particle).mPosition));
  });
  world.GetPhysicsSystem().OptimizeBroadPhase();
  const positions = emptyPositions(scene);
  return {
    tick() {
      world.Step(TICK, 1);
      layouts.forEach((layout, index) => copyFromHeap(jolt.HEAPF32, layout, positions[index]));
    },
    positions,
    dispose: () => jolt.destroy(world),
  };
}

export const engine: Engine<Switches> = {
  variants(scene) {
    if (scene.selfCollision) return [];
    return isPinned(scene) ? [{ tethers: 2 }, { tethers: 1 }, { tethers: 0 }] : [{}];
  },
  start,
};
