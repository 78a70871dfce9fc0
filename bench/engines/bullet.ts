/** Bullet's side of the benchmark. It has no volume constraint for a tetrahedron, so its jelly is springs alone. */
import type Ammo from 'ammojs-typed';
import { contact } from '../../scenes/workloads.js';
import {
  FLOOR_HALF_SIZE,
  GRAVITY,
  inverseEffectiveMass,
  type Scene,
  type SceneBody,
  TICK,
} from '../scene.js';
import { copyFromHeap, emptyPositions, type Engine, layoutOf, type Run, type Setting } from './engine.js';
import { inDependencyOrder } from './link-order.js';
import { loadBullet } from './load-bullet.js';

/** `sweeps` is the solver's iterations a substep; `margin` is the gap kept from colliders, in m. */
type Switches = { sweeps: number; margin?: number; clusters?: number };

const bullet = await loadBullet();
const NEVER_SLEEP = 4;
/** Against rigid bodies by their distance fields, and against itself by clusters. */
const RIGID_AND_SELF = 0x1 | 0x20 | 0x40;
const FAMILIES = ['structural', 'shear', 'bending'];
const scratch = new bullet.btVector3();

function vector(...[x, y, z]: number[]): Ammo.btVector3 {
  scratch.setValue(x, y, z);
  return scratch;
}

function createSoftBody(
  world: Ammo.btSoftRigidDynamicsWorld,
  body: SceneBody,
  setting: Setting<Switches>,
): Ammo.btSoftBody {
  const { sweeps, margin = contact.thickness, clusters } = setting.variant;
  const substep = TICK / setting.substeps;
  const soft = new bullet.btSoftBody(world.getWorldInfo(), 0, scratch, []);
  soft.getCollisionShape().setMargin(margin);
  body.masses.forEach((mass, particle) => {
    const position = vector(...body.positions.subarray(3 * particle, 3 * particle + 3));
    soft.appendNode(position, body.pins.includes(particle) ? 0 : mass);
  });

  // Bullet takes the share of a spring's error that one sweep removes. This one matches N/m at this substep.
  const materials = new Map<number, Ammo.Material>();
  const springs = FAMILIES.flatMap((name) => body.springs.filter(({ family }) => family === name));
  for (const spring of inDependencyOrder(springs)) {
    const left = 1 / (1 + spring.stiffness * inverseEffectiveMass(body, spring) * substep ** 2);
    const share = Math.fround(1 - left ** (1 / sweeps));
    const material = materials.get(share) ?? soft.appendMaterial();
    materials.set(share, material);
    material.set_m_kLST(share);
    soft.appendLink(...spring.ends, material, false);
  }

  const config = soft.get_m_cfg();
  config.set_piterations(sweeps);
  config.set_kDF(contact.friction);
  config.set_kKHR(1);
  // Only clusters need faces. Without them it does not compute normals in every substep.
  if (clusters) {
    for (const corners of body.triangles) soft.appendFace(...corners, soft.get_m_materials().at(0));
    config.set_collisions(RIGID_AND_SELF);
    soft.generateClusters(clusters);
  }
  // Translating by zero is the only way to make it update its bounds.
  soft.translate(vector(0, 0, 0));
  soft.setActivationState(NEVER_SLEEP);
  return soft;
}

function start(scene: Scene, setting: Setting<Switches>): Run {
  const { floor, sphere } = scene.workload;
  const undo: (() => void)[] = [];
  const own = <Resource>(resource: Resource): Resource => {
    undo.push(() => bullet.destroy(resource));
    return resource;
  };
  const configuration = own(new bullet.btSoftBodyRigidBodyCollisionConfiguration());
  const world = own(
    new bullet.btSoftRigidDynamicsWorld(
      own(new bullet.btCollisionDispatcher(configuration)),
      own(new bullet.btDbvtBroadphase()),
      own(new bullet.btSequentialImpulseConstraintSolver()),
      configuration,
      own(new bullet.btDefaultSoftBodySolver()),
    ),
  );
  world.getWorldInfo().set_m_gravity(vector(0, GRAVITY, 0));

  const addObstacle = (shape: Ammo.btCollisionShape, center: number[]): void => {
    const motion = own(new bullet.btDefaultMotionState());
    const info = own(new bullet.btRigidBodyConstructionInfo(0, motion, own(shape), vector(0, 0, 0)));
    const obstacle = own(new bullet.btRigidBody(info));
    obstacle.getWorldTransform().setOrigin(vector(...center));
    // Bullet multiplies the two frictions.
    obstacle.setFriction(1);
    world.addRigidBody(obstacle);
    undo.push(() => world.removeRigidBody(obstacle));
  };
  if (floor) addObstacle(new bullet.btBoxShape(vector(...FLOOR_HALF_SIZE)), [0, -FLOOR_HALF_SIZE[1], 0]);
  if (sphere) addObstacle(new bullet.btSphereShape(sphere.radius), sphere.position);

  const layouts = scene.bodies.map((body) => {
    const soft = own(createSoftBody(world, body, setting));
    world.addSoftBody(soft, 1, -1);
    undo.push(() => world.removeSoftBody(soft));
    return layoutOf((particle) => bullet.getPointer(soft.get_m_nodes().at(particle).get_m_x()));
  });
  const positions = emptyPositions(scene);
  return {
    tick() {
      for (let substep = 0; substep < setting.substeps; substep++)
        world.stepSimulation(TICK / setting.substeps, 0);
      layouts.forEach((layout, index) => copyFromHeap(bullet.HEAPF32, layout, positions[index]));
    },
    positions,
    dispose: () => undo.toReversed().forEach((step) => step()),
  };
}

export const engine: Engine<Switches> = {
  variants({ selfCollision, workload }) {
    if (selfCollision) return [{ sweeps: 4, clusters: 64 }];
    const solvers = [{ sweeps: 4 }, { sweeps: 2 }, { sweeps: 1 }, { sweeps: 10 }];
    // Its coarse distance field lets cloth sink into a sphere, unless the margin is wide.
    return workload.sphere ? solvers.flatMap((solver) => [{ ...solver, margin: 0.04 }, solver]) : solvers;
  },
  start,
};
