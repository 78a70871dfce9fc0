/** The cage after tears: the current particle at each corner, and which tetrahedra are still connected. */
import type { Body } from '../../types/body.js';
import { originsOf } from '../layout/tear-history.js';
import { invert } from '../../../components/math/matrix.js';
import { sequence, squaredDistance, transformPoints } from '../../../components/math/points.js';
import { connectedComponents } from '../../../components/math/union-find.js';
import type { Cage } from './cage.js';

/** A node that rests within this fraction of the cage's spacing from its first place has not moved. */
const ROUNDING = 1e-3;

export class CageState {
  /** The current particle at each corner of the cage's tetrahedra, and -1 in one that has been removed. */
  readonly particles: Int32Array;
  /** For each node, whether a tear has split or removed it. */
  readonly split: Uint8Array;
  /** For each tetrahedron, whether any of its nodes is split. */
  readonly touched: Uint8Array;
  readonly torn: boolean;
  /** For each node, whether a cut has moved it onto the blade, and the cage with the nodes where they now rest. */
  readonly slid: Uint8Array;
  readonly shape: Cage;

  private readonly cage: Cage;
  /** For each tetrahedron, a number for its piece, or -1. */
  private readonly pieces: Int32Array;

  constructor(body: Body, cage: Cage) {
    this.cage = cage;
    const { nodes } = cage;
    const tetrahedra = body.tetrahedra();
    const origins = originsOf(body);
    const first = sequence(cage.rest.length / 3).map((node) => body.particleOf(node));
    const particles = (this.particles = new Int32Array(nodes.length).fill(-1));
    body.sources().forEach((cell, slot) => {
      for (let corner = 4 * cell; corner < 4 * cell + 4; corner++) {
        for (let i = 4 * slot; i < 4 * slot + 4; i++) {
          if (origins[tetrahedra[i]] === first[nodes[corner]]) particles[corner] = tetrahedra[i];
        }
      }
    });
    this.split = new Uint8Array(first.length);
    this.touched = new Uint8Array(cage.count);
    for (let i = 0; i < nodes.length; i++) if (particles[i] !== first[nodes[i]]) this.split[nodes[i]] = 1;
    for (let i = 0; i < nodes.length; i++) this.touched[i >> 2] |= this.split[nodes[i]];
    this.torn = this.split.includes(1);
    const places = body.restPositions();
    const rest = Float64Array.from(cage.positions);
    this.slid = new Uint8Array(first.length);
    for (let particle = 0; this.torn && particle < origins.length; particle++) {
      const node = body.vertexOf(particle);
      if (squaredDistance(places, particle, cage.positions, node) < (ROUNDING * cage.spacing) ** 2) continue;
      this.slid[node] = 1;
      rest.set(places.subarray(3 * particle, 3 * particle + 3), 3 * node);
    }
    this.shape = this.slid.includes(1)
      ? cage.moved(transformPoints(rest, invert(cage.toRest), new Float64Array(rest.length)), this.slid)
      : cage;
    const pieces = connectedComponents(origins.length, tetrahedra, 4);
    this.pieces = new Int32Array(cage.count).map((_, cell) =>
      this.has(cell) ? pieces[particles[4 * cell]] : -1,
    );
  }

  has(cell: number): boolean {
    return this.particles[4 * cell] >= 0;
  }

  /** Whether a cut has moved any corner of a tetrahedron. */
  isCut(cell: number): boolean {
    return this.cage.nodes.subarray(4 * cell, 4 * cell + 4).some((node) => this.slid[node]);
  }

  /** Whether two tetrahedra are of one piece, with no tear through any node that they shared. */
  joined(first: number, second: number): boolean {
    const { particles, pieces, touched } = this;
    const { nodes } = this.cage;
    if (pieces[first] !== pieces[second] || pieces[first] < 0) return false;
    if (first === second || !touched[first] || !touched[second]) return true;
    for (let i = 4 * first; i < 4 * first + 4; i++) {
      for (let j = 4 * second; j < 4 * second + 4; j++) {
        if (nodes[i] === nodes[j] && particles[i] !== particles[j]) return false;
      }
    }
    return true;
  }
}
