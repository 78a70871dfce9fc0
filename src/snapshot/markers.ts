/** Stores, checks and restores a body's markers. */
import type { Quadruple } from '../../components/math/quaternion.js';
import type { RestMesh } from '../../components/topology.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { BodyView } from '../handles/body-view.js';
import { inside } from '../handles/handle.js';
import { markerKey, MarkerHandle, markersOf } from '../handles/marker.js';
import type { Mount } from '../handles/marker.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { countsOf, isUnit, rowsOf } from './lists.js';

export interface SavedMarkers {
  /** How many the body had been given, the removed ones included. */
  readonly count: number;
  /** By each one's number. */
  readonly mounts: ReadonlyMap<number, Mount>;
}

/** A marker's number, cell, four weights, three corners and rotation. A rope's third corner is −1. */
const WIDTH = 13;

export function storeMarkers(lists: Lists, body: BodyState): void {
  const { count, live } = markersOf(body.handle as BodyView);
  if (count === 0) return;
  const numbers = [...live].flatMap(([number, marker]) => {
    const { source, weights, corners, offset } = marker[inside];
    return [number, source, ...weights, ...[0, 1, 2].map((k) => corners[k] ?? -1), ...offset];
  });
  lists.set('markers.count', Float64Array.of(count)).set('markers', new Float64Array(numbers));
}

export function readMarkers(lists: Lists, { cellStride, inputCells }: RestMesh): SavedMarkers {
  const [count] = countsOf(lists, 'markers.count', 1);
  const isIndex = (value: number, end: number): boolean =>
    Number.isInteger(value) && value >= 0 && value < end;
  const mounts = rowsOf(lists, 'markers', WIDTH).map((row): [number, Mount] => {
    const [number, source] = row;
    const weights = [...row.subarray(2, 6)];
    const corners = [...row.subarray(6, 9)].filter((corner) => corner !== -1);
    requireValid(
      isIndex(number, count) &&
        (cellStride === 2 ? source === (source | 0) : isIndex(source, inputCells.length / cellStride)) &&
        weights.every((weight) => weight >= 0 && weight < 2) &&
        corners.length > 0 &&
        corners.every((corner) => isIndex(corner, cellStride)) &&
        isUnit(row, 9, 4),
      'markers has one that does not fit its body',
    );
    return [number, { source, weights, corners, offset: [...row.subarray(9)] as Quadruple }];
  });
  return { count, mounts: new Map(mounts) };
}

/** Markers that are newer than the snapshot stay: they change nothing in the simulation, and the game still reads them. */
export function restoreMarkers(body: BodyState, { count, mounts }: SavedMarkers): void {
  const handle = body.handle as BodyView;
  const { handles } = handle[inside]('restore')[0].restoreRegistry;
  const markers = markersOf(handle);
  const newer = [...markers.live].filter(([number]) => number >= count);
  markers.count = Math.max(markers.count, count);
  markers.live.clear();
  for (const [number, mount] of mounts) {
    const marker =
      (handles.get(markerKey(body, number)) as MarkerHandle) ?? new MarkerHandle(handle, number, mount);
    marker[inside] = mount;
    markers.live.set(number, marker);
  }
  for (const [number, marker] of newer) markers.live.set(number, marker);
}
