import {
  addComponent,
  addEntity,
  createEntityIndex,
  createWorld,
  deleteWorld,
  entityExists,
  getAllEntities,
  getId,
  query,
  removeEntity,
  resetWorld,
  withVersioning,
} from 'bitecs';
import { expect, test, vi } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import {
  along,
  at,
  G,
  largestGap,
  level,
  lowest,
  mean,
  PLAIN,
  steps,
  topEdge,
  upright,
  vacuum,
} from '../support/sheets.js';

test('queries list the particles, springs and tetrahedra, each with its body', () => {
  const simulation = createSimulation();
  const cloth = simulation.addCloth({ mesh: level(3), fabric: { bending: 1 } });
  const cube = simulation.addSoftBody({ mesh: box({ size: [1, 1, 1], points: [2, 2, 2] }) });
  const count = (name, body) => {
    const component = simulation.components[name];
    return [...query(simulation.elements, [component])].filter(
      (entity) => component.body[entity] === body.entity,
    ).length;
  };
  expect(
    ['Particle', 'Spring', 'Tetrahedron'].map((name) => [count(name, cloth), count(name, cube)]),
  ).toEqual([
    [9, 8],
    [12 + 8 + 6, 18],
    [0, 5],
  ]);
  expect(simulation.stats).toMatchObject({ bodies: 2, particles: 17, springs: 44, tetrahedra: 5 });
});

test('a removed particle stays removed when its body moves to make room for tears', () => {
  const simulation = createSimulation();
  const body = simulation.addCloth({ mesh: level(4) });
  const particles = () => query(simulation.elements, [simulation.components.Particle]);
  removeEntity(simulation.elements, particles()[0]);
  body.set({ tearing: true });
  expect(particles()).toHaveLength(15);
});

test('removing one spring through bitECS lets its particle fall, tether and all', () => {
  const simulation = vacuum();
  const body = simulation.addCloth({ mesh: upright(2), pins: topEdge, fabric: PLAIN });
  const { Spring } = simulation.components;
  const { ends, families } = body.springs();
  const springs = [...query(simulation.elements, [Spring])].sort((a, b) => a - b);
  const holding = (particle) => springs.filter((_, i) => families[i] === 0 && ends[2 * i + 1] === particle);
  removeEntity(simulation.elements, holding(2)[0]);
  steps(simulation, 20);
  expect(at(body.positions(), 2)[1]).toBeLessThan(-1.4);
  for (const spring of holding(3)) removeEntity(simulation.elements, spring);
  steps(simulation, 60);
  expect(lowest(body)).toBeLessThan(-5);
  expect(body.springs().families).toHaveLength(1);
});

test('removing a particle or a tetrahedron through bitECS takes its cells and their mass with it', () => {
  const simulation = vacuum();
  const { Particle, Tetrahedron } = simulation.components;
  const cloth = simulation.addCloth({ mesh: level(3), fabric: { density: 8 } });
  removeEntity(simulation.elements, Math.min(...query(simulation.elements, [Particle])));
  const cube = simulation.addSoftBody({
    mesh: box({ size: [1, 1, 1], points: [2, 2, 2] }),
    position: [5, 0, 0],
    solid: { density: 6 },
  });
  removeEntity(simulation.elements, Math.min(...query(simulation.elements, [Tetrahedron])));
  steps(simulation, 2);
  expect([cloth.triangles().length / 3, cube.tetrahedra().length / 4]).toEqual([6, 4]);
  expect(largestGap([cloth.mass, cube.mass], [6, 5])).toBeLessThan(1e-5);
});

test("a game's system reads particles and adds a force in newtons, each substep", () => {
  const simulation = vacuum();
  const [held, dropped] = [0, 3].map((x) =>
    simulation.addCloth({ mesh: level(4, [x, 7, 0]), fabric: { damping: 0 } }),
  );
  const { Particle, Transform } = simulation.components;
  const heights = new Set();
  const run = vi.fn(({ elements }) => {
    for (const particle of query(elements, [Particle])) {
      if (Particle.body[particle] !== held.entity) continue;
      heights.add((Transform.position[3 * held.entity + 1] + Particle.position[4 * particle + 1]).toFixed(4));
      Particle.force[4 * particle + 1] += Particle.mass[particle] * G;
    }
  });
  const undo = simulation.addSystem({ name: 'lift', run }, { after: 'wind' });
  steps(simulation, 30);
  expect([...heights]).toEqual(['7.0000']);
  expect(mean(along(dropped.velocities(), 1))).toBeCloseTo(-G / 2, 3);
  expect(run).toHaveBeenCalledTimes(300);
  expect(run).toHaveBeenLastCalledWith(simulation, 1 / 600);
  undo();
  steps(simulation, 30);
  expect(mean(along(held.velocities(), 1))).toBeCloseTo(-G / 2, 3);
});

test('the systems run in their order, and those after renderSync once a call', () => {
  const simulation = createSimulation({ substeps: 1, profiling: true });
  const names = ['forces', 'wind', 'integrate', 'solve', 'collide', 'selfCollide', 'renderSync'];
  expect(simulation.systems.map(({ name }) => name)).toEqual(names);
  const calls = [];
  for (const after of names.toReversed())
    simulation.addSystem({ name: `after ${after}`, run: () => calls.push(after) }, { after });
  simulation.advance(2 / 60);
  expect(calls).toEqual([...names.slice(0, -1), ...names]);
  expect(Object.keys(simulation.stats.systems)).toEqual([
    ...simulation.systems.map(({ name }) => name),
    'prepare',
    'heuristics',
    'finalize',
  ]);
});

test("a game's system that does nothing changes no bit", () => {
  const [plain, watched] = [false, true].map((watch) => {
    const simulation = createSimulation();
    const bodies = [0, 5].map((x) => simulation.addCloth({ mesh: level(6, [x, 0, 0]), pins: [0, 5] }));
    if (watch) simulation.addSystem({ name: 'watch', run: () => {} }, { after: 'solve' });
    steps(simulation, 20);
    return bodies.map((body) => body.positions());
  });
  expect(watched).toEqual(plain);
});

test.each([
  ['plain', () => createWorld()],
  ['versioned', () => createWorld(createEntityIndex(withVersioning(8)))],
])("it runs inside a host's %s world, adds few entities, and leaves the host's alone", (_, makeWorld) => {
  const world = makeWorld();
  const Health = { points: [] };
  const player = addEntity(world);
  addComponent(world, player, Health);
  for (let i = 0; i < 3; i++) removeEntity(world, addEntity(world));
  const simulation = vacuum({ world });
  const body = simulation.addCloth({ mesh: level(20), fabric: { damping: 0 } });
  const wind = simulation.addWind({ velocity: [1, 0, 0] });
  expect(getAllEntities(world)).toHaveLength(3);
  expect([...query(world, [simulation.components.WindZone])]).toEqual([wind.entity]);
  steps(simulation, 60);
  expect(lowest(body)).toBeCloseTo(-G / 2, 1);
  expect(simulation.components.Transform.position[3 * getId(createEntityIndex(), body.entity)]).toBeCloseTo(
    0.5,
    6,
  );
  simulation.dispose();
  expect(getAllEntities(world)).toEqual([player]);
  expect(entityExists(world, player)).toBe(true);
});

test('removeEntity on a body or a collider is remove()', () => {
  const simulation = createSimulation();
  const floor = simulation.addCollider({ shape: 'plane' });
  const [gone, kept] = [0, 3].map((x) => simulation.addCloth({ mesh: level(4, [x, 0.01, 0]) }));
  steps(simulation, 10);
  for (const { entity } of [floor, gone]) removeEntity(simulation.world, entity);
  steps(simulation, 30);
  expect([floor.alive, gone.alive, simulation.stats.particles]).toEqual([false, false, 16]);
  expect(lowest(kept)).toBeLessThan(-0.3);
});

test('two simulations in one world never touch', () => {
  const world = createWorld();
  const [first, second, alone] = [{ world }, { world }, {}].map((def) => createSimulation(def));
  const [, shared, reference] = [first, second, alone].map((simulation) =>
    simulation.addCloth({ mesh: level(6), pins: [0] }),
  );
  first.addWind({ velocity: [9, 0, 0] });
  for (let tick = 0; tick < 20; tick++) for (const simulation of [first, second, alone]) simulation.step();
  first.dispose();
  expect(shared.positions()).toEqual(reference.positions());
});

test('a runtime without SIMD gets a clear error', () => {
  const validate = vi.spyOn(WebAssembly, 'validate').mockReturnValue(false);
  expect(() => createSimulation()).toThrow(/lacks WebAssembly SIMD/);
  validate.mockRestore();
});

test('a content security policy that refuses WebAssembly gets an error that names the mend', () => {
  const compile = vi.spyOn(WebAssembly, 'Module').mockImplementation(function () {
    throw new WebAssembly.CompileError('Refused to compile');
  });
  expect(() => createSimulation()).toThrow(
    expect.objectContaining({ code: 'unsupported', message: expect.stringContaining("'wasm-unsafe-eval'") }),
  );
  compile.mockRestore();
});

test.each([resetWorld, deleteWorld])(
  "removing and disposing after %o leave the game's entities alone",
  (end) => {
    const world = createWorld();
    const simulation = createSimulation({ world });
    const [anchor, body] = [simulation.addAnchor(), simulation.addCloth({ mesh: level(3) })];
    end(world);
    const own = end === resetWorld ? [addEntity(world), addEntity(world)] : [];
    if (end === resetWorld) expect(own).toEqual([anchor.entity, body.entity]);
    simulation.step();
    expect(() => simulation.addAnchor()).toThrow('addAnchor: world has been reset or deleted');
    anchor.remove();
    simulation.dispose();
    expect(own.filter((id) => !entityExists(world, id))).toEqual([]);
    expect(body.alive).toBe(false);
  },
);

test('a family with no stiffness has no entities, and comes back as the tears have left it', () => {
  const [kept, restored] = [1, 0].map((bending) => {
    const simulation = vacuum();
    const body = simulation.addCloth({ mesh: level(6), tearing: true, fabric: { shear: bending, bending } });
    expect(query(simulation.elements, [simulation.components.Spring])).toHaveLength(60 + bending * (50 + 48));
    simulation.cut([0.4, -1, -1], [0.4, 1, -1], [0.4, 0, 9]);
    const saved = simulation.snapshot();
    const count = simulation.stats.springs;
    body.set({ fabric: { shear: 1, bending: 1 } });
    const springs = body.springs();
    expect(simulation.stats.springs).toBe(springs.families.length);
    simulation.restore(saved);
    expect(simulation.stats.springs).toBe(count);
    return springs;
  });
  expect(restored).toEqual(kept);
});
