/** Every demo scene runs with no renderer, and does what its hint says. */
import { expect, test } from 'vitest';
import { extraCloths } from '../../playground/extra-cloths.js';
import { audio } from '../../scenes/audio.js';
import { openScene, scenes } from '../../scenes/index.js';
import { squish } from '../../scenes/squish.js';
import { along, fastest, largestGap, lowest, mean } from '../support/sheets.js';

const open = (name) => openScene(scenes[name]).stage;
const centre = (body, axis) => mean(along(body.positions(), axis));

function count(stage, event) {
  const seen: unknown[] = [];
  stage.simulation.on(event, (happened) => seen.push(happened));
  return seen;
}

test.each(Object.keys(scenes))('%s starts moving at once, and gives the same bits twice', (name) => {
  const [first, second] = [0, 1].map(() => {
    const stage = open(name);
    stage.run(0.1);
    expect(Math.max(...stage.simulation.bodies.map(fastest))).toBeGreaterThan(0.005);
    return stage.simulation.bodies.map((body) => body.positions());
  });
  expect(Math.max(...first.map((positions, i) => largestGap(positions, second[i])))).toBe(0);
});

test('the showcase’s flag flies out', () => {
  const stage = open('showcase');
  const hoist = Math.min(...along(stage.body('flag').positions(), 0));
  stage.run(4);
  expect(centre(stage.body('flag'), 0) - hoist).toBeGreaterThan(0.45);
});

test.each([
  ['sphere', 0],
  ['tetrahedron', 0],
  ['tetrahedron', 0.2],
  ['tetrahedron', -0.3],
])(
  'a %s without a mass that rises by %f m pushes through the sheet in 0.7 s, and tears nothing',
  (shape, lift) => {
    const stage = open('showcase');
    for (const body of stage.simulation.bodies) body.set({ enabled: body === stage.body('sheet') });
    const tears = count(stage, 'tear');
    const held = stage.hold(shape as never);
    held.set({ mass: 0 });
    const { x, y, z } = held.position;
    stage.run(1);
    let touching = 0;
    for (let tick = 1; tick <= 42; tick++) {
      held.moveTo([x + (2.3 * tick) / 42, y + (lift * tick) / 42, z]);
      stage.run(1 / 60);
      if (held.impulse.x < 0) touching++;
    }
    expect(touching).toBeGreaterThan(10);
    expect(tears).toHaveLength(0);
  },
);

test('a yank at 15 m/s rips the sheet before any edge is ten times its length', () => {
  const stage = open('rip');
  const sheet = stage.body('sheet');
  const hand = stage.simulation.addAnchor({ position: [0, 0, 0] });
  sheet.pin(({ x, y }) => Math.hypot(x - 0.4, y + 0.7) < 0.09, hand);
  for (let tick = 1; tick <= 12; tick++) {
    hand.moveTo([0.2 * Math.min(tick, 6), 0, -0.15 * Math.min(tick, 6)]);
    stage.run(1 / 60);
    const [positions, corners] = [sheet.positions(), sheet.triangles()];
    const lengths = corners.map((a, i) => {
      const b = corners[i % 3 === 2 ? i - 2 : i + 1];
      return 1000 * Math.hypot(...[0, 1, 2].map((k) => positions[3 * a + k] - positions[3 * b + k]));
    });
    expect(lengths.reduce((most, length) => Math.max(most, length))).toBeLessThan(10 * 33);
  }
  expect(sheet.particleCount).toBeGreaterThan(56 * 42);
});

test('a cloth that is added to the flag’s gale stays in view', () => {
  const stage = open('flag');
  extraCloths(stage).set(1 as never);
  stage.run(3);
  expect(Math.abs(centre(stage.body('extra1'), 0))).toBeLessThan(1.6);
});

test('with no wind the flag comes to hang, and with no drag either it swings on', () => {
  function speedAfter(drag) {
    const stage = open('flag');
    stage.weather.set({ on: false });
    stage.controls.find(({ key }) => key === 'drag')!.set(drag as never);
    stage.run(4);
    return mean(Array.from(stage.body('flag').velocities(), Math.abs));
  }
  expect(speedAfter(false)).toBeGreaterThan(2 * speedAfter(true));
});

test('the camp’s ropes hold its tent and sail up, and the sail falls when its lifts go', () => {
  const stage = open('camp');
  stage.run(0.5);
  expect(centre(stage.body('tent'), 1)).toBeGreaterThan(1.2);
  const height = centre(stage.body('sail'), 1);
  for (const lift of ['rope10', 'rope12']) stage.body(lift).remove();
  stage.run(0.7);
  expect(height - centre(stage.body('sail'), 1)).toBeGreaterThan(0.8);
});

test('the first gust lifts the banners on the left and not those on the right', () => {
  const stage = open('gusts');
  stage.run(1.9);
  expect(centre(stage.body('banner1'), 2)).toBeLessThan(-0.4);
  expect(centre(stage.body('banner7'), 2)).toBeGreaterThan(-0.15);
});

test('a loud band lifts its own sheet alone', () => {
  const { stage, own: input } = openScene(audio);
  input.levels = () => [0, 0, 1];
  stage.run(1);
  expect(centre(stage.body('treble'), 1) - centre(stage.body('bass'), 1)).toBeGreaterThan(0.3);
});

test('the ball opens a hole in the sheet, which stays in its frame', () => {
  const stage = open('rip');
  const tears = count(stage, 'tear');
  const sheet = stage.body('sheet');
  stage.run(4.5);
  expect(tears.length).toBeGreaterThan(0);
  expect(sheet.pieces()[0].length).toBeGreaterThan(0.9 * sheet.particleCount);
});

test('the grips pull the bar into two', () => {
  const stage = open('pull');
  const bar = stage.body('bar');
  stage.run(5.5);
  expect(bar.pieces()[1]?.length).toBeGreaterThan(0.1 * bar.particleCount);
});

test('the net is pushed back by the ball, and stops it', () => {
  const stage = open('goal');
  const ball = stage.simulation.colliders.find(({ settings }) => settings.mass)!;
  const deepestOfNet = () => Math.max(...along(stage.body('net').positions(), 2));
  const atRest = deepestOfNet();
  const track = Array.from({ length: 90 }, () => (stage.run(1 / 60), [ball.position.z, deepestOfNet()]));
  expect(Math.max(...track.map(([, net]) => net))).toBeGreaterThan(atRest + 0.1);
  expect(track.every(([z, net]) => z < net)).toBe(true);
  expect(ball.velocity.z).toBeLessThan(0.1);
  // It comes back with at most a tenth of its 13.6 m/s.
  expect(ball.velocity.z).toBeGreaterThan(-1.36);
});

test('the ball stays in the goal, kick after kick', () => {
  const stage = open('goal');
  const ball = stage.simulation.colliders.find(({ settings }) => settings.mass)!;
  stage.run(0.5);
  for (let kick = 0; kick < 4; kick++) {
    stage.run(3.5);
    expect(ball.position.z).toBeGreaterThan(0.12);
  }
});

test('the six fabrics differ in how they drape, or in how they stretch', () => {
  const stage = open('fabrics');
  stage.run(3);
  /** How far the napkin stands out from its stand on average, and how far the weight has stretched the strip, in m. */
  function measure(name) {
    const body = stage.body(name);
    const [xs, zs, x] = [along(body.positions(), 0), along(body.positions(), 2), centre(body, 0)];
    const strip = stage.body(`${name}Strip`);
    return [
      mean(xs.map((each, i) => Math.hypot(each - x, zs[i]))),
      strip.drawnBounds().max.y - lowest(strip) - 0.3,
    ];
  }
  // The napkins still swing, by more than they differ.
  const names = ['silk', 'knit', 'rubber', 'cotton', 'denim', 'leather'];
  const samples = Array.from({ length: 12 }, () => (stage.run(0.1), names.map(measure)));
  const [silk, knit, rubber, cotton, denim, leather] = names.map((_, i) =>
    [0, 1].map((k) => mean(samples.map((sample) => sample[i][k]))),
  );
  for (const [limper, stiffer] of [
    [silk, knit],
    [silk, cotton],
    [cotton, denim],
    [denim, leather],
    [cotton, rubber],
    [knit, rubber],
    [rubber, leather],
  ])
    expect(stiffer[0]).toBeGreaterThan(1.03 * limper[0]);
  for (const [, stretch] of [silk, cotton, denim, leather]) expect(stretch).toBeLessThan(0.015);
  expect(rubber[1]).toBeGreaterThan(0.05);
  expect(knit[1]).toBeGreaterThan(2 * rubber[1]);
});

test('the player’s jelly runs upright, cannot jump in the air, and jumps onto the first step', () => {
  const { stage, own: player } = openScene(squish);
  stage.run(0.5);
  player.direction = [0, 1];
  stage.run(0.35);
  player.direction = [1, 0];
  stage.run(0.2);
  player.jump();
  stage.run(0.3);
  const rising = player.body.motion().velocity.y;
  player.jump();
  expect(player.body.motion().velocity.y).toBe(rising);
  stage.run(0.25);
  player.direction = [0, 0];
  stage.run(1.5);
  expect(player.body.contacts().map(({ other }) => other)).toEqual([stage.simulation.colliders[1]]);
  expect(Math.abs(player.body.motion().rotation.w)).toBeGreaterThan(0.99);
});
