import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { act, createRef, Suspense, use } from 'react';
import { expect, it, vi } from 'vitest';
import { Billow, Cloth, useBillow } from '../../src/react/index.js';
import type { BillowScene } from '../../src/three/index.js';
import { canvas, Sheet } from './canvas.js';

it('a render does not undo what the game has set through the binding', async () => {
  const { render, frames, scene } = await canvas();
  const ref = createRef<BillowScene>();
  await render(<Billow ref={ref} />);
  ref.current!.paused = true;
  ref.current!.debug();
  await render(<Billow ref={ref} substeps={5} />);
  await frames(3);
  expect([ref.current!.simulation.time, scene().children.length]).toEqual([0, 1]);
  for (const on of [true, false]) await render(<Billow ref={ref} paused={on} debug={on} />);
  await frames(3);
  expect([ref.current!.simulation.time > 0, scene().children.length]).toEqual([true, 0]);
});

it('the bindings of first renders that were suspended are disposed', async () => {
  const { render, frames } = await canvas();
  const made = new Set<BillowScene>();
  const arrivals: ((value?: unknown) => void)[] = [];
  const files = [0, 1, 2].map(() => new Promise((resolve) => arrivals.push(resolve)));
  function Model() {
    made.add(useBillow());
    files.forEach((file) => use(file));
    return <Sheet />;
  }
  await render(
    <Suspense>
      <Billow>
        <Cloth>
          <Model />
        </Cloth>
      </Billow>
    </Suspense>,
  );
  for (const arrive of arrivals) await act(async () => arrive());
  await frames(2);
  expect(made.size).toBeGreaterThan(3);
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  await vi.waitFor(
    () => {
      collect();
      const alive = [...made].filter(({ simulation }) => simulation.alive);
      expect(alive.filter(({ simulation }) => simulation.bodies.length)).toHaveLength(1);
      // React itself keeps one of the renders that it dropped.
      expect(alive.length).toBeLessThanOrEqual(2);
    },
    { timeout: 20_000 },
  );
});
