/** React Three Fiber's own reconciler under StrictMode, with no GPU. */
import { advance, createRoot, extend, type RootState } from '@react-three/fiber';
import { act, StrictMode, type ReactNode } from 'react';
import * as THREE from 'three';
import { onTestFinished } from 'vitest';

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
extend(THREE as any);

export async function canvas() {
  const root = createRoot({} as HTMLCanvasElement);
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({
    gl: gl as any,
    frameloop: 'never',
    dpr: 1,
    size: { width: 9, height: 9, top: 0, left: 0 },
  });
  let state: RootState;
  let time = 0;
  const render = (tree: ReactNode) =>
    act(async () => void (state = root.render(<StrictMode>{tree}</StrictMode>).getState()));
  const frames = (count = 1) =>
    act(async () => {
      for (let i = 0; i < count; i++) advance((time += 1 / 60), false, state);
    });
  onTestFinished(() => render(null));
  return { render, frames, scene: () => state.scene };
}

export const Sheet = ({ cells = 4, ...props }: any) => (
  <mesh {...props}>
    <planeGeometry args={[1, 1, cells, cells]} />
    <meshStandardMaterial />
  </mesh>
);
