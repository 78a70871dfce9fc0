/** Jolt's world and bodies. Its multithreaded build is the one with SIMD, so that runs, with or without workers. */
import loadJolt from 'jolt-physics/wasm-multithread';
import { contact } from '../../scenes/workloads.js';
import type { ColliderOptions } from '../../src/index.js';
import { distance, tripleOf } from '../geometry.js';
import { GRAVITY, type SceneBody } from '../scene.js';

export const jolt = await loadJolt();
const [STILL, SOFT, RIGID] = [0, 1, 2];

/** Uses an object on Jolt's heap and then frees it, since no garbage collector would. */
export function using<Resource, Result>(resource: Resource, use: (resource: Resource) => Result): Result {
  const result = use(resource);
  jolt.destroy(resource);
  return result;
}

export function createWorld(workers: number): loadJolt.JoltInterface {
  const pairs = new jolt.ObjectLayerPairFilterTable(3);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(3, 3);
  // Jolt's soft bodies cannot touch one another, so it need not look for such pairs.
  pairs.EnableCollision(STILL, SOFT);
  pairs.EnableCollision(STILL, RIGID);
  pairs.EnableCollision(SOFT, RIGID);
  for (const layer of [STILL, SOFT, RIGID]) {
    using(new jolt.BroadPhaseLayer(layer), (broad) => layers.MapObjectToBroadPhaseLayer(layer, broad));
  }
  const world = using(new jolt.JoltSettings(), (settings) => {
    settings.mMaxWorkerThreads = workers;
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = layers;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(
      layers,
      3,
      pairs,
      3,
    );
    return new jolt.JoltInterface(settings);
  });
  using(new jolt.Vec3(0, GRAVITY, 0), (gravity) => world.GetPhysicsSystem().SetGravity(gravity));
  return world;
}

/** It starts upright, and is static unless it is kinematic or has a mass. */
export function addRigidBody(
  bodies: loadJolt.BodyInterface,
  shape: loadJolt.Shape,
  {
    position = [0, 0, 0],
    friction = contact.friction,
    mass,
    kinematic,
  }: ColliderOptions & { kinematic?: boolean },
): loadJolt.Body {
  const upright = jolt.Quat.prototype.sIdentity();
  const motion = mass
    ? jolt.EMotionType_Dynamic
    : kinematic
      ? jolt.EMotionType_Kinematic
      : jolt.EMotionType_Static;
  const creation = using(
    new jolt.RVec3(...tripleOf(position)),
    (center) =>
      new jolt.BodyCreationSettings(shape, center, upright, motion, mass || kinematic ? RIGID : STILL),
  );
  creation.mFriction = friction;
  if (mass) {
    creation.mOverrideMassProperties = jolt.EOverrideMassProperties_CalculateInertia;
    creation.mMassPropertiesOverride.mMass = mass;
    creation.mAllowSleeping = false;
  }
  const added = using(creation, () => bodies.CreateBody(creation));
  bodies.AddBody(added.GetID(), mass ? jolt.EActivation_Activate : jolt.EActivation_DontActivate);
  return added;
}

/** `extend` adds constraints of other kinds, before Jolt sorts them all. */
export function cook(
  body: SceneBody,
  tethers: number,
  extend?: (shared: loadJolt.SoftBodySharedSettings) => void,
): loadJolt.SoftBodySharedSettings {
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
  extend?.(shared);
  shared.Optimize();
  return shared;
}

export function addSoftBody(
  bodies: loadJolt.BodyInterface,
  shared: loadJolt.SoftBodySharedSettings,
  substeps: number,
  thickness: number,
  sleeping: boolean = false,
): loadJolt.Body {
  const creation = using(
    new jolt.RVec3(0, 0, 0),
    (origin) => new jolt.SoftBodyCreationSettings(shared, origin, jolt.Quat.prototype.sIdentity(), SOFT),
  );
  creation.mNumIterations = substeps;
  creation.mLinearDamping = 0;
  creation.mFriction = contact.friction;
  creation.mVertexRadius = thickness;
  creation.mUpdatePosition = false;
  creation.mAllowSleeping = sleeping;
  const added = using(creation, () => bodies.CreateSoftBody(creation));
  bodies.AddBody(added.GetID(), jolt.EActivation_Activate);
  return added;
}

export const motionOf = (body: loadJolt.Body): loadJolt.SoftBodyMotionProperties =>
  jolt.castObject(body.GetMotionProperties(), jolt.SoftBodyMotionProperties);
