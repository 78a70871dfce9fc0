/** Decides who places a garment's vertices: its view, or while it is faded out, the renderer. */
import { catchUp } from '../../../systems/prepare/kinematics/faded.js';
import type { Body } from '../../types/body.js';
import type { BodyView } from '../body-view.js';
import type { Frame } from '../frame.js';
import { Lookup } from '../lookup.js';
import type { Worn } from '../skinning/garment.js';
import { isOnSkin } from './on-skin.js';
import type { RenderedSkin } from './rendered-skin.js';

/** After a ray has needed the vertices, the view keeps them for so many frames: a pointer casts one in each. */
const FRAMES_AFTER_READ = 60;

export class HandOver {
  /** One for each mesh of the view. */
  readonly skins: RenderedSkin[] = [];
  view!: BodyView;
  readonly worn: Worn;
  private readonly body: Body;
  private readonly lookup: Lookup;
  /** The body's revision, while the renderer has the vertices. */
  private revision: number | undefined;
  private wait: number = 0;

  constructor(body: Body, worn: Worn) {
    this.body = body;
    this.lookup = new Lookup(body);
    this.worn = worn;
  }

  readonly onRead = (): void => {
    this.wait = FRAMES_AFTER_READ;
    if (this.revision === undefined || !this.body.alive) return;
    this.takeBack();
    this.view.draw(true);
  };

  draw(frame: Frame | undefined, isHidden: boolean): void {
    const { lookup, skins, view } = this;
    const { state, entity: found } = lookup;
    const isWanted =
      this.wait-- <= 0 && isOnSkin(lookup) && found.topology.skinAnchor!.handle === this.worn.anchor;
    if (isWanted && isHidden) return;
    if (!isWanted || this.revision !== found.topology.revision || !this.isPossible()) this.takeBack();
    if (this.revision === undefined) {
      const starts = isWanted && this.isPossible();
      if (starts) catchUp(state, found, true);
      view.draw();
      // Drawing may have laid the mesh out anew.
      if (!starts || !this.isPossible()) return;
      this.revision = found.topology.revision;
      if (!skins.every((skin) => skin.start())) return this.onRead();
    }
    for (const skin of skins) skin.follow(frame);
  }

  private isPossible(): boolean {
    return this.skins.every((skin) => skin.isPossible());
  }

  private takeBack(): void {
    for (const skin of this.skins) skin.stop();
    if (this.revision !== undefined) this.view.forget();
    this.revision = undefined;
  }
}
