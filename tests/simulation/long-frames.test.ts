import { expect, test } from 'vitest';
import { createSimulation, line } from '../../src/index.js';
import { grab } from '../../src/render/grab.js';
import { along, largestGap, level, lowest, mean, steps, topEdge, upright } from '../support/sheets.js';

/** Each adds a body, and returns it with the function that puts its carrier so far along z. */
const SCENES = {
  'a cape on an anchor, with a trunk'(simulation) {
    const body = simulation.addCloth({ mesh: upright(8) });
    const anchor = simulation.addAnchor();
    const trunk = simulation.addCollider({ shape: 'sphere', radius: 0.2, position: [0.5, -0.3, 0.22] });
    body.pin(topEdge, anchor);
    return { body, move: (z) => (anchor.track([0, 0, z]), trunk.track([0.5, -0.3, z + 0.22])) };
  },
  'a flag on a collider'(simulation) {
    const body = simulation.addCloth({ mesh: upright(8) });
    const pole = simulation.addCollider({ shape: 'sphere', radius: 0.05, position: [0, 0.1, 0] });
    body.pin(topEdge, pole);
    return { body, move: (z) => pole.moveTo([0, 0.1, z]) };
  },
  'a rope that is attached to an anchor, with a weight'(simulation) {
    const body = simulation.addRope({ mesh: line({ from: [0, 0, 0], to: [0, -1, 0], points: 8 }) });
    const hand = simulation.addAnchor();
    const weight = simulation.addCollider({ shape: 'sphere', radius: 0.1, mass: 1, position: [0, -1.1, 0] });
    simulation.attach({ a: { to: hand, point: [0, 0, 0] }, b: { to: body, point: [0, 0, 0] } });
    simulation.attach({ a: { to: body, point: [0, -1, 0] }, b: { to: weight, point: [0, -1, 0] } });
    return { body, move: (z) => hand.track([0, 0, z]) };
  },
  'a skin that its anchor moves'(simulation) {
    const body = simulation.addCloth({ mesh: upright(8) });
    const anchor = simulation.addAnchor();
    body.setSkin({ anchor, maxDistance: (p) => -p.y });
    return { body, move: (z) => anchor.track([0, 0, z]) };
  },
  'a skin that its animation moves'(simulation) {
    const body = simulation.addCloth({ mesh: upright(8) });
    const rest = body.positions();
    body.setSkin({ anchor: simulation.addAnchor(), maxDistance: (p) => -p.y });
    return { body, move: (z) => body.moveSkinTo(rest.map((part, i) => part + (i % 3 === 2 ? z : 0))) };
  },
  'a sheet that lies on a cart'(simulation) {
    const body = simulation.addCloth({ mesh: level(5, [-0.5, 0.105, -0.5]) });
    const cart = simulation.addCollider({ shape: 'box', size: [3, 0.2, 3], friction: 2 });
    return { body, move: (z) => cart.moveTo([0, 0, z]) };
  },
};

test.each(Object.keys(SCENES))('a long frame leaves %s as six short ones do, only farther on', (name) => {
  const [steady, hitched] = [Array(6).fill(1 / 60), [1]].map((frames) => {
    const simulation = createSimulation();
    const { body, move } = SCENES[name](simulation);
    let z = 0;
    for (const seconds of [...Array(90).fill(1 / 60), ...frames]) {
      move((z += Math.min(3, 3 * simulation.time) * seconds));
      simulation.advance(seconds);
    }
    return {
      places: body.positions().map((part, i) => part - (i % 3 === 2 ? z : 0)),
      speeds: body.velocities(),
    };
  });
  expect(largestGap(hitched.places, steady.places)).toBeLessThan(0.005);
  expect(largestGap(hitched.speeds, steady.speeds)).toBeLessThan(0.2);
});

test('a flag that is turned during a long frame is turned at the true rate', () => {
  const simulation = createSimulation();
  const [body, anchor] = [simulation.addCloth({ mesh: upright(8) }), simulation.addAnchor()];
  body.pin(topEdge, anchor);
  anchor.moveTo([0, 0, 0], [0, Math.SQRT1_2, 0, Math.SQRT1_2]);
  simulation.advance(1);
  // The far pin is 1 m from the axis, and has had a quarter turn in a second.
  expect(body.positions()[3 * 7 + 2]).toBeCloseTo(-1, 5);
  expect(Math.hypot(...body.velocities().slice(21, 24)) / (Math.PI / 2)).toBeCloseTo(1, 0);
});

test('a collider that carries nothing is swept all the way, and passes through no curtain', () => {
  const simulation = createSimulation();
  simulation.addCloth({ mesh: upright(8), pins: topEdge });
  const ball = simulation.addCollider({ shape: 'sphere', radius: 0.1, position: [0.5, -0.6, -0.3] });
  ball.moveTo([0.5, -0.6, 0.3]);
  simulation.advance(1);
  expect(ball.impulse.z).toBeLessThan(0);
  expect(Math.max(...along(simulation.bodies[0].positions(), 2))).toBeGreaterThan(0.3);
});

test('a curtain that is also pinned to the world stays where it is pinned', () => {
  const simulation = createSimulation();
  const [body, hand] = [simulation.addCloth({ mesh: upright(8), pins: [0] }), simulation.addAnchor()];
  body.pin([7], hand);
  hand.moveTo([-0.5, 0, 0]);
  simulation.advance(1);
  expect([0, 21].map((at) => body.positions()[at])).toEqual([expect.closeTo(0, 5), expect.closeTo(0.5, 5)]);
});

test('a curtain that is also attached to an anchor at rest stays with that one', () => {
  const simulation = createSimulation();
  const [body, hand] = [simulation.addCloth({ mesh: upright(8) }), simulation.addAnchor()];
  const point = [...body.positions().slice(0, 3)];
  simulation.attach({ a: { to: body, point }, b: { to: simulation.addAnchor(), point } });
  body.pin([7], hand);
  hand.moveTo([-0.5, 0, 0]);
  simulation.advance(1);
  expect([0, 21].map((at) => body.positions()[at])).toEqual([expect.closeTo(0, 2), expect.closeTo(0.5, 5)]);
});

test('a sheet that a pointer drags down in a long frame is still stopped by the floor', () => {
  const simulation = createSimulation();
  simulation.addCollider({ shape: 'box', size: [5, 0.02, 5], position: [0, -1.05, 0] });
  const body = simulation.addCloth({ mesh: upright(8) });
  grab(simulation, body, 0, [0, 0, 0])!.moveTo([0, -0.4, 0.1]);
  simulation.advance(1);
  steps(simulation, 2);
  expect(lowest(body)).toBeGreaterThan(-1.04);
});

test('under lasting overload, a cape moves at its true speed and asks for no more substeps', () => {
  const simulation = createSimulation({ maxTicks: 2 });
  const { body, move } = SCENES['a cape on an anchor, with a trunk'](simulation);
  let substeps = 0;
  simulation.addSystem({ name: 'count', run: () => void substeps++ }, { after: 'forces' });
  for (let frame = 1; frame <= 60; frame++) {
    move(frame / 4);
    simulation.advance(1 / 4);
  }
  expect([simulation.time, substeps]).toEqual([2, 1200]);
  expect(mean(along(body.velocities(), 2))).toBeCloseTo(1, 0);
});

test.each(['is tied straight to an anchor', 'rides on a cart'])(
  'a long frame does not whip a weight that %s',
  (how) => {
    const simulation = createSimulation();
    const weight = simulation.addCollider({
      shape: 'box',
      size: [0.2, 0.2, 0.2],
      mass: 1,
      position: [0, 0.2, 0],
      velocity: [0, 0, 3],
    });
    const carrier =
      how === 'rides on a cart'
        ? simulation.addCollider({ shape: 'box', size: [1, 0.2, 1] })
        : simulation.addAnchor();
    if (how !== 'rides on a cart')
      simulation.attach({ a: { to: carrier, point: [0, 1, 0] }, b: { to: weight, point: [0, 0.3, 0] } });
    let z = 0;
    for (const seconds of [...Array(10).fill(1 / 60), 1]) {
      carrier.moveTo([0, 0, (z += 3 * seconds)]);
      simulation.advance(seconds);
    }
    expect([weight.position.y, weight.position.z, weight.velocity.z]).toEqual(
      [0.2, z, 3].map((x) => expect.closeTo(x, 1)),
    );
  },
);
