/** Thin instances of one mesh, in one draw call, each with a position, a size and a colour of its own. */
import type { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';

export interface Instance {
  center: Vector3;
  /** Where the mesh's y axis points, and how long it is, in m. */
  axis: Vector3;
  /** Across that axis, in m. */
  width: number;
  color: Color3;
}

export class InstanceBatch {
  readonly mesh: Mesh;
  #matrices: Float32Array = new Float32Array();
  #colors: Float32Array = new Float32Array();

  /** The mesh should be a metre tall and a metre wide, about the origin. */
  constructor(mesh: Mesh) {
    this.mesh = Object.assign(mesh, { isPickable: false, isVisible: false, alwaysSelectAsActiveMesh: true });
  }

  place(instances: readonly Instance[]): void {
    const { mesh } = this;
    mesh.isVisible = instances.length > 0;
    if (!mesh.isVisible) return;
    const resized = this.#colors.length !== 4 * instances.length;
    if (resized)
      [this.#matrices, this.#colors] = [16, 4].map((floats) => new Float32Array(floats * instances.length));
    const [rotation, matrix] = [new Quaternion(), new Matrix()];
    instances.forEach(({ center, axis, width, color }, i) => {
      const length = axis.length();
      Quaternion.FromUnitVectorsToRef(
        Vector3.UpReadOnly,
        length > 0 ? axis.scale(1 / length) : Vector3.UpReadOnly,
        rotation,
      );
      Matrix.ComposeToRef(new Vector3(width, length, width), rotation, center, matrix).copyToArray(
        this.#matrices,
        16 * i,
      );
      this.#colors.set([color.r, color.g, color.b, 1], 4 * i);
    });
    for (const [kind, data] of [
      ['matrix', this.#matrices],
      ['color', this.#colors],
    ] as const) {
      if (resized) mesh.thinInstanceSetBuffer(kind, data, data.length / instances.length, false);
      else mesh.thinInstanceBufferUpdated(kind);
    }
  }
}
