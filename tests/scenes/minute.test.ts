/** Every scene of the playground runs for a simulated minute, untouched, with no fault and no speed that it cannot have. */
import { expect, onTestFinished, test } from 'vitest';
import { catalog } from '../../playground/catalog.js';
import { bridgeScene } from '../../playground/extras/bridge/index.js';
import { PIER } from '../../playground/extras/bridge/layout.js';
import type { PlaygroundScene } from '../../playground/scene-view.js';
import { openScene, scenes } from '../../scenes/index.js';
import type { Simulation } from '../../src/index.js';
import { G } from '../support/sheets.js';
import { openInBabylon } from './in-babylon.js';

/** In s. */
const MINUTE = 60;
/** These cost more than all the rest together, so only the soak runs them for the whole minute. In s. */
const SHORTENED: Record<string, number> = process.env.SOAK_SECONDS
  ? {}
  : { parade: 15, crowd: 15, bridge: 20 };
/** By then all that was let go at the start has landed, and all that was to be torn has torn. In s. */
const OPENING = 10;
/** A fold that slumps late falls a hand's width. In m. */
const SLUMP = 0.1;
/** The most speed that is left after a minute in which nothing drives a scene, in m/s. */
const REST_SPEED = 0.1;

const fall = (height: number) => Math.sqrt(2 * G * height);
/** A free edge gathers the motion of the cloth behind it, as a whip's tip does: a flag's reaches about three times the wind. */
const whipped = (speed: number) => 4 * speed;
/** What is struck leaves at up to twice the speed of what strikes it. */
const struck = (speed: number) => 2 * speed;
/** A torn edge recoils at its strain, 1.5, times the speed of sound √(stiffness / density). */
const recoil = (stiffness: number, density: number) => 1.5 * Math.sqrt(stiffness / density);

/**
 * The speed that a scene's wind and scripts can give all minute, and that of what they tear in its opening, in m/s.
 * A wind's peak is its speed times 1, plus 0.5 if it shifts, plus its gusts or else its turbulence.
 */
const DRIVEN: Record<string, { always?: number; tearing?: number }> = {
  showcase: { always: whipped(5.5 * 2.1) },
  // The winch runs at 0.9 m/s, and the boom's tip at 0.8.
  bridge: { always: whipped(0.9) },
  flag: { always: whipped(8 * 1.25) },
  weave: { always: whipped(5 * 1.15) },
  gusts: { always: whipped(0.6 + 6) },
  // A corner closes 0.42 m at 11 a second.
  audio: { always: whipped(0.42 * 11) },
  // They run at 7 and at 3 m/s. A foot, which kicks the cloth, goes twice as fast as its runner.
  cape: { always: whipped(2 * 7 + 1.4 * 1.4) },
  parade: { always: whipped(2 * 3 + 1.4 * 1.4) },
  rip: { always: whipped(2.5 * 1.75), tearing: recoil(2000, 0.2) },
  // The creature's feet go forward at 1.3 m/s, and the slice falls from the loaf.
  clay: { always: struck(1.3), tearing: fall(0.4) },
  pull: { tearing: recoil(6e4, 1000) },
  balloon: { always: whipped(0.7 * 1.75) },
  // The longest kick goes 3.4 m in 0.22 s, and the net has no free edge.
  goal: { always: struck(3.4 / 0.22) },
  camp: { always: whipped(2.2 * 1.25) },
  model: { always: struck(1.5 * 1.75) },
  crowd: { always: whipped(6 * 2.1) },
};

async function open(def: PlaygroundScene) {
  // Three ticks a frame, since posing fifty knights costs as much as their clothes.
  if (!scenes[def.name]) return openInBabylon(def, 20);
  const { simulation } = openScene(scenes[def.name]).stage;
  return { simulation, frame: () => simulation.step() };
}

/** Returns a function that gives the speed of the fastest particle or weight, in m/s, or NaN if any is. */
function speedometer(simulation: Simulation): () => number {
  const weights = simulation.colliders.filter(({ settings }) => settings.mass);
  const { bodies } = simulation;
  let xyz = new Float32Array(0);
  return () => {
    let most = 0;
    for (const body of bodies) {
      if (body.asleep) continue;
      const count = 3 * body.particleCount;
      if (xyz.length < count) xyz = new Float32Array(count);
      const v = body.velocities(xyz);
      for (let i = 0; i < count; i += 3)
        most = Math.max(most, v[i] * v[i] + v[i + 1] * v[i + 1] + v[i + 2] * v[i + 2]);
    }
    return Math.max(Math.sqrt(most), ...weights.map(({ velocity: { x, y, z } }) => Math.hypot(x, y, z)));
  };
}

test.each(catalog.map((def) => [def.name, def] as const))('%s stays calm', async (_, def) => {
  const { simulation, frame } = await open(def);
  onTestFinished(() => simulation.dispose());
  const [faults, tears]: number[][] = [[], []];
  simulation.on('fault', () => faults.push(simulation.time));
  simulation.on('tear', () => tears.push(simulation.time));
  const { always = 0, tearing = 0 } = DRIVEN[def.name] ?? {};
  const top = Math.max(...simulation.bodies.map((body) => body.drawnBounds().max.y));
  const early = Math.max(always, tearing + whipped(fall(top)));
  const late = Math.max(always, fall(SLUMP));
  const topSpeed = speedometer(simulation);
  let fastest = 0;
  while (simulation.time < (SHORTENED[def.name] ?? MINUTE)) {
    frame();
    const [speed, limit] = [topSpeed(), simulation.time < OPENING ? early : late];
    if (!(speed <= limit))
      expect.fail(`${speed} m/s at ${simulation.time} s, where ${limit} m/s is the most`);
    fastest = Math.max(fastest, speed);
  }
  expect(faults, 'the times of faults').toEqual([]);
  if (!tearing) expect(tears, 'the times of tears').toEqual([]);
  expect(fastest).toBeGreaterThan(REST_SPEED);
  if (!always) expect(topSpeed()).toBeLessThan(REST_SPEED);
});

test('the crane lifts its three crates over the handrails, and the planks carry the ball', async () => {
  const { sceneView, simulation, frame } = await openInBabylon(bridgeScene, 30);
  while (simulation.time < 4.5) frame();
  const { meshes } = sceneView.scene;
  const cargo = meshes.filter(({ name }) => name === 'crate').slice(-3);
  for (const { position } of cargo) expect(position.y).toBeGreaterThan(PIER.height + 0.7);
  const ball = meshes.find(({ name }) => name === 'ball')!.position;
  expect(Math.abs(ball.x)).toBeLessThan(PIER.inner - 0.5);
  expect(ball.y).toBeGreaterThan(PIER.height - 0.2);
  sceneView.close();
});
