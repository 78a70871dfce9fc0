/** Draws what the simulation sees, as lines over the scene. */
import { rotated } from '../../../components/math/quaternion.js';
import { plus, times, tripleAt, unit, type Triple } from '../../../components/math/vector.js';
import { LARGEST } from '../../../components/schema.js';
import { SKIN_FLOATS, SkinField } from '../../../kernels/skin-layout.js';
import { skinAnchorOf, skinRowsOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { Anchor } from '../../types/collider.js';
import type { Simulation } from '../../types/simulation.js';
import { fields, flag, optionals, parse } from '../../validate.js';
import type { Context } from '../context.js';
import { quadrupleOf, tripleOf } from '../pose.js';
import type { Lines } from '../renderer.js';
import type { DebugDef } from '../types.js';
import { boxOutline, outlineOf, star, type Segments } from './lines.js';

const COLORS = {
  collider: [0.1, 0.9, 0.3],
  pin: [1, 0.85, 0],
  maxDistance: [0, 0.8, 1],
  backstop: [1, 0.15, 0.15],
  contact: [1, 0.2, 1],
  wind: [1, 1, 1],
  awake: [1, 0.55, 0],
  asleep: [0.35, 0.45, 1],
} satisfies Record<string, Triple>;

type Add = (color: keyof typeof COLORS, segments: Segments) => void;

/** The size of a marker in m, the time whose travel a wind line shows in s, and the most skin points drawn a body. */
const [MARKER, WIND_TIME, SKIN_POINTS] = [0.012, 0.05, 120];

function inWorld(anchor: Anchor, segments: Segments): Segments {
  const [position, rotation] = [tripleOf(anchor.drawnPosition), quadrupleOf(anchor.drawnRotation)];
  return segments.map((point) => plus(position, rotated(point, rotation)));
}

function boxOf(body: Body): [Triple, Triple] {
  const { min, max } = body.drawnBounds();
  return [tripleOf(min), tripleOf(max)];
}

/** From each skin point, a line outwards as long as its `maxDistance`, and one inwards to its backstop. */
function drawSkin(body: Body, add: Add): void {
  const anchor = skinAnchorOf(body);
  if (!anchor) return;
  const rows = skinRowsOf(body);
  const stride = SKIN_FLOATS * Math.ceil(rows.length / SKIN_FLOATS / SKIN_POINTS);
  for (let row = 0; row < rows.length; row += stride) {
    const point = tripleAt(rows, row + SkinField.point);
    const given = tripleAt(rows, row + SkinField.targetNormal);
    const normal = unit(given.some(Boolean) ? given : [0, 1, 0]);
    add('maxDistance', inWorld(anchor, star(point, MARKER / 3)));
    for (const name of ['maxDistance', 'backstop'] as const) {
      const limit = rows[row + SkinField[name]];
      const end = plus(point, times(normal, name === 'backstop' ? -limit : limit));
      if (limit < LARGEST) add(name, inWorld(anchor, [point, end]));
    }
  }
}

/** At 27 points in and round a body. */
function drawWind(body: Body, add: Add, { winds }: Simulation): void {
  const [least, greatest] = boxOf(body);
  for (let i = 0; i < 27 && winds.length > 0; i++) {
    const point = least.map(
      (low, k) => low - 0.1 + ((greatest[k] - low + 0.2) * (Math.floor(i / 3 ** k) % 3)) / 2,
    ) as Triple;
    if (!point.every((part) => Math.abs(part) < LARGEST)) continue;
    const velocity = winds.map((wind) => tripleOf(wind.velocityAt(point))).reduce(plus);
    add('wind', [point, plus(point, times(velocity, WIND_TIME)), ...star(point, MARKER / 3)]);
  }
}

const eachBody =
  (draw: (body: Body, add: Add, simulation: Simulation) => void) =>
  (simulation: Simulation, add: Add): void =>
    simulation.bodies.forEach((body) => body.settings.enabled && draw(body, add, simulation));

const LAYERS: Record<keyof DebugDef, (simulation: Simulation, add: Add) => void> = {
  colliders: ({ colliders }, add) =>
    colliders.forEach((collider) => add('collider', inWorld(collider, outlineOf(collider.settings)))),
  pins: eachBody((body, add) => {
    const positions = body.drawnPositions();
    for (const particle of body.pinned()) add('pin', star(tripleAt(positions, 3 * particle), MARKER));
  }),
  skin: eachBody(drawSkin),
  contacts: eachBody((body, add) => {
    for (const { point, normal } of body.contacts()) {
      const from = tripleOf(point);
      add('contact', [...star(from, 2 * MARKER), from, plus(from, times(tripleOf(normal), 10 * MARKER))]);
    }
  }),
  wind: eachBody(drawWind),
  sleep: eachBody((body, add) => add(body.asleep ? 'asleep' : 'awake', boxOutline(...boxOf(body)))),
};

const NAMES = Object.keys(LAYERS) as (keyof DebugDef)[];
const debugDef = fields(
  optionals({ colliders: flag, pins: flag, skin: flag, contacts: flag, wind: flag, sleep: flag }),
);

export class DebugView {
  private readonly context: Context;
  private shown: (keyof DebugDef)[] = [];
  private lines: Lines | undefined;

  constructor(context: Context) {
    this.context = context;
  }

  set(given: DebugDef | false): void {
    const def = given === false ? undefined : parse(debugDef, given, 'debug');
    const others = !NAMES.some((name) => def?.[name]);
    this.shown = NAMES.filter((name) => def && (def[name] ?? others));
    if (this.shown.length > 0) this.lines ??= this.context.renderer.createLines();
    else {
      this.lines?.dispose();
      this.lines = undefined;
    }
  }

  draw(): void {
    if (!this.lines) return;
    const [positions, colors]: number[][] = [[], []];
    const add: Add = (color, segments) => {
      for (const point of segments) {
        positions.push(...point);
        colors.push(...COLORS[color], 1);
      }
    };
    for (const name of this.shown) LAYERS[name](this.context.simulation, add);
    this.lines.draw(Float32Array.from(positions), Float32Array.from(colors));
  }
}
