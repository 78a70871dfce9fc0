/** The real Havok in a Babylon scene with no GPU, as a test's world. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Quaternion as Turn, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { PhysicsMotionType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsBody } from '@babylonjs/core/Physics/v2/physicsBody.js';
import { BallAndSocketConstraint } from '@babylonjs/core/Physics/v2/physicsConstraint.js';
import * as Shapes from '@babylonjs/core/Physics/v2/physicsShape.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import { Scene } from '@babylonjs/core/scene.js';
import HavokPhysics from '@babylonjs/havok';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { enableBillow } from '../../src/babylon/billow-scene.js';
import { isAsleep } from '../../src/babylon/physics-native.js';
import type { Simulation } from '../../src/index.js';
import { subtract, type Quaternion, type Vector } from '../gauntlet/vectors.js';
import { trianglesOf, type BodyPlan, type EngineBody } from './world.js';

const wasm = createRequire(import.meta.url).resolve('@babylonjs/havok/lib/esm/HavokPhysics.wasm');
export const havokModule = await (HavokPhysics as any)({ wasmBinary: readFileSync(wasm) });
Logger.LogLevels = Logger.ErrorLogLevel | Logger.WarningLogLevel;

const vector = (parts: Vector = [0, 0, 0]) => new Vector3(...parts);
const turn = (parts: Quaternion = [0, 0, 0, 1]) => new Turn(...parts);

function shapeOf(shape: BodyPlan['shapes'][0], mass: number, scene: Scene): Shapes.PhysicsShape {
  const at = vector(shape.at);
  if (shape.shape === 'sphere') return new Shapes.PhysicsShapeSphere(at, shape.radius, scene);
  if (shape.shape === 'box')
    return new Shapes.PhysicsShapeBox(at, turn(), vector(shape.size as Vector), scene);
  if (shape.shape === 'capsule' || shape.shape === 'cylinder') {
    const isRound = shape.shape === 'capsule';
    const half = vector([0, shape.height / 2 - (isRound ? shape.radius : 0), 0]);
    const Kind = isRound ? Shapes.PhysicsShapeCapsule : Shapes.PhysicsShapeCylinder;
    return new Kind(at.subtract(half), at.add(half), shape.radius, scene);
  }
  if (shape.shape === 'heightfield') {
    const { size, points, heights } = shape;
    const [columns, rows] = points;
    // Babylon lists the rows from the greatest z.
    const flipped = Float32Array.from(
      heights,
      (_, i) => heights[(rows - 1 - Math.floor(i / columns)) * columns + (i % columns)],
    );
    return new Shapes.PhysicsShapeHeightField(...size, columns, rows, flipped, scene);
  }
  const mesh = new Mesh('hull', scene);
  const { positions, indices } = trianglesOf(shape);
  mesh.setVerticesData('position', Array.from(positions));
  // Babylon winds its triangles the other way.
  mesh.setIndices(Array.from(indices).reverse());
  const hull = new (mass ? Shapes.PhysicsShapeConvexHull : Shapes.PhysicsShapeMesh)(mesh, scene);
  mesh.dispose();
  return hull;
}

export function havok(simulation: Simulation, linked = true) {
  const engine = new NullEngine();
  const scene = new Scene(engine);
  new FreeCamera('camera', vector([0, 0, -4]), scene);
  scene.enablePhysics(vector([0, -9.81, 0]), new HavokPlugin(true, havokModule));
  const billow = enableBillow(scene, simulation);

  function add(plan: BodyPlan): EngineBody & { body: PhysicsBody } {
    const { mass, balance, friction = 0.6, restitution = 0 } = plan;
    const node = new TransformNode('body', scene);
    node.position = vector(plan.position);
    node.rotationQuaternion = turn(plan.rotation);
    const type = PhysicsMotionType[mass ? 'DYNAMIC' : plan.kinematic ? 'ANIMATED' : 'STATIC'];
    const body = new PhysicsBody(node, type, false, scene);
    const parts = plan.shapes.map((shape) => shapeOf(shape, mass, scene));
    const whole = parts.length > 1 ? new Shapes.PhysicsShapeContainer(scene) : parts[0];
    for (const shape of [...parts, whole])
      shape.material = { friction, staticFriction: friction, restitution };
    if (parts.length > 1) for (const part of parts) whole.addChild(part);
    body.shape = whole;
    body.setAngularDamping(0);
    if (mass) body.setMassProperties({ mass });
    if (balance) {
      const [centerOfMass, inertia] = [balance.center, balance.gyration].map((each) => vector(each));
      body.setMassProperties({ mass, centerOfMass, inertia, inertiaOrientation: turn(balance.axes) });
    }
    return {
      body,
      collider: linked ? billow.addPhysicsBody(body) : undefined!,
      position: () => node.position.asArray(),
      rotation: () => node.rotationQuaternion!.asArray(),
      velocity: () => body.getLinearVelocity().asArray(),
      spin: () => body.getAngularVelocity().asArray(),
      asleep: () => isAsleep(body),
      settings: () => [body.getMassProperties().mass!, body.getGravityFactor()],
      setVelocity(velocity, spin) {
        body.setLinearVelocity(vector(velocity));
        body.setAngularVelocity(vector(spin));
      },
      setGravityScale: (scale) => body.setGravityFactor(scale),
      teleport(position) {
        node.position = vector(position);
        body.disablePreStep = false;
        scene.onAfterPhysicsObservable.addOnce(() => (body.disablePreStep = true));
      },
      moveTo: (position, rotation) => body.setTargetTransform(vector(position), turn(rotation)),
      join(other: any, at) {
        const [a, b] = [this, other].map((each) => vector(subtract(at, each.position())));
        body.addConstraint(other.body, new BallAndSocketConstraint(a, b, Vector3.Up(), Vector3.Up(), scene));
      },
      remove: () => node.dispose(),
    };
  }

  function frame(seconds: number): void {
    engine.getDeltaTime = () => 1000 * seconds;
    scene.render();
  }

  return { simulation, scene, billow, add, frame, dispose: () => engine.dispose() };
}
