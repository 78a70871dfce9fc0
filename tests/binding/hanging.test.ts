/** What hangs from a mesh that fades or teleports. */
import { expect, it } from 'vitest';
import { character, isCollar } from './character.js';
import { kit } from './stage.js';

/** Pins a bar to a body's lowest particles. */
function addBar(simulation, body) {
  const { min, max } = body.drawnBounds();
  const position = [(min.x + max.x) / 2, min.y - 0.03, (min.z + max.z) / 2];
  const bar = simulation.addCollider({
    shape: 'box',
    size: [max.x - min.x, 0.04, 0.04],
    position,
    mass: 0.3,
  });
  const points = body.positions();
  const particles = [...Array(body.particleCount).keys()].filter((p) => points[3 * p + 1] < min.y + 0.01);
  body.pin({ particles }, bar);
  return bar;
}

const gap = (a, b, shift = 0) => Math.hypot(a.x - b.x - shift, a.y - b.y, a.z - b.z);

it.each([true, false])(
  'a bar stays on cloth that leaves the view and is teleported back in, skinned %s',
  (skinned) => {
    const { billow, simulation, camera, frames, root, sheet } = character(1);
    const mesh = sheet(skinned);
    const body = billow.addCloth(mesh, { pins: isCollar, lod: { distance: 10 } });
    const bar = addBar(simulation, body);
    frames(30);
    const before = bar.position;
    camera.position.x += 50;
    frames(60);
    expect([body.settings.blend, gap(bar.position, before) < 0.01]).toEqual([0, true]);
    const node = skinned ? root : mesh;
    node.position.x += 50;
    billow.teleport(node);
    for (let frame = 0; frame < 40; frame++) {
      frames();
      expect(gap(bar.position, before, 50)).toBeLessThan(0.01);
    }
    expect(body.settings.blend).toBe(1);
  },
);

it('joined meshes that teleport together each make the move once', () => {
  const { billow, simulation, frames, sheet } = character(1);
  const meshes = [sheet(false), sheet(false)];
  meshes[1].position.z += 0.2;
  kit.setParent(meshes[1], meshes[0]);
  const bodies = meshes.map((mesh, i) =>
    billow.addCloth(mesh, { pins: i ? undefined : isCollar, gravityScale: 0 }),
  );
  const [a, b] = bodies.map((to) => ({ to, point: to.motion().position }));
  simulation.attach({ a, b });
  frames();
  meshes[0].position.x += 50;
  billow.teleport(meshes[0]);
  frames();
  expect(gap(bodies[0].motion().position, a.point, 50)).toBeLessThan(0.001);
  expect(gap(bodies[1].motion().position, b.point, 50)).toBeLessThan(0.001);
});
