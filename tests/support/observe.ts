/** Everything that a game can see of a simulation, in a form in which equal means the same bits. */
import { createHash } from 'node:crypto';
import type { Anchor, Body, Simulation } from '../../src/index.js';

const LISTS = 'positions velocities drawnPositions drawnNormals triangles tetrahedra sources pinned'.split(
  ' ',
);

export function digest(list: ArrayBufferView): string {
  const bytes = new Uint8Array(list.buffer, list.byteOffset, list.byteLength);
  return createHash('sha1').update(bytes).digest('hex').slice(0, 12);
}

export function observeBody(body: Body) {
  const { kind, mass, asleep, particleCount, settings } = body;
  const lists = { ...Object.fromEntries(LISTS.map((name) => [name, body[name]()])), ...body.springs() };
  const digests = Object.entries(lists).map(([name, list]) => [name, digest(list)]);
  return {
    kind,
    mass,
    asleep,
    particleCount,
    settings,
    motion: body.motion(),
    contacts: body.contacts().map(({ point, normal, force }) => ({ point, normal, force })),
    ...Object.fromEntries(digests),
  };
}

const poseOf = ({ position, rotation, drawnPosition, drawnRotation }: Anchor) => ({
  ...{ position, rotation, drawnPosition, drawnRotation },
});

/** A simulation does not list its anchors, so the caller does. */
export function observe(simulation: Simulation, anchors: Anchor[] = []) {
  const { profiling, ...settings } = simulation.settings;
  return {
    time: simulation.time,
    settings,
    bodies: simulation.bodies.map(observeBody),
    anchors: anchors.map(poseOf),
    colliders: simulation.colliders.map((collider) => {
      const { settings, velocity, impulse, angularImpulse } = collider;
      return { ...poseOf(collider), settings, velocity, impulse, angularImpulse };
    }),
    attachments: simulation.attachments.map(({ settings, force }) => ({ settings, force })),
    winds: simulation.winds.map((wind) => {
      const { velocity, ...rest } = wind.settings;
      return { ...rest, here: wind.velocityAt([0.1, 0.2, 0.3]) };
    }),
  };
}

/** Drawing waits for the end of a frame, so just after a restore it may be ahead of what it was at the snapshot. */
export function undrawn(seen: ReturnType<typeof observe>) {
  return { ...seen, bodies: seen.bodies.map(({ drawnPositions, drawnNormals, ...rest }) => rest) };
}

/** Throws unless every number that a game can read of the motion is finite. */
export function checkFinite(simulation: Simulation): void {
  const demand = (name: string, values: Iterable<number>) => {
    for (const value of values) if (!Number.isFinite(value)) throw new Error(`${name} holds ${value}`);
  };
  for (const body of simulation.bodies) {
    for (const name of LISTS.slice(0, 4)) demand(name, body[name]());
    demand('mass', [body.mass]);
    demand('motion', Object.values(body.motion()).flatMap(Object.values));
    for (const { point, normal, force } of body.contacts())
      demand('contacts', [force, ...Object.values(point), ...Object.values(normal)]);
  }
  for (const collider of simulation.colliders) {
    for (const name of ['position', 'rotation', 'velocity', 'impulse', 'angularImpulse'])
      demand(`collider.${name}`, Object.values(collider[name]));
  }
  for (const { force } of simulation.attachments) demand('force', [force]);
  for (const wind of simulation.winds) demand('velocityAt', Object.values(wind.velocityAt([0, 0, 0])));
}
