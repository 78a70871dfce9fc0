/** What a game does to a thing. To add an event, add an entry to `events`, and count the energy that it puts in. */
import type { BodyOptions } from '../../src/index.js';
import { Deformable, GRAVITY, isEngineBody, Rigid } from './parts.js';
import { CLEARANCE, Violation, type Scene, type Thing } from './scene.js';
import { add, distance, mean, overlap, rotate, union, vectorOf, type Vector } from './vectors.js';

/** How far a part that waits may move, in m: by rounding, and no more. */
const WAITING_RANGE = 0.005;
/** How far a part may be from where a teleport should have put it, besides its own motion in that tick, in m. */
const TELEPORT_RANGE = 0.05;

const centres = ({ parts }: Thing): Vector[] => parts.map(({ points }) => mean(points));

/** An engine's body follows its collider only in the next step. */
const placeOf = ({ parts: [first] }: Thing): Vector =>
  first instanceof Rigid ? vectorOf(first.collider.position) : mean(first.points);

/** The other things that a teleport has moved at once: those that lay on it while it was faded. */
function carriedBy(scene: Scene, thing: Thing, before: Vector[]): Thing[] {
  return scene.things.filter((other, i) => {
    if (other === thing) return false;
    for (const part of other.parts) part.read();
    return distance(placeOf(other), before[i]) > WAITING_RANGE;
  });
}

/** Moves a thing sideways, and up as far as it takes to be clear of the rest. That puts in m g h. */
function teleport(scene: Scene, thing: Thing, x: number, z: number, { min, max } = thing.bounds): void {
  const floor = scene.clearHeight({ min: add(min, [x, 0, z]), max: add(max, [x, 0, z]) }, thing);
  const offset: Vector = [x, Math.max(0, floor - min[1]), z];
  const [first] = thing.parts;
  scene.tell(`the ${first.name} teleports by ${offset.map((part) => part.toFixed(2)).join(', ')} m`);
  const before = scene.things.map(placeOf);
  const expected = centres(thing).map((centre) => add(centre, offset));
  if (thing.teleport) thing.teleport(offset);
  else if (first instanceof Deformable)
    first.body.teleport(add(vectorOf(first.body.motion().position), offset));
  else if (first instanceof Rigid) (first.body ?? first.collider).teleport(add(first.centre, offset));
  for (const moved of [thing, ...carriedBy(scene, thing, before)]) {
    scene.energyPutIn += moved.mass * GRAVITY * offset[1];
    moved.jumps++;
  }
  // A part may go on at its speed, or be jerked to that of a fall from the top of the scene.
  const fall = Math.sqrt(2 * GRAVITY * Math.max(...scene.things.map(({ bounds }) => bounds.max[1])));
  const travel = Math.max(fall / scene.tickRate, ...thing.parts.map((part) => part.travel));
  scene.tick();
  centres(thing).forEach((centre, i) => {
    const off = distance(centre, expected[i]);
    if (off > TELEPORT_RANGE + 2 * travel)
      throw new Violation('teleporting', `the ${thing.parts[i].name} is left ${off.toFixed(2)} m behind`);
  });
}

/** The thing, and the bodies that wait because they lie on it: those near it, or near one another, that have stopped dead. */
function withRiders(scene: Scene, thing: Thing): Set<Thing> {
  const still = scene.things.filter(
    (other) => hasBody(other) && other.parts.every((part) => !part.squaredSteps().some(Boolean)),
  );
  const found = new Set([thing]);
  for (const under of found)
    for (const other of still) if (overlap(other.bounds, under.bounds, CLEARANCE)) found.add(other);
  return found;
}

/** Switches a thing's first body off for a while. All that hangs from it must wait with it. */
function wait(scene: Scene, thing: Thing, off: BodyOptions, on: BodyOptions): void {
  const { body, name } = thing.parts[0] as Deformable;
  scene.tell(`the ${name} gets ${JSON.stringify(off)}`);
  // A body that has a skin is put on that: in its first faded tick, or when it is enabled.
  if (thing.energyOnSkin) scene.energyPutIn += Math.max(0, thing.energyOnSkin() - thing.energy);
  body.set(off);
  thing.waiting = true;
  let before = centres(thing);
  scene.tick();
  if (thing.energyOnSkin) before = centres(thing);
  const waiting = withRiders(scene, thing);
  for (const each of waiting) [each.waiting, each.jumps] = [true, each.jumps + 1];
  scene.run(scene.dice.between(0.2, 1));
  centres(thing).forEach((centre, i) => {
    const moved = distance(centre, before[i]);
    if (moved > WAITING_RANGE)
      throw new Violation('waiting', `the ${thing.parts[i].name} has moved ${moved.toFixed(3)} m`);
  });
  scene.tell(`it gets ${JSON.stringify(on)}`);
  body.set(on);
  for (const each of waiting) each.waiting = false;
  for (const part of thing.parts) part.read();
  // Others may have moved into its place, and pushing them out would be work of an unknown amount.
  const crowded = scene.things.some(
    (other) => other !== thing && overlap(other.bounds, thing.bounds, CLEARANCE),
  );
  if (crowded) teleport(scene, thing, 0, 0, union([...waiting].map(({ bounds }) => bounds)));
}

const restLengthOf = ({ body }: Deformable): number =>
  body.springs().restLengths.reduce((sum, length) => sum + length);

/**
 * Winds a rope at its first end, which hangs from an attachment meanwhile, so that its pull F can be read. Over a length
 * d, a winch does the work F d, and the rope that it pays out brings its own energy.
 */
function wind(scene: Scene, thing: Thing, lengths: number[]): void {
  const { simulation, dice, tickRate } = scene;
  const rope = thing.parts[0] as Deformable;
  const { body, points, material } = rope;
  const [anchor, point] = [simulation.addAnchor(), points[0]];
  // A rope between two pins can be pushed for part of a tick, and end it taut.
  const isStrung = body.pinned().length > 1;
  body.unpin([0]);
  const hold = simulation.attach({ a: { to: body, point }, b: { to: anchor, point }, length: 0 });
  let [length, count, work] = [restLengthOf(rope), points.length, 0];
  const otherWork = thing.work;
  thing.work = () => {
    const paid = -length + (length = restLengthOf(rope));
    if (paid > 0) work += material.density * paid * (GRAVITY * point[1] + (paid * tickRate) ** 2 / 2);
    // A slack rope is pushed out. A taut one does work on the winch as it goes out, which is not taken back.
    const isSlack = distance(rope.points[0], rope.points[1]) < body.springs().restLengths[0];
    if (paid < 0 || isSlack || isStrung) work += hold.force * Math.abs(paid);
    if (count !== (count = body.particleCount)) thing.jumps++;
    return work + (otherWork?.() ?? 0);
  };
  rope.winding = true;
  for (const target of lengths) {
    const [from, ticks] = [body.length, dice.pick([1, 0.5 * tickRate, tickRate])];
    scene.tell(`the ${rope.name} is wound to ${target.toFixed(2)} m, in ${ticks} ticks`);
    for (let tick = 1; tick <= ticks; tick++) {
      body.setLength(from + ((target - from) * tick) / ticks);
      scene.tick();
    }
    while (Math.abs(restLengthOf(rope) - body.length) > 1e-4) scene.tick();
    scene.tick();
  }
  rope.winding = false;
  thing.work = otherWork;
  scene.energyPutIn += work;
  anchor.remove();
  body.pin([0]);
}

export interface Event {
  suits(thing: Thing): boolean;
  happen(scene: Scene, thing: Thing): void;
}

const hasBody = ({ parts }: Thing) => parts[0] instanceof Deformable;
/** What is tied to a loose body may as well carry it, or lie beside it, as hang from it. Then it need not wait. Nor does an engine's body, which swings on. */
const mustWait = (thing: Thing) =>
  hasBody(thing) && (thing.hung || thing.parts.length === 1) && !thing.parts.some(isEngineBody);

export const events: Record<string, Event> = {
  teleport: {
    suits: ({ mass }) => mass > 0,
    happen(scene, thing) {
      const reach = scene.dice.pick([0.3, 0.3, 30]);
      teleport(scene, thing, scene.dice.between(-reach, reach), scene.dice.between(-reach, reach));
    },
  },
  disable: {
    suits: mustWait,
    happen: (scene, thing) => wait(scene, thing, { enabled: false }, { enabled: true }),
  },
  fade: {
    suits: mustWait,
    happen(scene, thing) {
      (thing.parts[0] as Deformable).body.set({ blend: 0.5 });
      scene.run(0.1);
      wait(scene, thing, { blend: 0 }, { blend: 1 });
    },
  },
  winch: {
    suits: ({ hung, parts: [first] }) => hung && first instanceof Deformable && first.body.kind === 'rope',
    happen(scene, thing) {
      const { body } = thing.parts[0] as Deformable;
      // A rope between two pins cannot be shorter than it was.
      const shortest = body.pinned().length > 1 ? 1 : scene.dice.between(0.5, 1);
      wind(scene, thing, [scene.dice.between(1.1, 2) * body.length, shortest * body.length]);
    },
  },
  grow: {
    suits: (thing) => hasBody(thing) && thing.parts.length === 1 && !thing.energyOnSkin,
    happen(scene, thing) {
      const { body, name, bounds } = thing.parts[0] as Deformable;
      const [from, growth] = [body.settings.restScale as number, scene.dice.between(0.1, 0.4)];
      scene.tell(`the ${name} grows by ${growth.toFixed(2)} in a second`);
      // It may lift all that there is by as much as it grows, and at that speed.
      const lift = growth * distance(bounds.min, bounds.max);
      for (const { mass } of scene.things) scene.energyPutIn += mass * (GRAVITY * lift + lift ** 2 / 2);
      for (let tick = 1; tick <= scene.tickRate; tick++) {
        body.set({ restScale: from * (1 + (growth * tick) / scene.tickRate) });
        scene.tick();
      }
    },
  },
  cut: {
    suits: hasBody,
    happen(scene, thing) {
      const { body, name, points } = thing.parts[0] as Deformable;
      if (!body.settings.tearing) body.set({ tearing: 100 });
      const [centre, rotation] = [mean(points), scene.dice.rotation()];
      const blade: Vector[] = [
        [4, 0, 0],
        [-2, 4, 0],
        [-2, -4, 0],
      ];
      const [a, b, c] = blade.map((corner) => add(centre, rotate(rotation, corner)));
      const severed = scene.simulation.cut(a, b, c);
      scene.tell(`a cut through the ${name} severs ${severed.length}`);
      // A cut opens to twice the thickness, which may lift all that lies on it.
      const load = scene.things.reduce((sum, { mass }) => sum + mass, 0);
      for (const part of scene.parts)
        if (part instanceof Deformable && severed.includes(part.body))
          scene.energyPutIn += load * GRAVITY * 2 * part.material.thickness;
    },
  },
};
