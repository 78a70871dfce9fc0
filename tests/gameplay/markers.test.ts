/** Frames that ride a body. */
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { ADDERS, expectNear, expectTurn, turnAbout } from './shapes.js';

const weightless = () => createSimulation({ gravity: [0, 0, 0], airDensity: 0 });

test.each([
  ['cloth', 0],
  ['soft body', 0.1],
  ['rope', 0],
])('a marker on a %s starts at the nearest point, unturned, and goes where the body goes', (kind, top) => {
  const body = ADDERS[kind](weightless(), { position: [100, 0, 0] });
  const marker = body.addMarker([100.5, 3, 0]);
  expectNear(marker.position, [100.5, top, 0]);
  expectTurn(marker.rotation, [0, 0, 0, 1]);
  const quarter = turnAbout([0, 1, 0], Math.PI / 2);
  body.teleport([0, 1, 0], quarter);
  expectNear(marker.position, [0, 1 + top, -0.5], 1e-3);
  expectTurn(marker.rotation, quarter, 3e-3);
  expectNear(marker.drawnPosition, [0, 1 + top, -0.5], 1e-3);
  expectTurn(marker.drawnRotation, quarter, 3e-3);
});

test('a marker turns with the surface, and not with the shear below it', () => {
  const body = weightless().addSoftBody({ mesh: box({ size: [1, 1, 1], points: [3, 3, 3] }) });
  const [top, side] = [body.addMarker([0.1, 1, 0.2]), body.addMarker([1, 0.1, 0.2])];
  body.setPositions(body.positions().map((x, i, all) => (i % 3 ? x : x + 0.1 * all[i + 1])));
  expectTurn(top.rotation, [0, 0, 0, 1]);
  expectNear(top.position, [0.15, 0.5, 0.2]);
  expectTurn(side.rotation, turnAbout([0, 0, -1], Math.atan(0.1)), 5e-3);
});

test('between ticks a marker is drawn on the drawn surface', () => {
  const simulation = weightless();
  const marker = ADDERS.cloth(simulation, { velocity: [6, 0, 0] }).addMarker([0, 0, 0]);
  simulation.advance(2.5 / 60);
  expectNear(marker.position, [0.2, 0, 0]);
  expectNear(marker.drawnPosition, [0.15, 0, 0]);
});

test.each(Object.keys(ADDERS))(
  'markers stay with their pieces of a cut %s, and come back with a snapshot',
  (kind) => {
    const simulation = weightless();
    const body = ADDERS[kind](simulation, { tearing: 100 });
    const [left, right] = [-0.4, 0.4].map((x) => body.addMarker([x, 1, 0]));
    const [bytes, start, end] = [simulation.snapshot(), left.position, right.position];
    simulation.cut([0.02, -5, -5], [0.02, 5, -5], [0.02, 0, 5]);
    const positions = body.positions();
    const piece = body.pieces().find((particles) => particles.some((p) => positions[3 * p] > 0.4))!;
    for (const particle of piece) positions[3 * particle + 1] += 1;
    body.setPositions(positions);
    expectNear(left.position, [start.x, start.y, start.z]);
    expectNear(right.position, [end.x, end.y + 1, end.z]);
    body.removePiece(piece[0]);
    expect([left.alive, right.alive]).toEqual([true, false]);
    expect(() => right.position).toThrow(/marker.position: .* removed/);
    body.remove();
    expect(left.alive).toBe(false);
    left.remove();
    simulation.restore(bytes);
    expect([left.position, right.position]).toEqual([start, end]);
  },
);

test.each(Object.keys(ADDERS))(
  'another simulation gets the markers of a %s, and keeps its own handles to them',
  (kind) => {
    const [here, twin] = [0, 1].map(() => {
      const simulation = weightless();
      const body = ADDERS[kind](simulation);
      return { simulation, body, markers: [-0.4, 0].map((x) => body.addMarker([x, 1, 0])) };
    });
    here.markers[0].remove();
    here.body.teleport([1, 2, 3], turnAbout([0, 0, 1], 1));
    here.body.addMarker([2, 3, 3]);
    here.body.teleport([0, 2, 3], turnAbout([0, 0, 1], 2));
    const poses = (body) => body.markers().map(({ position, rotation }) => [position, rotation]);
    const empty = weightless();
    for (const simulation of [twin.simulation, empty]) {
      simulation.restore(here.simulation.snapshot());
      expect(poses(simulation.bodies[0])).toEqual(poses(here.body));
    }
    expect(twin.markers.map((marker) => twin.body.markers().indexOf(marker))).toEqual([-1, 0]);
    expect(twin.body.markers()).toHaveLength(2);
  },
);

test('a restore leaves a marker that is newer than the snapshot', () => {
  const simulation = weightless();
  const body = ADDERS.cloth(simulation);
  const bytes = simulation.snapshot();
  body.teleport([0, 5, 0]);
  const marker = body.addMarker([0.2, 5, 0]);
  simulation.restore(bytes);
  expectNear(marker.position, [0.2, 0, 0]);
});
