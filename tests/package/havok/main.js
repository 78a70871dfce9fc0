/** A sheet falls on the floor that Babylon's own Havok examples use. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import '@babylonjs/core/Physics/joinedPhysicsEngineComponent.js';
import { HavokPlugin, PhysicsAggregate, PhysicsShapeType } from '@babylonjs/core/Physics/v2/index.js';
import { Scene } from '@babylonjs/core/scene.js';
import HavokPhysics from '@babylonjs/havok';
import { enableBillow } from 'billow-physics/babylon';

globalThis.play = async () => {
  const scene = new Scene(new Engine(globalThis.document.querySelector('canvas')));
  new FreeCamera('camera', new Vector3(0, 1, -4), scene);
  scene.enablePhysics(new Vector3(0, -9.81, 0), new HavokPlugin(true, await HavokPhysics()));
  const floor = CreateGround('floor', { width: 6, height: 6 }, scene);
  const sheet = CreateGround('sheet', { width: 1, height: 1, subdivisions: 12 }, scene);
  sheet.position.y = 0.5;

  const billow = enableBillow(scene);
  billow.addPhysicsBody(new PhysicsAggregate(floor, PhysicsShapeType.BOX, { mass: 0 }, scene).body);
  billow.addCloth(sheet);
  scene.getEngine().getDeltaTime = () => 1000 / 30;
  for (let frame = 0; frame < 60; frame++) scene.render();
  const { minimumWorld, maximumWorld } = sheet.getBoundingInfo().boundingBox;
  return { lowest: minimumWorld.y, highest: maximumWorld.y };
};
