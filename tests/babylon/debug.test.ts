import { Scene, type LineSegments } from 'three';
import { describe, expect, it } from 'vitest';
import { enableBillow } from '../../src/three/index.js';
import { vectors } from './stage.js';
import { SHAPES } from '../colliders/shapes.js';
import { character, isCollar } from '../binding/character.js';

function debugged() {
  const set = character();
  const body = set.billow.addCloth(set.sheet(), { pins: isCollar, maxDistance: 0.3, backstop: 0.1 });
  function lines(def: Parameters<typeof set.billow.debug>[0]) {
    set.billow.debug(def);
    set.frames();
    const points = vectors(set.scene.getMeshByName('billow debug')?.getVerticesData('position') ?? []);
    return {
      points,
      lengths: points.flatMap((point, i) =>
        i % 2
          ? [
              +point
                .subtract(points[i - 1])
                .length()
                .toFixed(3),
            ]
          : [],
      ),
    };
  }
  return { ...set, body, lines };
}

describe('debug()', () => {
  it('draws pins, limits, wind and sleep, each when asked, and nothing after false', () => {
    const { simulation, lines } = debugged();
    expect(lines({ pins: true }).points.map(({ y }) => Math.abs(y - 1.5) < 0.02)).toEqual(
      Array(7 * 6).fill(true),
    );
    expect(new Set(lines({ skin: true }).lengths)).toEqual(new Set([0.008, 0.3, 0.1]));
    simulation.addWind({ velocity: [0, 0, 4], turbulence: 0 });
    expect(Math.max(...lines({ wind: true }).lengths)).toBe(0.2);
    expect(lines({ sleep: true }).lengths).toHaveLength(12);
    expect(lines({}).lengths.length - lines({ sleep: false }).lengths.length).toBe(12);
    expect(lines(false).points).toEqual([]);
    expect(() => lines({ pin: true } as any)).toThrow('pin is not a known field');
  });

  it('draws a contact where it is', () => {
    const { simulation, frames, lines } = debugged();
    simulation.addCollider({ shape: 'plane', position: [0, 0.52, 0] });
    frames(20);
    expect(lines({ contacts: true }).points[6].y).toBeCloseTo(0.52, 1);
  });

  it('outlines every shape, in three.js too', () => {
    const scene = new Scene();
    const billow = enableBillow(scene);
    billow.debug();
    for (const def of Object.values(SHAPES)) {
      const collider = billow.simulation.addCollider({ ...def, position: [0, 100, 0] } as any);
      billow.update(0);
      const points = vectors((scene.children[0] as LineSegments).geometry.attributes.position.array);
      expect(points.length).toBeGreaterThan(10);
      expect(points.every(({ y }) => Math.abs(y - 100) < 20)).toBe(true);
      if ('height' in def) expect(Math.max(...points.map(({ y }) => y))).toBeCloseTo(100 + def.height / 2, 4);
      collider.remove();
    }
    billow.dispose();
    expect(scene.children).toEqual([]);
  });
});
