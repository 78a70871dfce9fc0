/** The real Rapier, as a test's world. */
import RAPIER from '@dimforge/rapier3d-compat';
import type { ColliderShape, Simulation } from '../../src/index.js';
import { connectRapier } from '../../src/rapier/index.js';
import { quaternionOf, subtract, vectorOf, type Quaternion, type Vector } from '../gauntlet/vectors.js';
import { trianglesOf, type BodyPlan, type EngineBody } from './world.js';

await RAPIER.init();
export { RAPIER };

export const point = ([x, y, z]: Vector) => ({ x, y, z });
const rotation = ([x, y, z, w]: Quaternion = [0, 0, 0, 1]) => ({ x, y, z, w });

function descOf(shape: ColliderShape, mass: number): RAPIER.ColliderDesc {
  const { ColliderDesc } = RAPIER;
  if (shape.shape === 'sphere') return ColliderDesc.ball(shape.radius);
  if (shape.shape === 'capsule') return ColliderDesc.capsule(shape.height / 2 - shape.radius, shape.radius);
  if (shape.shape === 'cylinder') return ColliderDesc.cylinder(shape.height / 2, shape.radius);
  if (shape.shape === 'box')
    return ColliderDesc.cuboid(...((shape.size as Vector).map((side) => side / 2) as Vector));
  if (shape.shape === 'heightfield') {
    const [[columns, rows], [x, z]] = [shape.points, shape.size];
    // Rapier lists the heights with z running fastest.
    const heights = Float32Array.from(
      shape.heights,
      (_, i) => shape.heights[(i % rows) * columns + Math.floor(i / rows)],
    );
    return ColliderDesc.heightfield(rows - 1, columns - 1, heights, { x, y: 1, z });
  }
  const { positions, indices } = trianglesOf(shape);
  const corners = Float32Array.from(positions);
  return mass ? ColliderDesc.convexHull(corners)! : ColliderDesc.trimesh(corners, Uint32Array.from(indices));
}

export function rapier(simulation: Simulation, linked = true) {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const link = linked ? connectRapier(simulation, world) : undefined;

  function add(plan: BodyPlan): EngineBody & { body: RAPIER.RigidBody } {
    const { mass, balance, friction = 0.6, restitution = 0 } = plan;
    const desc =
      RAPIER.RigidBodyDesc[mass ? 'dynamic' : plan.kinematic ? 'kinematicPositionBased' : 'fixed']();
    desc.setTranslation(...plan.position).setRotation(rotation(plan.rotation));
    // Or it would sink into the floor by a step's travel.
    desc.setSoftCcdPrediction(restitution ? 0 : 1);
    if (balance) {
      const moments = point(balance.gyration.map((part) => part * mass) as Vector);
      desc.setAdditionalMassProperties(mass, point(balance.center), moments, rotation(balance.axes));
    }
    const body = world.createRigidBody(desc);
    for (const shape of plan.shapes) {
      const part = descOf(shape, mass).setTranslation(...(shape.at ?? [0, 0, 0]));
      part.setFriction(friction).setRestitution(restitution);
      world.createCollider(part.setMass(balance ? 0 : mass / plan.shapes.length), body);
    }
    return {
      body,
      get collider() {
        return link!.colliderOf(body);
      },
      position: () => vectorOf(body.translation()),
      rotation: () => quaternionOf(body.rotation()),
      velocity: () => vectorOf(body.linvel()),
      spin: () => vectorOf(body.angvel()),
      asleep: () => body.isSleeping(),
      settings: () => [body.mass(), body.gravityScale()],
      setVelocity(velocity, spin = [0, 0, 0]) {
        body.setLinvel(point(velocity), true);
        body.setAngvel(point(spin), true);
      },
      setGravityScale: (scale) => body.setGravityScale(scale, true),
      teleport: (position) => body.setTranslation(point(position), true),
      moveTo(position, turned) {
        body.setNextKinematicTranslation(point(position));
        body.setNextKinematicRotation(rotation(turned));
      },
      join(other: any, at) {
        const [a, b] = [this, other].map((each) => point(subtract(at, each.position())));
        world
          .createImpulseJoint(RAPIER.JointData.spherical(a, b), body, other.body, true)
          .setContactsEnabled(false);
      },
      remove: () => world.removeRigidBody(body),
    };
  }

  function step(): void {
    link?.beforeStep();
    world.step();
    link?.afterStep();
  }

  function frame(seconds: number): void {
    world.timestep = seconds;
    step();
    if (simulation.alive) simulation.advance(seconds);
  }

  function dispose(): void {
    link?.dispose();
    world.free();
  }

  return { simulation, world, link: link!, add, step, frame, dispose };
}
