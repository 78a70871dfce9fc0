/** A body's markers. */
import type { BodyView } from '../handles/body-view.js';
import { inside } from '../handles/handle.js';
import { markerKey, MarkerHandle, markersOf } from '../handles/marker.js';
import { requireValid } from './container.js';
import { countsOf, isUnit } from './lists.js';
import { isIndex, records } from './records.js';
import type { BodyPart } from './saved.js';

/** A rope's third corner is −1. */
const MOUNTS = records('markers', { number: 1, source: 1, weights: 4, corners: 3, offset: 4 });

export const MARKERS: BodyPart = {
  store(lists, _, body) {
    const { count, live } = markersOf(body.handle as BodyView);
    if (count === 0) return;
    const mounts = [...live].map(([number, { [inside]: mount }]) => ({
      ...mount,
      number,
      corners: [0, 1, 2].map((k) => mount.corners[k] ?? -1),
    }));
    MOUNTS.store(lists.set('markers.count', Float64Array.of(count)), mounts);
  },
  read(lists, { state }, { mesh: { cellStride, inputCells } }) {
    // How many the body had been given, the removed ones included.
    const [count] = countsOf(lists, 'markers.count', 1);
    const mounts = MOUNTS.read(lists).map(({ number, source, weights, offset, ...row }) => {
      const corners = row.corners.filter((corner) => corner !== -1);
      requireValid(
        isIndex(number, count) &&
          (cellStride === 2 ? source === (source | 0) : isIndex(source, inputCells.length / cellStride)) &&
          weights.every((weight) => weight >= 0 && weight < 2) &&
          corners.length > 0 &&
          corners.every((corner) => isIndex(corner, cellStride)) &&
          isUnit(offset, 0, 4),
        'markers has one that does not fit its body',
      );
      return [number, { source, weights, corners, offset }] as const;
    });
    return (body) => {
      const handle = body.handle as BodyView;
      const markers = markersOf(handle);
      // Markers that are newer than the snapshot stay: they change nothing in the simulation, and the game still reads them.
      const newer = [...markers.live].filter(([number]) => number >= count);
      markers.count = Math.max(markers.count, count);
      markers.live.clear();
      for (const [number, mount] of mounts) {
        const held = state.restoreRegistry.handles.get(markerKey(body, number)) as MarkerHandle | undefined;
        const marker = held ?? new MarkerHandle(handle, number, mount);
        marker[inside] = mount;
        markers.live.set(number, marker);
      }
      for (const [number, marker] of newer) markers.live.set(number, marker);
    };
  },
};
