/** The manual's Rapier example, in the scene of the three.js page. */
import './game.js';
import { watchFlag } from './flag.js';

globalThis.play = async () => {
  await import('./example.ts');
  const crate = globalThis.scene.children.find((child) => child.geometry?.type === 'BoxGeometry');
  const path = [];
  const draw = () => {
    globalThis.loop(((path.length + 1) * 1000) / 30);
    path.push(crate.position.clone());
  };
  const { redPixels, changedPixels } = watchFlag(draw, () => {}, Error);
  while (path.length < 300) draw();
  const heights = path.map(({ y }) => y);
  const left = Math.min(...path.map(({ x }) => x));
  return { left, lowest: Math.min(...heights), highest: Math.max(...heights), redPixels, changedPixels };
};
