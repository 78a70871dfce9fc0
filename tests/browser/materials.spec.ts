/** The materials and the shadows, judged by their pixels on both back ends. */
import { expect, test } from './fixtures.js';
import { BACK_ENDS, inStudio } from './studio.js';

/** The studio's sun is 45° up with intensity 0.9, and its sky light has 0.2. These are for level white. */
const SHADED = 255 * 0.2;
const SUNLIT = SHADED + 255 * 0.9 * Math.SQRT1_2;

function expectNear(value: number, wanted: number, within: number, label?: string) {
  expect(Math.abs(value - wanted), `${label ?? 'value'} is ${value}, not ${wanted}`).toBeLessThanOrEqual(
    within,
  );
}

for (const backEnd of BACK_ENDS) {
  test.describe(backEnd, () => {
    test('each kind looks unlike the others, all cast shadows, and the lit ones receive them', async ({
      page,
    }) => {
      const { kinds, alike } = await inStudio(page, backEnd, async (studio) => {
        const { make, shoot, sheet } = studio;
        const ball = studio.addBall(1.2, -1.2, 0.6, -1);
        const blocker = studio.addBall(0.4, -1, 2, 0);
        const kinds = [];
        const pictures: Uint8ClampedArray[] = [];
        for (const kind of studio.materialKinds) {
          // One colour for all that take it, so that only the shading can tell them apart.
          const grey = { blinnPhong: { diffuse: '#b0b0b0' }, normals: {}, strain: {} }[kind as string];
          sheet.material = ball.material = make({ kind, ...(grey ?? { color: '#b0b0b0' }) });
          blocker.isVisible = true;
          const blocked = await shoot();
          blocker.isVisible = false;
          const open = await shoot();
          pictures.push(open.data);
          kinds.push({
            kind,
            floor: open.lightAt(1, 0, 0),
            dimming: blocked.lightAt(0, 1, 0) / open.lightAt(0, 1, 0),
          });
        }
        const alike = kinds.flatMap((a, i) =>
          kinds.slice(0, i).flatMap((b, j) => {
            const differing = pictures[i].filter((byte, at) => Math.abs(byte - pictures[j][at]) > 20).length;
            return differing < 600 ? [`${a.kind} and ${b.kind}: ${differing}`] : [];
          }),
        );
        return { kinds, alike };
      });
      expect(kinds).toHaveLength(10);
      expect(alike).toEqual([]);
      for (const { kind, floor, dimming } of kinds) {
        if (kind === 'wireframe') expect(floor).toBeLessThan(SUNLIT - 10);
        else expectNear(floor, SHADED, 4, `the floor under ${kind}`);
        if (['normals', 'depth', 'wireframe'].includes(kind)) expect(dimming, kind).toBe(1);
        else expect(dimming, kind).toBeLessThan(0.8);
      }
    });

    test('each kind follows its formula', async ({ page }) => {
      const seen = await inStudio(
        page,
        backEnd,
        async ({ make, shoot, sheet, greys, camera, scene, ...studio }) => {
          const look = async (def: object) => {
            sheet.material = make(def);
            return shoot();
          };
          const centre = async (def: object) => (await look(def)).colorAt(0, 1, 0);
          const off = { kind: 'blinnPhong', ambient: '#000000', diffuse: '#000000', specular: '#000000' };
          // Rises by one over the sheet's metre, towards +x: it faces the sun squarely.
          const ramp = greys(...Array.from({ length: 256 }, (_, level) => level));
          const bump = { kind: 'bump', color: '#808080', heightMap: ramp, heightScale: 1 };
          const depth = await look({ kind: 'depth', range: [3, 4.2] });
          const halves = await look({ kind: 'texture', texture: greys(0, 0, 255, 255) });
          const environment = studio.createEnvironment(scene, { size: 16, sky: '#ff0000', water: '#0000ff' });
          const results = {
            diffuse: await centre({ kind: 'diffuse', color: [1, 0.5, 0] }),
            ambient: await centre({ ...off, ambient: [0.2, 0.4, 0.6] }),
            specular: await centre({ ...off, specular: '#ffffff', shininess: 4 }),
            normals: await centre({ kind: 'normals', space: 'world' }),
            depth: [depth.lightAt(0, 1, -0.4), depth.lightAt(0, 1, 0.4)],
            halves: [halves.lightAt(-0.3, 1, 0), halves.lightAt(0.3, 1, 0)],
            bump: [(await centre(bump))[0], (await centre({ ...bump, heightScale: -1 }))[0]],
            mirrorAbove: await centre({ kind: 'mirror', environment }),
          };
          camera.position.set(0, 0.1, -1);
          camera.setTarget(sheet.position);
          return { ...results, mirrorBelow: (await shoot()).colorAt(0, 1, 0) };
        },
      );
      [1, 0.5, 0].forEach((share, channel) => expectNear(seen.diffuse[channel], share * SUNLIT, 2));
      [51, 102, 153].forEach((level, channel) => expectNear(seen.ambient[channel], level, 1));
      // The half vector of the ways to the sun, (-1, 1, 0), and to the eye, (0, 2, -3).
      const half = [-Math.SQRT1_2, Math.SQRT1_2 + 2 / Math.sqrt(13), -3 / Math.sqrt(13)];
      expectNear(seen.specular[0], 255 * 0.9 * (half[1] / Math.hypot(...half)) ** 4, 4);
      [128, 255, 128].forEach((level, channel) => expectNear(seen.normals[channel], level, 1));
      expect(seen.depth[0]).toBeGreaterThan(seen.depth[1] + 100);
      expectNear(seen.halves[0], 0, 2);
      expectNear(seen.halves[1], SUNLIT, 2);
      expect(seen.bump[0]).toBeGreaterThan(0.5 * SUNLIT);
      expect(seen.bump[1]).toBeLessThan(0.5 * SHADED + 10);
      expect(seen.mirrorAbove[0]).toBeGreaterThan(seen.mirrorAbove[2]);
      expect(seen.mirrorBelow[2]).toBeGreaterThan(seen.mirrorBelow[0]);
    });

    test('displacement moves the shadow by its height, and bump does not', async ({ page }) => {
      const floors = await inStudio(page, backEnd, async ({ make, shoot, sheet, greys }) => {
        const floor = async () => {
          const { lightAt } = await shoot();
          return [lightAt(0.7, 0, 0), lightAt(1.62, 0, 0)];
        };
        const relief = { heightMap: greys(255), heightScale: 0.5 };
        sheet.material = make({ kind: 'bump', ...relief });
        const bumped = await floor();
        const material = (sheet.material = make({ kind: 'displacement', ...relief }));
        const raised = await floor();
        material.set({ heightScale: 0 });
        return [...bumped, ...raised, ...(await floor())];
      });
      const wanted = [SHADED, SUNLIT, SUNLIT, SHADED, SHADED, SUNLIT];
      floors.forEach((light, index) => expectNear(light, wanted[index], 4, `sample ${index}`));
    });

    for (const rightHanded of [false, true]) {
      test(`either side is lit evenly, with no acne at any angle, ${rightHanded ? 'right' : 'left'}-handed`, async ({
        page,
      }) => {
        const views = await inStudio(
          page,
          backEnd,
          async ({ make, shoot, sheet, sun }) => {
            sheet.material = make({ kind: 'diffuse', color: '#ffffff' });
            const views = [];
            for (const pose of ['face up', 'face down', 'mirrored']) {
              sheet.rotation.x = pose === 'face down' ? Math.PI : 0;
              sheet.scaling.y = pose === 'mirrored' ? -1 : 1;
              for (const sine of [0.85, 0.5, 0.15]) {
                const across = Math.sqrt((1 - sine * sine) / 2);
                sun.direction.set(across, -sine, across);
                const { lightAt } = await shoot();
                const lights = Array.from({ length: 81 }, (_, i) =>
                  lightAt((i % 9) / 10 - 0.4, 1, i / 100 - 0.4),
                );
                views.push({ pose, sine, least: Math.min(...lights), most: Math.max(...lights) });
              }
            }
            return views;
          },
          { rightHanded },
        );
        for (const { pose, sine, least, most } of views) {
          for (const light of [least, most])
            expectNear(light, SHADED + 255 * 0.9 * sine, 2, `${pose} at ${sine}`);
        }
      });
    }

    test('a bare mesh, an instance and a reflection are all lit', async ({ page }) => {
      const seen = await inStudio(page, backEnd, async ({ make, shoot, sheet, floor, greys, ...studio }) => {
        const raised = { kind: 'displacement', color: '#ffffff', heightMap: greys(255), heightScale: 0.2 };
        sheet.material = make(raised);
        const twin = sheet.createInstance('twin');
        twin.position.set(-1, 0.3, 0.8);
        studio.shadows.addShadowCaster(twin);
        const { lightAt } = await shoot();
        const instance = [lightAt(-1, 0.5, 0.8), lightAt(-0.1, 0, 1.1)];
        twin.dispose();

        sheet.removeVerticesData('uv');
        sheet.removeVerticesData('normal');
        const bare = (await shoot()).lightAt(0, 1, 0);

        const ball = studio.addBall(1, 0, 1, 0);
        ball.material = make({ kind: 'diffuse', color: '#ffffff' });
        sheet.dispose();
        studio.sun.direction.set(0, 0.01, 1);
        floor.material = make({ kind: 'diffuse', color: '#000000' });
        studio.reflectInFloor(ball);
        return { instance, bare, reflected: (await shoot()).lightAt(0, -1, -0.5) };
      });
      expectNear(seen.instance[0], SUNLIT, 6);
      expectNear(seen.instance[1], SHADED, 4);
      expectNear(seen.bare, SUNLIT, 6);
      // The ball's side that faces the level sun, with half of the sky's light.
      expectNear(seen.reflected, 255 * 0.9 + SHADED / 2, 12);
    });

    test('a shadow has a soft edge, lands from 5 cm up, and follows a caster far away', async ({ page }) => {
      const seen = await inStudio(page, backEnd, async ({ shoot, sheet, floor, camera, ...studio }) => {
        sheet.material = studio.make({ kind: 'diffuse' });
        sheet.position.x = floor.position.x = 200;
        camera.position.set(201.5, 0.3, -0.01);
        camera.setTarget(camera.position.clone().set(201.5, 0, 0));
        const { lightAt } = await shoot();
        const edge = [-0.04, 0, 0.04].map((offset) => lightAt(201.5 + offset, 0, 0));
        studio.sun.direction.set(0, -1, 0.001);
        sheet.position.set(201.5, 0.05, 0.5);
        camera.position.set(201.5, 0.02, -0.3);
        camera.setTarget(camera.position.clone().set(201.5, 0, 0));
        return { edge, under: (await shoot()).lightAt(201.5, 0, 0.2) };
      });
      expectNear(seen.edge[0], SHADED, 3);
      expectNear(seen.edge[1], (SHADED + SUNLIT) / 2, 45);
      expectNear(seen.edge[2], SUNLIT, 3);
      expectNear(seen.under, SHADED, 3);
    });
  });
}
