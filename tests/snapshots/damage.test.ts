/** Damaged bytes are refused with the simulation as it was, or else describe a valid one. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BillowError } from '../../src/index.js';
import { runs } from '../robustness/calls.js';
import { checkFinite, digest } from '../support/observe.js';
import { entriesOf, seal, snapshotOf } from './forge.js';
import { buildYard, run, stirYard } from './yard.js';

const yard = buildYard();
const { simulation } = yard;
const pristine = simulation.snapshot();
stirYard(yard);
yard.jelly.addMarker([4, 1, 0]);
yard.floor.remove();
const bytes = simulation.snapshot();
const entries = entriesOf(bytes);

/** The message of the refusal, or nothing if the snapshot was taken in and the simulation works. */
function refusalOf(damaged: Uint8Array, from: Uint8Array = pristine): string | undefined {
  simulation.restore(from);
  const before = digest(simulation.snapshot());
  try {
    simulation.restore(damaged);
  } catch (error) {
    if (!(error instanceof BillowError) || error.code !== 'invalid-snapshot') throw error;
    expect(digest(simulation.snapshot())).toBe(before);
    return error.message;
  }
  checkFinite(simulation);
  if (simulation.settings.substeps * simulation.settings.iterations <= 100) run(simulation, 2);
  for (const body of simulation.bodies) body.reset();
  checkFinite(simulation);
  simulation.restore(simulation.snapshot());
  return undefined;
}

const place = fc.noBias(fc.nat(bytes.length - 1));

test('the format is as documented: a second reader and writer give the same bytes', () => {
  expect(snapshotOf(entries)).toEqual(bytes);
});

test('a snapshot cut short anywhere is refused as truncated', () => {
  for (const length of [0, 1, 8, 23, 24, 25, bytes.length >> 1, bytes.length - 1])
    expect(refusalOf(bytes.slice(0, length))).toMatch(/truncated/);
});

test('a newer snapshot, and bytes that are none, are refused as such', () => {
  expect(refusalOf(snapshotOf(entries, 1000))).toMatch(/version 1000, from a newer release/);
  expect(refusalOf(new TextEncoder().encode('{"saved": "game", "level": 12}'))).toMatch(
    /not a Billow snapshot/,
  );
  expect(refusalOf(Buffer.concat([bytes, Buffer.alloc(8)]))).toMatch(/corrupt/);
});

test('any one flipped bit is refused', () => {
  const flip = fc.property(fc.oneof(place, fc.nat(23)), fc.nat(7), (at, bit) => {
    expect(refusalOf(bytes.with(at, bytes[at] ^ (1 << bit)))).toMatch(/corrupt|truncated|newer/);
  });
  fc.assert(flip, runs(100));
});

test('the array that snapshot() returned is checked in full once it has been changed and sealed again', () => {
  const own = simulation.snapshot();
  const forged = entriesOf(own);
  forged.find(({ name }) => name === 'Particle.velocity')!.values[0] = NaN;
  own.set(snapshotOf(forged));
  expect(refusalOf(own)).toMatch(/Particle.velocity is missing or out of range/);
});

test('a version that has turned into an earlier one is refused', () => {
  for (const version of [1, 2]) expect(refusalOf(bytes.with(8, version))).toMatch(/header is damaged/);
});

test('an absent field takes its default, and one that this release does not know is passed over', () => {
  const extra = { owner: 0, name: 'Material.colour', values: Float64Array.of(1, 2, 3) };
  simulation.restore(snapshotOf([extra, ...entries.filter(({ name }) => name !== 'Material.damping')]));
  expect(yard.flag.settings.fabric).toMatchObject({ damping: 0, density: 0.06 });
});

test('a count far past the bytes that follow is refused before anything is allocated', () => {
  const damaged = bytes.slice();
  new DataView(damaged.buffer).setUint32(24 + 4, 0xffffffff, true);
  const { memory } = simulation.stats;
  expect(refusalOf(seal(damaged))).toMatch(/runs past the end/);
  expect(simulation.stats.memory).toBe(memory);
});

test('random bytes under a fresh checksum do no harm', () => {
  const changes = fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 });
  const scribble = fc.property(changes, (list) => {
    const damaged = bytes.slice();
    for (const [at, value] of list) damaged[at] = value;
    refusalOf(seal(damaged));
  });
  fc.assert(scribble, runs(100));
});

test('any list with a wrong value, length or type, or left out, under a fresh checksum does no harm', () => {
  const value = fc.constantFrom(
    NaN,
    Infinity,
    -Infinity,
    -1,
    0,
    0.5,
    1,
    2,
    3,
    7,
    40,
    1e-30,
    1e6,
    2 ** 32 - 1,
    1e11,
    1e17,
    1e300,
  );
  const harm = fc.oneof(
    { arbitrary: fc.tuple(fc.constant('set'), fc.noBias(fc.nat(1000)), value), weight: 5 },
    fc.constantFrom(['drop'], ['shorten'], ['double'], ['retype']),
  );
  const forge = fc.property(
    fc.noBias(fc.constantFrom(...entries.map(({ owner, name }) => `${owner} ${name}`))),
    harm,
    fc.boolean(),
    (key, [kind, at, number], over) => {
      const damaged = entries.flatMap((entry) => {
        if (`${entry.owner} ${entry.name}` !== key) return [entry];
        const { values } = entry;
        const changed = {
          set: () => values.map((old, i) => (i === Number(at) % values.length ? Number(number) : old)),
          shorten: () => values.slice(1),
          double: () => (values.constructor as any).from([...values, ...values]),
          retype: () => (values instanceof Float64Array ? Float32Array : Float64Array).from(values),
        }[kind];
        return changed ? [{ ...entry, values: changed() }] : [];
      });
      refusalOf(snapshotOf(damaged), over ? bytes : pristine);
    },
  );
  fc.assert(forge, runs(300));
});
