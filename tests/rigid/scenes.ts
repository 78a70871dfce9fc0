/** The scenes that the tests of both engines share. */
import { onTestFinished } from 'vitest';
import { createSimulation, grid, line, type Simulation, type SimulationDef } from '../../src/index.js';
import { add, rotate, type Quaternion, type Vector } from '../gauntlet/vectors.js';
import { cuboid, play, type BodyPlan, type World } from './world.js';

export const GRAVITY = 9.81;

export function start<Made extends World>(
  engine: (simulation: Simulation, linked?: boolean) => Made,
  def: SimulationDef = {},
  linked = true,
): Made {
  const world = engine(createSimulation(def), linked);
  onTestFinished(() => {
    world.dispose();
    world.simulation.dispose();
  });
  return world;
}

export const addFloor = (world: World) =>
  world.add({ shapes: cuboid(20, 1, 20), mass: 0, position: [0, -0.5, 0] });

/** A level square of cloth. */
export const sheet = (y: number, side = 1, points = 9) =>
  grid({ origin: [-side / 2, y, -side / 2], u: [side, 0, 0], v: [0, 0, side], points: [points, points] });

/** 2 m square, at y = 2. */
export const addNet = (simulation: Simulation) =>
  simulation.addCloth({ mesh: sheet(2, 2, 11), pins: (p) => Math.max(Math.abs(p.x), Math.abs(p.z)) > 0.99 });

/** A 20 kg crate, by the middle of its top, on a rope of 2 m from an anchor at y = 4. It rests at y = 1.8. */
export function hang(world: World, angle = 0, plan: Partial<BodyPlan> = {}) {
  const { simulation } = world;
  const point: Vector = [2 * Math.sin(angle), 4 - 2 * Math.cos(angle), 0];
  const crate = world.add({
    shapes: cuboid(0.4, 0.4, 0.4),
    mass: 20,
    position: [point[0], point[1] - 0.2, 0],
    ...plan,
  });
  const rope = simulation.addRope({ mesh: line({ from: [0, 4, 0], to: point, points: 9 }) });
  const anchor = simulation.addAnchor({ position: [0, 4, 0] });
  rope.pin([0], anchor);
  const hook = simulation.attach({ a: { to: rope, point }, b: { to: crate.collider, point } });
  return { crate, rope, anchor, hook };
}

/** A seat of 3 kg on four ropes of 2 m, with 80 kg on it. */
export function addSwing(world: World, angle: number) {
  const { simulation } = world;
  const rotation: Quaternion = [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  const at = (...point: Vector) => add([0, 4, 0], rotate(rotation, point));
  const seat = world.add({ shapes: cuboid(0.5, 0.05, 0.6), mass: 3, position: at(0, -2, 0), rotation });
  for (const k of [0, 1, 2, 3]) {
    const point = at(k & 1 ? 0.25 : -0.25, -1.975, k & 2 ? 0.3 : -0.3);
    const rope = simulation.addRope({
      mesh: line({ from: [0, 4, point[2]], to: point, points: 5 }),
      pins: [0],
    });
    simulation.attach({ a: { to: rope, point }, b: { to: seat.collider, point } });
  }
  const load = world.add({
    shapes: cuboid(0.3, 0.2, 0.4),
    mass: 80,
    position: at(0, -1.875, 0),
    rotation,
    friction: 1,
  });
  return { seat, load };
}

/** The period of a quantity that swings about zero, over so many seconds. */
export function periodOf(world: World, seconds: number, read: () => number): number {
  const crossings: number[] = [];
  let last = read();
  play(world, seconds, 60, () => {
    const now = read();
    if (now * last < 0) crossings.push(world.simulation.time - now / (now - last) / 60);
    last = now;
  });
  const periods = (crossings.length - 1) >> 1;
  return (crossings[2 * periods] - crossings[0]) / periods;
}
