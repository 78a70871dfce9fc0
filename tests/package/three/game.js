/** The scene that the manual's three.js example is dropped into. The test runs its animation loop by hand. */
import { HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';

const renderer = new WebGLRenderer({ canvas: globalThis.document.querySelector('canvas') });
renderer.setAnimationLoop = (loop) => (globalThis.loop = loop);
const scene = new Scene().add(new HemisphereLight('white', 'white', 2));
Object.assign(globalThis, { renderer, scene, camera: new PerspectiveCamera(50, 1.6).translateZ(4) });
