/** What a game can read of the elements, and what becomes of its own components on them. */
import { readFileSync } from 'node:fs';
import * as bitecs from 'bitecs';
import { transpile } from 'typescript';
import { describe, expect, test } from 'vitest';
import * as billow from '../../src/index.js';
import { along, G, level, mean, steps, topEdge, upright, vacuum } from '../support/sheets.js';

const { addComponent, createRelation, hasComponent, observe, onAdd, query, removeComponent } = bitecs;
const { box, createSimulation, line } = billow;

const sum = (list) => [...list].reduce((a, b) => a + b, 0);

function particlesOf({ components: { Body } }, { entity }): number[] {
  return Array.from({ length: Body.particleCount[entity] }, (_, p) => Body.firstParticle[entity] + p);
}

test("by the manual's water, foam floats a fifth under, and steel sinks at its terminal speed", () => {
  const [, code] = readFileSync('docs/systems.md', 'utf8').match(/```ts\n(.*?)```/s)!;
  const program = `${transpile(code, { module: 1, target: 9 })}; return simulation;`;
  const simulation = new Function('exports', 'require', program)({}, (name) =>
    name === 'bitecs' ? bitecs : billow,
  );
  steps(simulation, 240);
  const [foam, steel] = simulation.bodies;
  expect(0.5 - foam.motion().position.y / 0.4).toBeCloseTo(0.2, 1);
  expect(Math.abs(foam.motion().velocity.y)).toBeLessThan(0.02);
  // The water alone would let it reach g (7.8 − 1) / 4, and it is four fifths of the way there.
  expect(steel.motion().velocity.y).toBeLessThan(-0.5 * G * 1.7);
  expect(steel.motion().velocity.y).toBeGreaterThan(-G * 1.7);
});

describe.each(['before', 'after'])('with the components first read %s the bodies are added', (when) => {
  const stage = () => {
    const simulation = vacuum();
    if (when === 'before') void simulation.components;
    const gone = simulation.addCloth({ mesh: level(5) });
    const cube = simulation.addSoftBody({
      mesh: box({ size: [1, 1, 1], points: [3, 3, 3] }),
      position: [5, 0, 0],
    });
    const cloth = simulation.addCloth({ mesh: upright(4), pins: topEdge });
    gone.remove();
    return { simulation, cube, cloth };
  };

  test('masses, ranges, springs and tetrahedra are there before the first tick', () => {
    const { simulation, cube, cloth } = stage();
    const { Particle, Spring, Tetrahedron } = simulation.components;
    const masses = [cube, cloth].map((body) =>
      sum(particlesOf(simulation, body).map((p) => Particle.mass[p])),
    );
    const owned = (component, body) =>
      [...query(simulation.elements, [component])]
        .filter((e) => component.body[e] === body.entity)
        .sort((a, b) => a - b);
    [cube, cloth].forEach((body, i) => {
      expect(masses[i] / body.mass).toBeCloseTo(1, 5);
      expect(owned(Particle, body)).toEqual(particlesOf(simulation, body));
      const { ends, restLengths } = body.springs();
      expect(owned(Spring, body).flatMap((e) => [Spring.ends[2 * e], Spring.ends[2 * e + 1]])).toEqual([
        ...ends,
      ]);
      expect(owned(Spring, body).map((e) => Spring.restLength[e])).toEqual([...restLengths]);
    });
    const corners = owned(Tetrahedron, cube).flatMap((e) => [
      ...Tetrahedron.corners.subarray(4 * e, 4 * e + 4),
    ]);
    expect(corners).toEqual([...cube.tetrahedra()]);
  });
});

test('asking for the entities in mid-game, and reading tensions in every substep, changes no bit', () => {
  const [plain, watched] = [false, true].map((watch) => {
    const simulation = createSimulation();
    const bodies = [
      simulation.addCloth({ mesh: upright(6), pins: topEdge, tearing: true, velocity: [0, 0, 2] }),
      simulation.addSoftBody({
        mesh: box({ size: [1, 1, 1], points: [3, 3, 3] }),
        position: [5, 0, 0],
        pins: [0],
      }),
    ];
    steps(simulation, 5);
    if (watch)
      simulation.addSystem(
        { name: 'watch', run: ({ components }) => void components.Spring.tension },
        { after: 'solve' },
      );
    steps(simulation, 5);
    simulation.cut([-9, -0.5, -9], [9, -0.5, -9], [0, -0.5, 9]);
    bodies.push(simulation.addCloth({ mesh: level(9, [9, 0, 0]), pins: [0] }));
    steps(simulation, 5);
    return bodies.map((body) => body.positions());
  });
  expect(watched).toEqual(plain);
});

test('each spring of a hanging rope bears the weight below it', () => {
  const simulation = vacuum();
  const rope = simulation.addRope({ mesh: line({ from: [0, 0, 0], to: [0, -1, 0], points: 6 }), pins: [0] });
  const { Spring } = simulation.components;
  expect(sum(Spring.tension)).toBe(0);
  steps(simulation, 60);
  for (const spring of query(simulation.elements, [Spring]))
    expect(Spring.tension[spring] / (rope.mass * G)).toBeCloseTo(0.9 - 0.2 * Spring.ends[2 * spring], 2);
});

describe.each([false, true])("a game's components, with an observer: %s,", (observed) => {
  /** Each particle is marked with its place along an axis, and only some of them are wet. */
  function mark(simulation, body, axis: number) {
    const { elements } = simulation;
    const [Wet, Place, Dye] = [{}, { along: new Float32Array(5000) }, [] as object[]];
    const Soaks = createRelation();
    if (observed) observe(elements, onAdd(Place), (particle) => void (Place.along[particle] = NaN));
    const places = along(body.positions(), axis);
    particlesOf(simulation, body).forEach((particle, p) => {
      for (const component of [Wet, Place, Dye, Soaks('water')]) addComponent(elements, particle, component);
      Place.along[particle] = places[p];
      Dye[particle] = { place: places[p] };
      if (!(places[p] < -0.5)) removeComponent(elements, particle, Wet);
    });
    return (expected: number[]) => {
      const particles = particlesOf(simulation, body);
      expect(query(elements, [Place])).toHaveLength(body.particleCount);
      expect(query(elements, [Soaks('water')])).toHaveLength(body.particleCount);
      particles.forEach((particle, p) => {
        expect(Place.along[particle]).toBeCloseTo(expected[p], 5);
        expect(Dye[particle]).toEqual({ place: Place.along[particle] });
        expect(hasComponent(elements, particle, Wet)).toBe(Place.along[particle] < -0.5);
      });
      expect(new Set(particles.map((particle) => Dye[particle])).size).toBe(particles.length);
    };
  }

  test.each(['cloth', 'soft body'])(
    'stay on the particles of a %s through cuts, restores and resets',
    (kind) => {
      const simulation = vacuum();
      const body =
        kind === 'cloth'
          ? simulation.addCloth({ mesh: upright(4) })
          : simulation.addSoftBody({
              mesh: box({ size: [1, 1, 1], points: [4, 4, 4] }),
              position: [0, -0.5, 0],
            });
      const heights = along(body.positions(), 1);
      const marked = mark(simulation, body, 1);
      const check = () =>
        marked(Array.from({ length: body.particleCount }, (_, p) => heights[body.vertexOf(p)]));
      const whole = simulation.snapshot();
      simulation.addCloth({ mesh: level(3, [50, 0, 0]) });
      body.set({ tearing: true });
      check();
      for (const y of [-0.3, -0.7]) simulation.cut([-9, y, -9], [9, y, -9], [0, y, 9]);
      expect(body.pieces().length).toBeGreaterThan(2);
      check();
      const torn = simulation.snapshot();
      for (const act of [
        () => simulation.restore(whole),
        () => simulation.restore(torn),
        () => body.reset(),
      ]) {
        act();
        check();
      }
    },
  );

  test('stay on the particles of a rope that is reeled in', () => {
    const simulation = vacuum();
    const rope = simulation.addRope({
      mesh: line({ from: [0, 0, 0], to: [0, -1, 0], points: 11 }),
      pins: [0],
    });
    const heights = along(rope.positions(), 1);
    const check = mark(simulation, rope, 1);
    rope.setLength(0.6);
    steps(simulation, 60);
    expect(rope.particleCount).toBe(7);
    check([0, ...heights.slice(5)]);
    expect(mean(along(rope.positions(), 1))).toBeCloseTo(-0.3, 1);
  });
});
