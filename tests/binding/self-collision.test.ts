import { expect, test } from 'vitest';
import { crossings, points } from '../self-collision/measure.js';
import { stage } from './stage.js';

test("a mesh that is dropped collides with itself by default, and by 'auto'", () => {
  const [byDefault, auto, off] = ([undefined, 'auto', false] as const).map((selfCollision) => {
    const { billow, simulation, frames, sheet } = stage();
    const body = billow.addCloth(sheet(15), { selfCollision });
    simulation.addCollider({ shape: 'plane' });
    // Nearly upright, so that it lands on its edge.
    body.setPositions(
      points(body.positions()).flatMap(([x, , z]) => [
        0.96 * x - 0.28 * z,
        1 + 0.28 * x + 0.96 * z,
        0.05 * z * z,
      ]),
    );
    frames(100);
    return { setting: body.settings.selfCollision, crossed: crossings(body) > 0 };
  });
  expect(byDefault).toEqual({ setting: 'auto', crossed: false });
  expect(auto).toEqual(byDefault);
  expect(off).toEqual({ setting: false, crossed: true });
});
