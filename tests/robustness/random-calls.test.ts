/** Whatever a game calls, in whatever order, the simulation stays finite and consistent. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inside } from '../../src/handles/handle.js';
import { lengthToCome } from '../../systems/solve/winch/rope.js';
import { checkFinite, digest } from '../support/observe.js';
import { checkTopology } from '../support/topology.js';
import { calls, Game, runs } from './calls.js';

/** The calls that are meant to change a body's mass. */
const WEIGHING = ['setBody', 'setLength', 'reset', 'removePiece', 'removeElement', 'load'];

/** A rope's mass counts what its winch has yet to wind, and a winch stops short at a pin or a cut. */
const isWinding = (body): boolean => lengthToCome(body[inside]('winding')[1]) !== 0;

function playChecked(game: Game, list) {
  const { simulation } = game;
  for (const call of list) {
    const masses = new Map(
      simulation.bodies.filter((body) => !isWinding(body)).map((body) => [body, body.mass]),
    );
    const before = simulation.snapshot();
    if (!game.play(call))
      expect(digest(simulation.snapshot()), 'a refusal changes nothing').toBe(digest(before));
    checkFinite(simulation);
    expect(simulation[inside]('heap').heap.u8.subarray(0, 64), 'a write to a null list').toEqual(
      new Uint8Array(64),
    );
    for (const { position, drawnRotation } of game.markers.filter(({ alive }) => alive))
      expect([position, drawnRotation].flatMap(Object.values).every(Number.isFinite)).toBe(true);
    for (const [body, mass] of WEIGHING.includes(call[0]) ? [] : masses)
      if (body.alive) expect(Math.abs(body.mass - mass)).toBeLessThanOrEqual(1e-5 * mass);
  }
  for (const body of simulation.bodies) checkTopology(body);
}

test('a body that is pinned to a light ball, with inertia below 1, does not drive it away', () => {
  const game = new Game({ tickRate: 30 });
  playChecked(game, [
    ['addCollider', { shape: 'sphere', radius: 0.05, mass: 0.05 }],
    ['addSoftBody', { mesh: { kind: 'box', size: 0.3, points: [2, 2, 2] }, inertia: 0 }],
    ['pin', 0, [0], 0],
    ['doze'],
  ]);
  expect(game.events).toEqual([]);
});

test('a body with no drag, which has no lists for the air, may have inertia below 1', () => {
  const fabric = { drag: 0, skinDrag: 0 };
  playChecked(new Game({}), [
    ['addAnchor', {}],
    ['addCloth', { mesh: { kind: 'grid', size: 0.3, points: [2, 2, 2] }, fabric, inertia: 0.5 }],
    ['pin', 0, [0], 0],
    ['moveTo', 0, [0.1, 0, 0]],
    ['step', 2],
  ]);
});

test('an impact too hard for floats leaves the impulses finite, and the snapshot readable', () => {
  const game = new Game({ tickRate: 1 });
  playChecked(game, [
    ['addWind', { velocity: { velocity: [0, -3, 0], period: 0.1 } }],
    [
      'addCollider',
      { shape: 'cylinder', radius: 0.05, height: 1e6, mass: 0.05, angularVelocity: [-1e4, 0, -1e-9] },
    ],
    ['addCloth', { mesh: { kind: 'grid', size: 0.001, points: [2, 2, 2] }, pins: [0] }],
    ['step', 1],
  ]);
  expect(() => game.simulation.restore(game.simulation.snapshot())).not.toThrow();
});

describe.each([
  ['the sizes that games use', false],
  ['the whole range of every parameter', true],
])('random calls over %s', (_, wild) => {
  test(`keep the state finite, the mass whole and the topology valid${wild ? '' : ', with no fault'}`, () => {
    const { settings, setUp, play } = calls(wild);
    fc.assert(
      fc.property(settings, setUp, play, (def, first, rest) => {
        const game = new Game(def);
        playChecked(game, [...first, ...rest]);
        if (!wild) expect(game.events.filter((event) => event.startsWith('fault'))).toEqual([]);
        game.simulation.dispose();
      }),
      runs(60),
    );
  });
});
