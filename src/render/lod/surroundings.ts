/** Where the things that are simulated may get to in one frame. It reads only what a snapshot restores. */
import { normAt } from '../../../components/math/vector.js';
import { extentOf } from '../../../systems/collide/bounds.js';
import { draw } from '../../../systems/render-sync/draw.js';
import { DYNAMIC_COLLIDERS, TICKING_BODIES } from '../../../systems/runtime/queries.js';
import type { BodyState } from '../../../systems/runtime/records.js';
import type { State } from '../../../systems/runtime/state.js';
import type { Frame } from '../frame.js';

/** Appends the least x, y, z and then the greatest. */
function addBody(boxes: number[], state: State, body: BodyState, seconds: number): void {
  if (body.drawing.dirty) draw(state, body);
  const { render, bounds } = body.record;
  const { Body, Material, Transform } = state.tables;
  const reach = Material.thickness[body.slot] + (Body.asleep[body.slot] ? 0 : bounds.speed * seconds);
  for (let k = 0; k < 3; k++) boxes.push(Transform.position[3 * body.slot + k] + render.lower(k) - reach);
  for (let k = 0; k < 3; k++) boxes.push(Transform.position[3 * body.slot + k] + render.upper(k) + reach);
}

export class Surroundings {
  private readonly boxes: number[] = [];
  private readonly query: Float64Array = new Float64Array(6);
  /** How many numbers of `boxes` are of what is not dormant, or -1 until they are listed. */
  private listed: number = -1;

  /** Call it in each frame. */
  forget(): void {
    this.listed = -1;
  }

  /** Whether anything may get within this distance of a point, along every axis. */
  reach(state: State, frame: Frame, point: ArrayLike<number>, distance: number): boolean {
    const { boxes, query } = this;
    // A body is drawn up to a tick behind.
    if (this.listed < 0) this.list(state, frame.seconds + 2 * frame.tick);
    for (let k = 0; k < 6; k++) query[k] = point[k % 3] + (k < 3 ? -distance : distance);
    const { tree, found } = state.dormancy;
    if (boxes.length > this.listed) boxes.length = this.listed;
    tree.query(query, found);
    for (let body = found.pop(); body; body = found.pop()) addBody(boxes, state, body, 0);
    for (let at = 0; at < boxes.length; at += 6) {
      let k = 0;
      while (k < 3 && boxes[at + k] <= query[3 + k] && boxes[at + 3 + k] >= query[k]) k++;
      if (k === 3) return true;
    }
    return false;
  }

  private list(state: State, seconds: number): void {
    const { boxes } = this;
    const { entities, tables } = state;
    boxes.length = 0;
    for (const body of entities.query(TICKING_BODIES)) addBody(boxes, state, body, seconds);
    for (const { slot } of entities.query(DYNAMIC_COLLIDERS)) {
      const reach = extentOf(tables, slot) + normAt(tables.Anchor.velocity, 3 * slot) * seconds;
      for (let k = 0; k < 6; k++)
        boxes.push(tables.Transform.position[3 * slot + (k % 3)] + (k < 3 ? -reach : reach));
    }
    this.listed = boxes.length;
  }
}
