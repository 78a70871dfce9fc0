/** The drags in progress, one a pointer. Each moves its target on a plane through the point that was picked. */
import { dot, minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import type { Body } from '../types/body.js';
import type { Simulation } from '../types/simulation.js';
import { keepAbove, type Floor } from './floors.js';
import { grab } from './grab.js';
import { dragWhilePaused } from './paused-drag.js';

/** What a pointer is holding. */
export interface Hold {
  /** `shift` is how far the pointer has moved since the drag began, in the world. */
  move(shift: Triple): void;
  /** The same while the simulation is paused. `travel` is how far the pointer has just moved, in m. */
  place(shift: Triple, travel: number): void;
  release(): void;
  /** How many ticks it stays held after the pointer's last move. */
  ticks: number;
}

interface Drag<Target> {
  target: Target;
  hold: Hold;
  /** The point that was picked, and the normal of the drag's plane. */
  start: Triple;
  normal: Triple;
  floors: Floor[];
  shift: Triple;
  /** The simulated time of the pointer's last move, in s, or −Infinity if no tick has to follow it. */
  movedAt: number;
}

/** Holds a body by the patch round one particle, or returns nothing where there is no free particle to hold. */
export function holdParticle(
  simulation: Simulation,
  body: Body,
  particle: number,
  point: Triple,
): Hold | undefined {
  if (particle >= body.particleCount) return undefined;
  const anchor = grab(simulation, body, particle, point);
  if (!anchor) return undefined;
  return {
    move: (shift) => anchor.alive && anchor.moveTo(plus(point, shift)),
    place: (shift, travel) => anchor.alive && dragWhilePaused(simulation, anchor, plus(point, shift), travel),
    release: () => anchor.remove(),
    ticks: 1,
  };
}

export class Drags<Target> {
  paused: boolean = false;
  private readonly simulation: Simulation;
  private readonly byPointer: Map<number, Drag<Target>> = new Map();
  /** Drags whose pointer is up, but whose last move the simulation has not yet followed, as in a quick flick. */
  private readonly ending: Set<Drag<Target>> = new Set();

  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  /** How many pointers are dragging. */
  get size(): number {
    return this.byPointer.size;
  }

  has(pointer: number): boolean {
    return this.byPointer.has(pointer);
  }

  begin(pointer: number, target: Target, hold: Hold, start: Triple, normal: Triple, floors: Floor[]): void {
    this.byPointer.set(pointer, {
      target,
      hold,
      start,
      normal,
      floors,
      shift: [0, 0, 0],
      movedAt: this.paused ? -Infinity : this.simulation.time,
    });
  }

  /** Moves a drag to where the pointer's ray meets its plane, or a floor before that. */
  move(pointer: number, origin: Triple, direction: Triple): void {
    const drag = this.byPointer.get(pointer)!;
    const distance = dot(minus(drag.start, origin), drag.normal) / dot(direction, drag.normal);
    if (!(distance > 0 && Number.isFinite(distance))) return;
    const shiftAt = (along: number): Triple => minus(plus(origin, times(direction, along)), drag.start);
    const shift = keepAbove(drag.floors, shiftAt(0), shiftAt(distance));
    const travel = norm(minus(shift, drag.shift));
    if (!(travel > 1e-6)) return;
    drag.shift = shift;
    drag.movedAt = this.paused ? -Infinity : this.simulation.time;
    if (this.paused) drag.hold.place(shift, travel);
    else drag.hold.move(shift);
  }

  end(pointer: number): void {
    this.ending.add(this.byPointer.get(pointer)!);
    this.byPointer.delete(pointer);
    // Release now if possible: holding still for one more tick would take the speed out of a throw.
    if (!this.paused) this.releaseFinished();
  }

  /** Releases the ended drags whose last move the simulation has followed. Call it after each frame is drawn. */
  releaseFinished(): void {
    const { simulation } = this;
    for (const drag of this.ending) {
      const passed = Math.abs(simulation.time - drag.movedAt) * simulation.settings.tickRate;
      if (passed > drag.hold.ticks - 0.5) this.cancel((other) => other === drag);
    }
  }

  cancelPointer(pointer: number): void {
    this.cancel((drag) => drag === this.byPointer.get(pointer));
  }

  /** Releases every drag that passes the test, at once. */
  cancel(test: (drag: Drag<Target>) => boolean): void {
    for (const [pointer, drag] of this.byPointer) {
      if (!test(drag)) continue;
      this.byPointer.delete(pointer);
      this.ending.add(drag);
    }
    for (const drag of this.ending) if (test(drag) && this.ending.delete(drag)) drag.hold.release();
  }
}
