/** A box round a body's skin that needs only the pose of its anchor, and so no skinning. */
import { compose } from '../../../components/math/matrix.js';
import type { Quadruple } from '../../../components/math/quaternion.js';
import { norm, tripleAt, type Triple } from '../../../components/math/vector.js';
import { SKIN_FLOATS, SkinField } from '../../../kernels/skin-layout.js';
import { skinAnchorOf, skinRowsOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import type { Anchor } from '../../types/collider.js';
import { Lookup } from '../lookup.js';

/** How far other poses may take the skin out of its box, as a fraction of half the diagonal. */
const POSE_MARGIN = 0.25;

const MATRIX = new Float64Array(16);
const ROTATION: Quadruple = [0, 0, 0, 1];

export class SkinBox {
  /** In the world, as of the last `place()`. */
  readonly center: Triple = [0, 0, 0];
  readonly half: Triple = [0, 0, 0];
  /** In m/s. */
  readonly velocity: Triple = [0, 0, 0];
  private readonly body: Lookup;
  private readonly anchor: Anchor | undefined;
  /** The centre and then the half sides, in the anchor's frame, at a `restScale` of 1. */
  private readonly local: number[] = [];

  /** Takes the skin, if there is one, as it is posed now. */
  constructor(body: Body) {
    this.body = new Lookup(body);
    this.anchor = skinAnchorOf(body);
    if (!this.anchor) return;
    const [{ tables }, { slot }] = [this.body.state, this.body.entity];
    const rows = skinRowsOf(body);
    for (let k = 0; k < 3; k++) {
      let [least, most] = [Infinity, -Infinity];
      for (let at = SkinField.target + k; at < rows.length; at += SKIN_FLOATS)
        [least, most] = [Math.min(least, rows[at]), Math.max(most, rows[at])];
      this.local[k] = (most + least) / 2 / tables.Body.restScale[3 * slot];
      this.local[3 + k] = (most - least) / 2 / tables.Body.restScale[3 * slot];
    }
    const margin = POSE_MARGIN * norm(tripleAt(this.local, 3));
    for (let k = 3; k < 6; k++) this.local[k] += margin;
  }

  /** Puts it where the anchor is sent in this frame. Returns false unless the body still has that skin. */
  place(): boolean {
    const { local, center, half } = this;
    const { slot, topology } = this.body.entity;
    const { Anchor, Body, Transform } = this.body.state.tables;
    if (!topology.skinAnchor || topology.skinAnchor.handle !== this.anchor) return false;
    const at = topology.skinAnchor.slot;
    const position = Anchor.moving[at] ? Anchor.targetPosition : Transform.position;
    const rotation = Anchor.moving[at] ? Anchor.targetRotation : Transform.rotation;
    for (let k = 0; k < 4; k++) ROTATION[k] = rotation[4 * at + k];
    for (let k = 0; k < 3; k++) center[k] = position[3 * at + k];
    const m = compose(ROTATION, center, MATRIX);
    const scale = Body.restScale[3 * slot];
    for (let k = 0; k < 3; k++) {
      this.velocity[k] = Anchor.velocity[3 * at + k];
      center[k] = m[12 + k] + scale * (m[k] * local[0] + m[4 + k] * local[1] + m[8 + k] * local[2]);
      half[k] =
        scale * (Math.abs(m[k]) * local[3] + Math.abs(m[4 + k]) * local[4] + Math.abs(m[8 + k]) * local[5]);
    }
    return true;
  }
}
