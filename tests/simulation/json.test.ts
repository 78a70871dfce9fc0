import { describe, expect, it } from 'vitest';
import { box, cords, createSimulation, fabrics, grid, line, solids } from '../../src/index.js';

const throughJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const sheet = grid({ origin: [0, 1, 0], u: [1, 0, 0], v: [0, 0, 1], points: [3, 3] });
const string = line({ from: [0, 0, 0], to: [1, 0, 0], points: 4 });

it('takes a preset by its name, and lists the names for a wrong one', () => {
  const simulation = createSimulation();
  const cloth = simulation.addCloth({ mesh: sheet, fabric: 'silk' });
  expect(cloth.settings.fabric).toEqual(fabrics.silk);
  cloth.set({ fabric: 'denim' });
  expect(cloth.settings.fabric).toEqual(fabrics.denim);
  expect(simulation.addRope({ mesh: string, cord: 'chain' }).settings.cord).toEqual(cords.chain);
  const block = box({ size: [1, 1, 1], points: [2, 2, 2] });
  expect(simulation.addSoftBody({ mesh: block, solid: 'foam' }).settings.solid).toMatchObject(solids.foam);
  for (const fabric of ['satin', 'toString', 'jelly'])
    expect(() => cloth.set({ fabric } as any)).toThrow('fabric must be one of "silk", "cotton"');
});

describe('settings that have been through JSON', () => {
  it('are the same for the simulation and for every kind of handle', () => {
    const simulation = createSimulation();
    const rope = simulation.addRope({ mesh: string, cord: 'chain' });
    const cloth = simulation.addCloth({ mesh: sheet, fabric: 'rubber' });
    const handles: any[] = [
      simulation,
      rope,
      cloth,
      simulation.addWind({ velocity: [1, 0, 0] }),
      simulation.addCollider({ shape: 'sphere', radius: 1, mass: 1 }),
      simulation.addCollider({ shape: 'mesh', mesh: { positions: sheet.positions, indices: sheet.indices } }),
      simulation.addCollider({ shape: 'heightfield', heights: [0, 1, 2, 3], points: [2, 2], size: [1, 1] }),
      simulation.attach({ a: { to: rope, point: [0, 0, 0] }, b: { to: cloth, point: [0, 1, 0] } }),
    ];
    for (const handle of handles) {
      const before = handle.settings;
      handle.set(throughJson(before));
      expect(handle.settings).toEqual(before);
    }
  });

  it("keep a skin's limits, and null is refused where Infinity is", () => {
    const simulation = createSimulation({ airDensity: 0 });
    const rope = simulation.addRope({ mesh: string });
    rope.setSkin({
      anchor: simulation.addAnchor(),
      ...throughJson({ maxDistance: [0, Infinity, Infinity, Infinity], backstop: Infinity }),
    });
    for (let tick = 0; tick < 20; tick++) simulation.step();
    expect([...rope.pinned()]).toEqual([0]);
    expect(rope.positions()[10]).toBeLessThan(-0.4);
    expect(() => rope.set({ cord: { density: null as any } })).toThrow('cord.density must be a number');
  });
});

it('names the kind of a handle that is given in place of another', () => {
  const simulation = createSimulation();
  const rope = simulation.addRope({ mesh: string });
  expect(() => rope.pin([0], rope as any)).toThrow('got the body');
  expect(() => rope.pin([0], simulation.addWind({ velocity: [1, 0, 0] }) as any)).toThrow('got the wind');
});
