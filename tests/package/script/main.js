import { watchFlag } from './flag.js';

const { BABYLON, Billow, document } = globalThis;
const scene = new BABYLON.Scene(new BABYLON.Engine(document.querySelector('canvas')));
new BABYLON.FreeCamera('camera', new BABYLON.Vector3(0, 0, -4), scene);
const sun = new BABYLON.DirectionalLight('sun', new BABYLON.Vector3(0, -0.3, 1), scene);
const flag = BABYLON.MeshBuilder.CreateGround('flag', { width: 1.5, height: 1, subdivisions: 16 }, scene);
flag.rotation.x = -Math.PI / 2;
flag.material = Billow.createMaterial(scene, { kind: 'diffuse', color: '#ff0000' });
Billow.createShadows(sun, { mapSize: 256 }).addShadowCaster(flag);

const billow = Billow.enableBillow(scene);
billow.addCloth(flag, { fabric: Billow.fabrics.silk, pins: (p) => p.x < -0.74 });
billow.makeDraggable(flag);
billow.simulation.addWind({ velocity: [4, 0, 0] });

globalThis.play = async () => {
  await scene.whenReadyAsync();
  scene.getEngine().getDeltaTime = () => 1000 / 30;
  return watchFlag(
    () => scene.render(),
    () => Billow.enableBillow({}),
    Billow.BillowError,
  );
};
