/** The manual's React examples. The test runs their frames by hand. */
import { _roots, advance, Canvas } from '@react-three/fiber';
import { BillowError } from 'billow-physics';
import { enableBillow } from 'billow-physics/three';
import { createElement, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { CrateInNet } from './crate.tsx';
import { watchFlag } from './flag.js';
import { App } from './flying.tsx';

const { document } = globalThis;
const frame = Object.assign(document.createElement('div'), { style: 'width: 320px; height: 200px' });
document.querySelector('canvas').replaceWith(frame);
const root = createRoot(frame);

/** Waits for a mesh that passes the test. Returns it, and what draws a frame of 1/30 s. */
async function show(element, isWanted) {
  root.render(createElement(StrictMode, null, element));
  for (let mesh, time = 0; ; await new Promise(globalThis.requestAnimationFrame)) {
    const state = _roots.get(document.querySelector('canvas'))?.store.getState();
    state?.scene?.traverse((node) => (mesh = isWanted(node) ? node : mesh));
    if (!mesh) continue;
    state.setFrameloop('never');
    return [mesh, () => advance((time += 1 / 30))];
  }
}

globalThis.play = async () => {
  const isCloth = ({ geometry }) => geometry?.type === 'BufferGeometry';
  const [, draw] = await show(createElement(App), isCloth);
  const flag = watchFlag(draw, () => enableBillow({}), BillowError);

  const isCrate = ({ geometry }) => geometry?.type === 'BoxGeometry';
  const [crate, step] = await show(createElement(Canvas, null, createElement(CrateInNet)), isCrate);
  // Its effects run after it is in the scene.
  await new Promise((resolve) => globalThis.setTimeout(resolve, 500));
  for (let i = 0; i < 90; i++) step();
  return { ...flag, crateHeight: crate.getWorldPosition(crate.position.clone()).y };
};
