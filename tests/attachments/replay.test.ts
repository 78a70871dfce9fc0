/** Random pauses, moves and teleports of joined things. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../robustness/calls.js';
import { checkFinite, observe } from '../support/observe.js';
import { steps } from '../support/sheets.js';
import { chain, tie, yaw } from './chain.js';

type Chain = ReturnType<typeof chain>;

const CALLS: Record<string, (things: Chain, n: number) => unknown> = {
  fade: ({ simulation }, n) => simulation.bodies[n % 2].set({ blend: (n >> 1) % 2 }),
  disable: ({ simulation }, n) => simulation.bodies[n % 2].set({ enabled: (n >> 1) % 2 === 1 }),
  teleport: ({ simulation }, n) => simulation.bodies[n % 2].teleport([n, 2, 0], yaw(n)),
  jump: ({ anchor }, n) => anchor.teleport([n, 0, 0], yaw(n)),
  move: ({ anchor }, n) => anchor.moveTo([anchor.position.x + 0.05, 0, 0], yaw(n)),
  steer: ({ lantern }, n) => lantern.moveTo([lantern.position.x, 1.5, n / 100]),
  weigh: ({ simulation }, n) =>
    simulation.colliders[n % 2].set(n < 4 ? { mass: n >> 1 } : { gravityScale: (n >> 1) % 2 }),
  tie: ({ simulation, anchor, lantern }) => tie(simulation, anchor, lantern, lantern.position),
  untie: ({ simulation }, n) => simulation.attachments[n % 3]?.remove(),
  reset: ({ banner }) => banner.reset(),
  settle: ({ simulation }) => simulation.settle({ seconds: 0.05 }),
  hitch: ({ simulation }) => simulation.advance(0.3),
  step: ({ simulation }, n) => steps(simulation, 1 + (n % 2)),
};

test('a chain gives the same bits if it is rebuilt from a snapshot after every call', () => {
  const name = fc.constantFrom(...Object.keys(CALLS), 'fade', 'disable', 'step', 'step');
  const property = fc.property(
    fc.constantFrom('the world', 'an anchor', 'a skin', 'attachments'),
    fc.constantFrom('pins', 'attachments'),
    fc.array(fc.tuple(name, fc.nat(7)), { minLength: 12, maxLength: 16 }),
    (holder, hem, calls) => {
      const [plain, rebuilt] = [false, true].map((rebuilds) => {
        const things = chain(holder as any, hem as any);
        const { simulation } = things;
        for (const [call, n] of calls) {
          CALLS[call](things, n);
          if (!rebuilds) continue;
          const bytes = simulation.snapshot();
          for (const handle of [...simulation.bodies, ...simulation.colliders]) handle.remove();
          simulation.restore(bytes);
        }
        steps(simulation, 2);
        checkFinite(simulation);
        const seen = observe(simulation);
        simulation.dispose();
        return seen;
      });
      expect(rebuilt).toEqual(plain);
    },
  );
  fc.assert(property, runs(15));
});
