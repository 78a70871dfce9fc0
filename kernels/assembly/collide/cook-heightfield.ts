/** Cooks a height field's quadtree: how high and how sharp each tile is. */
import { HeightfieldRecord, TileRecord } from '../layout/heightfield';
import { length } from '../math/vector';
import { reserveList, reserveRows } from '../memory';
import { heightAt, tileAt } from './heightfield';

/** The bend of the border, and the greatest bend. It is the most that a mesh's edge can have. */
const SHARP: f32 = 2;

function raise(tile: TileRecord, top: f32, bend: f32): void {
  if (top > tile.top) tile.top = top;
  if (bend > tile.bend) tile.bend = bend < SHARP ? bend : SHARP;
}

/** An edge turns down by as much as its ends stand above its wings, and its ends are as sharp as it is. */
function boundCell(field: HeightfieldRecord, i: i32, j: i32, steepness: f32): void {
  const nextI = min(i + 1, field.lastI);
  const nextJ = min(j + 1, field.lastJ);
  const own = heightAt(field, i, j);
  const alongX = heightAt(field, nextI, j);
  const alongZ = heightAt(field, i, nextJ);
  const far = heightAt(field, nextI, nextJ);
  const diagonal = steepness * (alongX + alongZ - own - far);
  const edgeX = steepness * (own + alongX - alongZ - heightAt(field, nextI, max(j - 1, 0)));
  const edgeZ = steepness * (own + alongZ - alongX - heightAt(field, max(i - 1, 0), nextJ));
  const tile = tileAt(field, 0, i, j);
  const inner = i > 0 && j > 0 && i < nextI && j < nextJ;
  tile.top = own;
  raise(tile, alongX, edgeX);
  raise(tile, alongZ, edgeZ);
  raise(tile, far, inner ? diagonal : SHARP);
  raise(tileAt(field, 0, nextI, j), -Infinity, max(edgeX, diagonal));
  raise(tileAt(field, 0, i, nextJ), -Infinity, max(edgeZ, diagonal));
}

/** All else in the record must have been written. */
export function cookQuadtree(field: HeightfieldRecord): void {
  const count = 33 - clz(max(field.lastI, field.lastJ));
  const steepness = length(field.inverseSpacing);
  field.levels = reserveList(field, field.levels, count);
  for (let level = 0; level < count; level++) {
    const lastI = field.lastI >> level;
    const lastJ = field.lastJ >> level;
    field.levels[level] = reserveRows(field, field.levels[level], (lastI + 1) * (lastJ + 1));
    const below = max(level - 1, 0);
    for (let j = 0; j <= field.lastJ >> below; j++) {
      for (let i = 0; i <= field.lastI >> below; i++) {
        if (level === 0) {
          boundCell(field, i, j, steepness);
          continue;
        }
        const child = tileAt(field, below, i, j);
        const tile = tileAt(field, level, i >> 1, j >> 1);
        if (!((i | j) & 1)) tile.top = child.top;
        raise(tile, child.top, child.bend);
      }
    }
  }
}
