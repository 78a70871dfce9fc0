/** What a handle stands for, for code that needs it many times in each frame. */
import type { EntityRecord } from '../../components/entity.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { inside, type Handle } from '../handles/handle.js';

export class Lookup<Entity extends EntityRecord = BodyState> {
  readonly state: State;
  private readonly handle: Handle<Entity>;
  private found: Entity;
  private changes: number;

  constructor(handle: object) {
    this.handle = handle as Handle<Entity>;
    [this.state, this.found] = this.handle[inside]('draw');
    this.changes = this.state.entities.changes;
  }

  /** The handle must be alive. A restore may have made its entity anew. */
  get entity(): Entity {
    if (this.changes !== (this.changes = this.state.entities.changes))
      this.found = this.handle[inside]('draw')[1];
    return this.found;
  }
}
