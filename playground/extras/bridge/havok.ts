/** The rigid bodies of the bridge scene. Only this file imports Havok, and the page loads it when the scene opens. */
/// <reference types="vite/client" />
import { Quaternion, Vector3, Vector4 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { PhysicsShapeType } from '@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js';
import { PhysicsAggregate } from '@babylonjs/core/Physics/v2/physicsAggregate.js';
import { HavokPlugin } from '@babylonjs/core/Physics/v2/Plugins/havokPlugin.js';
import HavokPhysics from '@babylonjs/havok';
import wasmUrl from '@babylonjs/havok/lib/esm/HavokPhysics.wasm?url';
import { along } from '../../../scenes/maths.js';
import { CORAL, IRON, TEAL } from '../../../scenes/palette.js';
import type { Triple } from '../../../scenes/types.js';
import type { Body, Collider } from '../../../src/index.js';
import type { SceneView } from '../../scene-view.js';
import { FOOT, type Crane } from './crane.js';
import { HOOK, PIER, PLANK, POINTS_A_PLANK } from './layout.js';
import { BRIDGE, pointOf, tie } from './rigging.js';
import { board, crate, masonry, paint, wedges } from './textures.js';

export interface Rigging {
  decks: Body[];
  slings: Body[];
  crane: Crane;
}

/** In m and kg. */
const BALL = { radius: 0.36, mass: 80 };
/** Of a crate, in kg/m³. */
const CRATE_DENSITY = 130;
/** The side of one tile of masonry, in m. */
const TILE = 1.35;

let havok: ReturnType<typeof HavokPhysics> | undefined;

/** Gives the scene Havok until it closes. Returns the function that makes a mesh a rigid body. */
function enableHavok(
  sceneView: SceneView,
  plugin: HavokPlugin,
): (mesh: Mesh, shape: PhysicsShapeType, at: Triple, mass: number) => PhysicsAggregate {
  const { scene, stage } = sceneView;
  const { simulation } = stage;
  const aggregates: PhysicsAggregate[] = [];
  const gravity = (): Vector3 => new Vector3(0, simulation.settings.gravity.y, 0);
  scene.enablePhysics(gravity(), plugin);
  const physics = scene.getPhysicsEngine()!;
  sceneView.tick = () =>
    plugin.executeStep(
      1 / simulation.settings.tickRate,
      aggregates.map(({ body }) => body),
    );
  sceneView.onFrame(() => {
    if (physics.gravity.y !== gravity().y) physics.setGravity(gravity());
  });
  sceneView.onClose(() => {
    for (const aggregate of aggregates) aggregate.dispose();
    scene.disablePhysicsEngine();
  });
  return (mesh, shape, at, mass) => {
    mesh.position.fromArray(at);
    aggregates.push(new PhysicsAggregate(mesh, shape, { mass, friction: 0.7, restitution: 0 }, scene));
    return aggregates.at(-1)!;
  };
}

function addBodies(sceneView: SceneView, plugin: HavokPlugin, { decks, slings, crane }: Rigging): void {
  const { scene, billow, shadows, stage, materialCache } = sceneView;
  const { BOX, SPHERE, CYLINDER } = PhysicsShapeType;
  const makeRigid = enableHavok(sceneView, plugin);
  const add = (mesh: Mesh, shape: PhysicsShapeType, at: Triple, mass: number, mask?: number): Collider => {
    shadows.addShadowCaster(mesh);
    if (mass > 0) billow.makeDraggable(mesh);
    return billow.addPhysicsBody(makeRigid(mesh, shape, at, mass).body, { mask });
  };
  const box = (name: string, [width, height, depth]: readonly number[], faceUV?: Vector4[]): Mesh =>
    CreateBox(name, { width, height, depth, faceUV, wrap: true }, scene);

  // The stage has a floor of its own for Billow.
  makeRigid(Object.assign(box('ground', [400, 2, 400]), { isVisible: false }), BOX, [0, -1, 0], 0);
  makeRigid(
    Object.assign(CreateCylinder('turntable', { diameter: 1.24, height: 1 }, scene), { isVisible: false }),
    CYLINDER,
    along(FOOT, [0, 0.5, 0]),
    0,
  );
  const stone = paint(scene, '#cfc6b8', masonry);
  const { inner, length, width, height } = PIER;
  const faces = [
    [length, height],
    [width, height],
    [length, width],
  ].flatMap(([u, v]) => [0, 1].map(() => new Vector4(0, 0, u / TILE, v / TILE)));
  for (const side of [-1, 1])
    add(
      Object.assign(box('pier', [length, height, width], faces), { material: stone }),
      BOX,
      [side * (inner + length / 2), height / 2, 0],
      0,
      BRIDGE.mask,
    );

  const timbers = ['#b9834f', '#a87446', '#c4915c'].map((color) => paint(scene, color, board));
  for (let i = 0; i < PLANK.count; i++) {
    const middle = POINTS_A_PLANK * (i + 0.5);
    const [before, after] = [-1, 1].map((step) => pointOf(decks[0], middle + step));
    const plank = Object.assign(box('plank', PLANK.size), { material: timbers[(i * i + (i >> 1)) % 3] });
    plank.rotationQuaternion = Quaternion.RotationAxis(
      Vector3.Forward(),
      Math.atan2(after[1] - before[1], after[0] - before[0]),
    );
    const collider = add(
      plank,
      BOX,
      [(before[0] + after[0]) / 2, (before[1] + after[1]) / 2, 0],
      PLANK.mass,
      BRIDGE.mask,
    );
    for (const deck of decks) deck.pin([middle - 1, middle + 1], collider);
  }

  const woods = ['#e8b872', TEAL, CORAL].map((color) => paint(scene, color, crate));
  const addCrate = (side: number, [x, y, z]: Triple, turn: number, wood: number): void => {
    const mesh = Object.assign(box('crate', [side, side, side]), { material: woods[wood] });
    mesh.rotationQuaternion = Quaternion.RotationAxis(Vector3.Up(), turn);
    add(mesh, BOX, [x, y + side / 2, z], CRATE_DENSITY * side ** 3);
  };
  addCrate(0.55, [-4.3, height, 0.85], 0.1, 0);
  addCrate(0.55, [-3.65, height, 0.9], -0.15, 1);
  addCrate(0.5, [-4, height + 0.55, 0.87], 0.35, 0);
  addCrate(0.45, [-4.3, height, -0.85], 0.5, 2);
  addCrate(0.42, [1.55, height - 0.12, 0.1], 0.2, 0);
  addCrate(0.55, [-2.9, 0, -1.9], 0.6, 0);
  const [x, , z] = crane.hook;
  addCrate(0.4, [x - 0.21, 0.04, z], 0, 1);
  addCrate(0.4, [x + 0.21, 0.04, z], 0.05, 2);
  addCrate(0.34, [x, 0.45, z], 0.5, 0);

  const ball = CreateSphere('ball', { diameter: 2 * BALL.radius, segments: 24 }, scene);
  ball.material = paint(scene, '#c05ab8', wedges);
  ball.rotationQuaternion = Quaternion.RotationAxis(Vector3.Right(), 1.2);
  add(ball, SPHERE, [-3.1, height + BALL.radius, 0], BALL.mass);
  ball.physicsBody!.setLinearVelocity(new Vector3(1.1, 0, 0));
  ball.physicsBody!.setAngularDamping(0.8);

  const hook = CreateSphere('hook', { diameter: 2 * HOOK.radius, segments: 12 }, scene);
  hook.material = materialCache.get({ color: IRON, glossy: true });
  const collider = add(hook, SPHERE, along(crane.hook, [0, -HOOK.radius, 0]), HOOK.mass);
  hook.physicsBody!.setAngularDamping(3);
  tie(stage, crane.rope, collider, crane.hook);
  for (const sling of slings) tie(stage, sling, collider, pointOf(sling, 0));
}

export async function addRigidBodies(sceneView: SceneView, rigging: Rigging): Promise<void> {
  const loaded = await (havok ??= HavokPhysics({ locateFile: () => wasmUrl }));
  if (!sceneView.closed) addBodies(sceneView, new HavokPlugin(true, loaded), rigging);
}
