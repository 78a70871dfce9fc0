/** The quality bar of each workload, judged from the particles' positions alone, alike for every engine. */
import type { WorkloadName } from '../scenes/workloads.js';
import { countCrossings } from './crossings.js';
import type { Scene, SceneBody } from './scene.js';
import { distance, groupsOf, signedVolume } from './geometry.js';

/** The length of a run. */
export const TICKS = 300;
/** The ticks at the end of a run that count as "at rest". */
const LAST_TICKS = 60;

/** One array a body. */
type Positions = Float32Array[];

interface Criterion {
  name: string;
  unit: string;
  most: number;
  /** Whether the bar is on the mean of the samples, or on the worst. */
  takes: 'mean' | 'worst';
  samplesAt(tick: number): boolean;
  measure(scene: Scene, positions: Positions): number;
}

export interface Quality {
  met: boolean;
  text: string;
}

const atRest = (tick: number): boolean => tick > TICKS - LAST_TICKS;

/** How far each structural spring is from its rest length, or each gauge is stretched, in %. */
function strainsOf({ bodies, readGauges }: Scene, positions: Positions): number[] {
  if (readGauges) return readGauges(positions[0]);
  return bodies.flatMap((body, index) =>
    body.springs
      .filter(({ family }) => family === 'structural')
      .map(
        ({ ends: [a, b] }) =>
          100 * Math.abs(distance(positions[index], a, b) / distance(body.positions, a, b) - 1),
      ),
  );
}

const meanOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const worstOf = (values: number[]): number => values.reduce((worst, value) => Math.max(worst, value), 0);

const meanStrain = (most: number): Criterion => ({
  name: 'strain',
  unit: '%',
  most,
  takes: 'mean',
  samplesAt: atRest,
  measure: (scene, positions) => meanOf(strainsOf(scene, positions)),
});

/** A mean alone can be met while the few springs at a pin are far too long. */
const worstStrain: Criterion = {
  name: 'worst strain',
  unit: '%',
  most: 25,
  takes: 'worst',
  samplesAt: atRest,
  measure: (scene, positions) => worstOf(strainsOf(scene, positions)),
};

const penetration: Criterion = {
  name: 'penetration',
  unit: ' mm',
  most: 0,
  takes: 'worst',
  samplesAt: atRest,
  measure({ workload: { floor, sphere } }, positions) {
    let deepest = 0;
    for (const point of positions.flatMap((points) => groupsOf(3, points))) {
      if (floor) deepest = Math.max(deepest, -point[1]);
      if (sphere) deepest = Math.max(deepest, sphere.radius - distance([...point, ...sphere.position], 0, 1));
    }
    return 1000 * deepest;
  },
};

const volumeOf = ({ tetrahedra }: SceneBody, points: Float32Array): number =>
  tetrahedra.reduce((sum, corners) => sum + signedVolume(points, ...corners), 0);

const volumeError: Criterion = {
  name: 'volume error',
  unit: '%',
  most: 0.1,
  takes: 'mean',
  samplesAt: atRest,
  measure: ({ bodies: [body] }, [points]) =>
    100 * Math.abs(volumeOf(body, points) / volumeOf(body, body.positions) - 1),
};

const crossings: Criterion = {
  name: 'crossings',
  unit: '',
  most: 0,
  takes: 'worst',
  samplesAt: () => true,
  measure: ({ bodies: [body] }, [points]) =>
    points.every(Number.isFinite) ? countCrossings(body, points) : NaN,
};

const bars: Record<WorkloadName, Criterion[]> = {
  hang: [meanStrain(1), worstStrain],
  'hang-strict': [meanStrain(0.1), worstStrain],
  drape: [meanStrain(1), worstStrain, penetration],
  jelly: [volumeError],
  pile: [crossings],
  crowd: [meanStrain(1), worstStrain],
  'hang-irregular': [meanStrain(1), worstStrain],
  'drape-irregular': [meanStrain(1), worstStrain, penetration],
};

/** Watches one run. A value that is not a number misses the bar. */
export class Judge {
  private readonly scene: Scene;
  private readonly records: { criterion: Criterion; samples: number[] }[];
  private tick = 0;

  constructor(name: WorkloadName, scene: Scene) {
    this.scene = scene;
    this.records = bars[name].map((criterion) => ({ criterion, samples: [] }));
  }

  /** Call it after every tick. */
  observe(positions: Positions): void {
    this.tick++;
    for (const { criterion, samples } of this.records) {
      if (criterion.samplesAt(this.tick)) samples.push(criterion.measure(this.scene, positions));
    }
  }

  /** Whether the run has missed the bar, whatever comes next. */
  get hopeless(): boolean {
    return this.records.some(
      ({ criterion, samples }) =>
        criterion.takes === 'worst' && !samples.every((value) => value <= criterion.most),
    );
  }

  get quality(): Quality {
    const results = this.records.map(({ criterion: { name, unit, most, takes }, samples }) => {
      const value =
        takes === 'worst' ? Math.max(...samples) : samples.reduce((a, b) => a + b, 0) / samples.length;
      return { met: value <= most, text: `${name} ${Number(value.toPrecision(3))}${unit}` };
    });
    return {
      met: this.tick === TICKS && results.every(({ met }) => met),
      text: results.map(({ text }) => text).join(', '),
    };
  }
}
