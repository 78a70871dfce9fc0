/** Jolt's side of the benchmark. Its multithreaded build is the one with SIMD, so that runs, with no workers. */
import loadJolt from 'jolt-physics/wasm-multithread';
import { contact } from '../../scenes/workloads.js';
import { FLOOR_HALF_SIZE, GRAVITY, type Scene, type SceneBody, TICK } from '../scene.js';
import { distance } from '../geometry.js';
import {
  copyFromHeap,
  emptyPositions,
  type Engine,
  isPinned,
  layoutOf,
  type Run,
  type Setting,
} from './engine.js';

/** `tethers` is to how many of its nearest pins a particle is tied. Jolt's own helper makes only one. */
type Switches = { tethers?: number; workers?: number };

const jolt = await loadJolt();
const STILL = 0;
const MOVING = 1;

/** Uses an object on Jolt's heap and then frees it, since no garbage collector would. */
function using<Resource, Result>(resource: Resource, use: (resource: Resource) => Result): Result {
  const result = use(resource);
  jolt.destroy(resource);
  return result;
}

function createWorld(workers: number): loadJolt.JoltInterface {
  const pairs = new jolt.ObjectLayerPairFilterTable(2);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
  // Jolt's soft bodies cannot touch one another, so it need not look for such pairs.
  pairs.EnableCollision(STILL, MOVING);
  for (const layer of [STILL, MOVING]) {
    using(new jolt.BroadPhaseLayer(layer), (broad) => layers.MapObjectToBroadPhaseLayer(layer, broad));
  }
  return using(new jolt.JoltSettings(), (settings) => {
    settings.mMaxWorkerThreads = workers;
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = layers;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(
      layers,
      2,
      pairs,
      2,
    );
    return new jolt.JoltInterface(settings);
  });
}

function addObstacle(
  bodies: loadJolt.BodyInterface,
  shape: loadJolt.Shape,
  center: [number, number, number],
): void {
  const upright = jolt.Quat.prototype.sIdentity();
  const creation = using(
    new jolt.RVec3(...center),
    (position) => new jolt.BodyCreationSettings(shape, position, upright, jolt.EMotionType_Static, STILL),
  );
  creation.mFriction = contact.friction;
  using(creation, () => bodies.CreateAndAddBody(creation, jolt.EActivation_DontActivate));
}

function cook(body: SceneBody, tethers: number): loadJolt.SoftBodySharedSettings {
  const { positions, masses, pins } = body;
  const shared = new jolt.SoftBodySharedSettings();
  const append = <Item>(list: { push_back(item: Item): void }, item: Item): void =>
    using(item, () => list.push_back(item));
  masses.forEach((mass, particle) => {
    const vertex = new jolt.SoftBodySharedSettingsVertex();
    [vertex.mPosition.x, vertex.mPosition.y, vertex.mPosition.z] = positions.subarray(3 * particle);
    vertex.mInvMass = pins.includes(particle) ? 0 : 1 / mass;
    append(shared.mVertices, vertex);
    if (pins.includes(particle)) return;
    const ties = pins.map((pin) => ({ pin, length: distance(positions, pin, particle) }));
    for (const { pin, length } of ties.sort((a, b) => a.length - b.length).slice(0, tethers))
      append(shared.mLRAConstraints, new jolt.SoftBodySharedSettingsLRA(pin, particle, length));
  });
  for (const corners of body.triangles)
    append(shared.mFaces, new jolt.SoftBodySharedSettingsFace(...corners, 0));
  for (const { ends, stiffness } of body.springs) {
    append(shared.mEdgeConstraints, new jolt.SoftBodySharedSettingsEdge(...ends, 1 / stiffness));
  }
  for (const corners of body.tetrahedra) {
    append(shared.mVolumeConstraints, new jolt.SoftBodySharedSettingsVolume(...corners, 0));
  }
  shared.CalculateEdgeLengths();
  shared.CalculateVolumeConstraintVolumes();
  shared.Optimize();
  return shared;
}

function addSoftBody(
  bodies: loadJolt.BodyInterface,
  body: SceneBody,
  setting: Setting<Switches>,
): loadJolt.SoftBodyMotionProperties {
  const shared = cook(body, setting.variant.tethers ?? 0);
  const creation = using(
    new jolt.RVec3(0, 0, 0),
    (origin) => new jolt.SoftBodyCreationSettings(shared, origin, jolt.Quat.prototype.sIdentity(), MOVING),
  );
  creation.mNumIterations = setting.substeps;
  creation.mLinearDamping = 0;
  creation.mFriction = contact.friction;
  creation.mVertexRadius = contact.thickness;
  creation.mUpdatePosition = false;
  creation.mAllowSleeping = false;
  const added = using(creation, () => bodies.CreateSoftBody(creation));
  bodies.AddBody(added.GetID(), jolt.EActivation_Activate);
  return jolt.castObject(added.GetMotionProperties(), jolt.SoftBodyMotionProperties);
}

function start(scene: Scene, setting: Setting<Switches>): Run {
  const { floor, sphere } = scene.workload;
  const world = createWorld(setting.variant.workers ?? 0);
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  using(new jolt.Vec3(0, GRAVITY, 0), (gravity) => world.GetPhysicsSystem().SetGravity(gravity));
  if (floor) {
    const slab = using(new jolt.Vec3(...FLOOR_HALF_SIZE), (halfSize) => new jolt.BoxShape(halfSize));
    addObstacle(bodies, slab, [0, -FLOOR_HALF_SIZE[1], 0]);
  }
  if (sphere) addObstacle(bodies, new jolt.SphereShape(sphere.radius), sphere.position);
  const layouts = scene.bodies.map((body) => {
    const motion = addSoftBody(bodies, body, setting);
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
