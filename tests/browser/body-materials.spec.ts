/** The materials that show a body's state: the strain map and the springs. */
import { expect, test } from './fixtures.js';
import { BACK_ENDS, inStudio } from './studio.js';

for (const backEnd of BACK_ENDS) {
  test(`${backEnd}: strain is red only where cloth is stretched, and each spring family has its colour`, async ({
    page,
  }) => {
    const seen = await inStudio(
      page,
      backEnd,
      async ({ make, shoot, sheet, scene, camera, floor, enableBillow, grid }) => {
        floor.dispose();
        camera.position.set(0, 2.6, -0.01);
        camera.setTarget(sheet.position);
        const billow = enableBillow(scene);
        billow.paused = true;
        const body = billow.addCloth(sheet);
        sheet.material = make({ kind: 'strain', maxStrain: 0.1 });
        const atRest = (await shoot()).colorAt(0.3, 1, 0);
        body.setPositions(
          body.positions().map((value, at) => (at % 3 === 0 && value > 0 ? 1.1 * value : value)),
        );
        const { colorAt } = await shoot();
        const [slack, taut] = [colorAt(-0.3, 1, 0), colorAt(0.3, 1, 0)];
        sheet.dispose();

        const mesh = { u: [1, 0, 0], v: [0, 0, 1], origin: [-0.5, 1, -0.5], points: [5, 5] };
        const net = billow.simulation.addCloth({ mesh: grid(mesh as any), fabric: { shear: 9, bending: 9 } });
        const primaries = { structural: '#ff0000', shear: '#00ff00', bending: '#0000ff', color: '#ffffff' };
        const wire = (billow.show(net).material = make({ kind: 'wireframe', springs: true, ...primaries }));
        const count = async () => {
          const { data } = await shoot();
          const pixels = Array.from({ length: data.length / 4 }, (_, at) =>
            data.subarray(4 * at, 4 * at + 3).join(),
          );
          const wanted = ['255,0,0', '0,255,0', '0,0,255', '255,255,255'];
          return wanted.map((color) => pixels.filter((pixel) => pixel === color).length > 300);
        };
        const all = await count();
        wire.set({ shear: false });
        const noShear = await count();
        wire.set({ springs: false });
        return { atRest, slack, taut, all, noShear, edges: await count() };
      },
    );
    expect(seen.atRest[2]).toBeGreaterThan(2 * seen.atRest[0]);
    expect(seen.slack).toEqual(seen.atRest);
    expect(seen.taut[0]).toBeGreaterThan(4 * Math.max(seen.taut[1], seen.taut[2]));
    expect(seen.all).toEqual([true, true, true, false]);
    expect(seen.noShear).toEqual([true, false, true, false]);
    expect(seen.edges).toEqual([false, false, false, true]);
  });
}
