/** The cloths that a visitor adds to a scene. Each falls in the same way every time, so a link can replay it. */
import { seeded, turn } from '../scenes/maths.js';
import { square } from '../scenes/meshes.js';
import { clip } from '../scenes/props.js';
import type { Stage } from '../scenes/stage.js';
import type { Appearance, Control, Triple } from '../scenes/types.js';
import type { Body, Collider } from '../src/index.js';

const PATTERNS: Appearance['pattern'][] = ['tartan', 'argyle', 'gingham', 'chevron'];
const POINTS = 28;

/** Whether a link's setting counts the added cloths, belongs to one, or makes one the active body. */
export function isAboutExtraCloths([key, text]: [string, string]): boolean {
  return /^extra\d*(\.|$)/.test(key === 'body' ? text : key);
}

export function extraCloths(stage: Stage): Control {
  const { center, size } = stage.def.view;
  const side = Math.min(1.2, 0.5 * size[1]);
  const clipped = stage.def.clipsAddedCloth;
  const added: { cloth: Body; beads: Collider[] }[] = [];

  function add(): void {
    const count = added.length;
    const random = seeded(count + 1);
    const position: Triple = [
      center[0] + 0.3 * side * (random() - 0.5),
      center[1] + (clipped ? -0.15 : 0.45) * size[1] + 0.06 * count,
      center[2],
    ];
    const def = {
      mesh: square(side, POINTS),
      position,
      rotation: turn([0, 1, 0], 90 * random()),
      tearing: true,
    };
    const cloth = stage.cloth(`extra${count + 1}`, def, { pattern: PATTERNS[count % PATTERNS.length] });
    const corners = clipped ? [0, POINTS * (POINTS - 1)] : [];
    added.push({ cloth, beads: corners.map((corner) => clip(stage, cloth, corner, 0.04)) });
  }

  // A cloth that has blown out of the scene is dropped on it again.
  stage.script(() => {
    for (const { cloth } of added) {
      const { min, max } = cloth.drawnBounds();
      const away = Math.max(min.x - center[0], center[0] - max.x, min.z - center[2], center[2] - max.z);
      if (away > size[0] && cloth.pinned().length === 0) cloth.reset();
    }
  });

  return {
    type: 'number',
    key: 'extra',
    label: 'added cloths',
    min: 0,
    max: 12,
    integer: true,
    get: () => added.length,
    set(wanted) {
      while (added.length < wanted) add();
      for (const { cloth, beads } of added.splice(wanted))
        for (const each of [cloth, ...beads]) each.remove();
    },
  };
}
