/** The scene that the README's example is dropped into. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';

const scene = new Scene(new Engine(globalThis.document.querySelector('canvas')));
new FreeCamera('camera', new Vector3(0, 0, -4), scene);
new HemisphericLight('sky', new Vector3(0, 1, -1), scene);

const flagMesh = CreateGround('flag', { width: 1.5, height: 1, subdivisions: 16 }, scene);
flagMesh.rotation.x = -Math.PI / 2;
const duckMesh = CreateSphere('duck', { diameter: 0.4, segments: 8 }, scene);
duckMesh.position.set(-1.5, 1, 0);
const ballMesh = CreateSphere('ball', { diameter: 0.4, segments: 8 }, scene);
ballMesh.position.set(1.8, 0, 0);

Object.assign(globalThis, { scene, flagMesh, duckMesh, ballMesh });
