import { describe, expect, it } from 'vitest';
import type { LodDef } from '../../src/babylon/index.js';
import { inside } from '../../src/handles/handle.js';
import { ball } from './figure.js';
import { farthest, kit, stage, vectors, worldVertices } from './stage.js';
import { character, isCollar } from './character.js';

/** A cape in the wind, 4 m in front of the camera. */
function windyCape(lod: LodDef) {
  const stage = character();
  const [cape, twin] = [stage.sheet(), stage.sheet()];
  const body = stage.billow.addCloth(cape, { pins: isCollar, lod });
  stage.simulation.addWind({ velocity: [0, 0, -6], turbulence: 0 });
  return { ...stage, cape, body, offSkin: () => farthest(worldVertices(cape), stage.skinned(twin)) };
}

describe('level of detail', () => {
  it('fades out far away and back in nearby, with no pop either way', () => {
    const { camera, frames, cape, simulation, offSkin } = windyCape({ distance: 10 });
    frames(90);
    const blown = offSkin();
    expect(blown).toBeGreaterThan(0.5);
    function largestStep(z: number) {
      camera.position.z = z;
      let most = 0;
      for (let frame = 0; frame < 32; frame++) {
        const before = worldVertices(cape);
        frames();
        most = Math.max(most, farthest(before, worldVertices(cape)));
      }
      return most;
    }
    expect(largestStep(-20)).toBeLessThan(blown / 8);
    expect(offSkin()).toBeLessThan(1e-5);
    expect(simulation.stats.awakeBodies).toBe(0);
    expect(largestStep(-4)).toBeLessThan(blown / 8);
    expect(offSkin()).toBeGreaterThan(0.3);
  });

  it('starts faded out if it starts far away, and never lags its wearer', () => {
    const { frames, pose, simulation, offSkin } = windyCape({ distance: 1 });
    for (let frame = 1; frame <= 20; frame++) {
      frames(1, 1 / 144, () => pose(frame / 144));
      expect(offSkin()).toBeLessThan(1e-5);
      expect(simulation.stats.awakeBodies).toBe(0);
    }
  });

  it.each([
    [true, 0],
    [undefined, 1],
  ])(
    'with offScreen %s has a blend of %i behind the camera, until a second one sees it',
    (offScreen, blend) => {
      const { addCamera, camera, frames, body } = windyCape({ distance: 10, offScreen });
      kit.lookAt(camera, 0, 0, -10);
      frames(32);
      expect(body.settings.blend).toBe(blend);
      addCamera([3, 1, 0], [0, 1, 0]);
      frames(32);
      expect(body.settings.blend).toBe(1);
    },
  );

  it('has faded in by the time that its wearer runs into view', () => {
    const { root, frames, body } = windyCape({ distance: 50, offScreen: true });
    const blends: number[] = [];
    // At 8 m/s. The view is 3.2 m to each side, and the cape 0.3 m.
    frames(106, 1 / 60, (frame) => {
      root.position.x = -17.6 + (8 * frame) / 60;
      blends.push(body.settings.blend);
    });
    expect([blends[30], blends[105]]).toEqual([0, expect.closeTo(1, 1)]);
  });

  it('fades while the binding is paused only as the game steps the simulation', () => {
    const { billow, camera, frames, simulation, body } = windyCape({ distance: 10 });
    frames();
    billow.paused = true;
    camera.position.z = -50;
    frames(5);
    expect(body.settings.blend).toBe(1);
    frames(15, 1 / 60, () => simulation.step());
    expect(body.settings.blend).toBeCloseTo(0.5, 5);
  });

  it("fades out while hidden, is on its skin when shown, and fades in to the game's own blend", () => {
    const { root, frames, pose, body, offSkin } = windyCape({ distance: Infinity });
    frames();
    kit.setShown(root, false);
    frames(32);
    body.set({ blend: 0.6 });
    frames(2, 1 / 60, () => pose(0.2));
    expect(body.settings.blend).toBe(0);
    kit.setShown(root, true);
    frames();
    expect(offSkin()).toBeLessThan(1e-3);
    frames(32);
    expect(body.settings.blend).toBe(0.6);
  });

  it('fades a bone chain out only when every mesh of its skeleton is hidden', () => {
    const { billow, frames, sheet, bones } = character();
    const outfits = [sheet(), sheet()];
    const hair = billow.addBoneChain(bones[5], { lod: { distance: 10 } });
    const blends = outfits.map((outfit) => (kit.setShown(outfit, false), frames(32), hair.settings.blend));
    expect(blends).toEqual([1, 0]);
  });

  it('stops cloth that has no skin where it is', () => {
    const { billow, camera, frames, sheet } = character();
    const flag = sheet(false);
    billow.addCloth(flag, { pins: isCollar, lod: { distance: 10 } });
    billow.simulation.addWind({ velocity: [0, 0, 6] });
    frames(10);
    camera.position.z = -50;
    frames(32);
    const stopped = worldVertices(flag);
    frames(10);
    expect(farthest(worldVertices(flag), stopped)).toBe(0);
    camera.position.z = -4;
    frames(10);
    expect(farthest(worldVertices(flag), stopped)).toBeGreaterThan(0.01);
  });

  it('goes on with the fade and the blend of a snapshot, in this scene or in another', () => {
    const [here, other] = [0, 1].map(() => windyCape({ distance: 10 }));
    here.body.set({ blend: 0.8 });
    here.frames(5);
    here.camera.position.z = -50;
    here.frames(10);
    const bytes = here.simulation.snapshot();
    function play({ camera, frames, body }: typeof here) {
      camera.position.z = -4;
      return [2, 30].map((count) => (frames(count), [body.settings.blend, body.positions()]));
    }
    const expected = play(here);
    // Smoothstep, at 22 of a fade's 30 frames.
    expect(expected.map(([blend]) => blend)).toEqual([
      expect.closeTo(0.8 * (22 / 30) ** 2 * (3 - 44 / 30), 5),
      0.8,
    ]);
    here.body.set({ blend: 0.3 });
    for (const stage of [here, other]) {
      stage.simulation.restore(bytes);
      expect(play(stage)).toEqual(expected);
    }
  });

  /** A hammock, 4 m in front of the camera, and how many substeps its last tick took. */
  function hammock(lod?: LodDef) {
    const set = stage({ sleeping: false });
    const pins = ({ x, z }) => Math.abs(x) + Math.abs(z) > 0.99;
    const body = set.billow.addCloth(set.sheet(16), { pins, lod });
    set.simulation.settle();
    set.frames(2);
    return { ...set, body, substeps: () => (body as any)[inside]('test')[1].island.substeps };
  }

  it('takes fewer substeps with distance, one by one, and shifts resting cloth by under a pixel a frame', () => {
    const { camera, frames, body, substeps } = hammock({ distance: 40, near: 5 });
    const counts = [substeps()];
    for (const away of [30, 4]) {
      camera.position.z = -away;
      for (let frame = 0; frame < 70; frame++) {
        const before = vectors(body.drawnPositions());
        frames();
        // A pixel of a 60° view on 1,080 lines is 1 mm for each metre of distance.
        expect(farthest(vectors(body.drawnPositions()), before)).toBeLessThan(1e-3 * away);
        if (substeps() !== counts.at(-1)) counts.push(substeps());
      }
    }
    expect(counts).toEqual([10, 9, 8, 7, 6, 5, 4, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect(body.settings).toMatchObject({ blend: 1, substeps: null });
  });

  it('keeps one count under a camera that sways, and replays a change from a snapshot', () => {
    const { camera, frames, simulation, body, substeps } = hammock({ distance: 40, near: 5 });
    const counts = new Set();
    frames(120, 1 / 60, (frame) => {
      camera.position.z = -11.6 - 0.5 * Math.sin(frame / 3);
      if (frame > 60) counts.add(substeps());
    });
    expect(counts.size).toBe(1);
    const bytes = simulation.snapshot();
    camera.position.z = -4;
    const play = () => (frames(15), [substeps(), body.positions()]);
    const expected = play();
    simulation.restore(bytes);
    expect(play()).toEqual(expected);
  });

  it('leaves a soft body its stiffness far away', () => {
    const [near, far] = [Infinity, 0].map((near) => {
      const { billow, simulation, meshOf, frames } = stage();
      const lod = { distance: 40, near };
      const body = billow.addSoftBody(meshOf(ball(0.2, 0, 0.2, 0)), { cells: 3, lod });
      simulation.addCollider({ shape: 'sphere', radius: 100, position: [0, -100, 0] });
      frames(60);
      return body.motion().position.y;
    });
    expect(far).toBeCloseTo(near, 2);
  });

  it('refuses a bad definition before it adds anything', () => {
    const { billow, simulation, sheet } = character();
    const add = (lod: any) => () => billow.addCloth(sheet(), { lod });
    expect(add({})).toThrow('addCloth: lod.distance is required');
    expect(add({ distance: NaN })).toThrow('lod.distance must be a number from 0 to Infinity');
    expect(add({ distance: 1, near: -1 })).toThrow('lod.near must be a number from 0 to Infinity');
    expect(add({ distance: 1, offscreen: true })).toThrow('lod.offscreen is not a known field');
    expect(simulation.bodies).toEqual([]);
  });
});
