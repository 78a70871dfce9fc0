/** Things that fall, bounce on a spring, blow away and slide. */
import { grid } from '../../src/index.js';
import type { Body, Simulation, SurfaceMesh } from '../../src/index.js';
import { G, heightOf, meanOf, PLAIN, run, sheetOf, vacuum } from './rig.js';
import type { Case } from './rig.js';

const level = (irregular: boolean): SurfaceMesh =>
  sheetOf({ u: [1, 0, 0], v: [0, 0, 1], points: [8, 8] }, irregular);

const freeFall: Case = {
  name: 'Free fall for 1 s in a vacuum (m)',
  right: G / 2,
  substeps: 40,
  tolerance: 0.02,
  hasIrregular: true,
  measure(substeps, irregular) {
    const simulation = vacuum(substeps);
    const sheet = simulation.addCloth({ mesh: level(irregular), fabric: { damping: 0 } });
    run(simulation, 1);
    return -heightOf(sheet);
  },
};

const [MASS, STIFFNESS] = [1, 100];

/** One cell, hung by its top edge: each lower corner is a quarter of the mass, on one spring. */
function weightOnSpring(simulation: Simulation, damping: number): Body {
  const mesh = grid({ u: [1, 0, 0], v: [0, -1, 0], points: [2, 2] });
  return simulation.addCloth({
    mesh,
    pins: [0, 1],
    fabric: { ...PLAIN, density: 4 * MASS, structural: STIFFNESS, damping },
  });
}

const springSag: Case = {
  name: 'Sag of 1 kg on 100 N/m (m)',
  right: (MASS * G) / STIFFNESS,
  substeps: 40,
  tolerance: 0.02,
  measure(substeps) {
    const simulation = vacuum(substeps);
    const body = weightOnSpring(simulation, 10);
    run(simulation, 2);
    return -1 - heightOf(body, 2, 2);
  },
};

const springPeriod: Case = {
  name: 'Period of 1 kg on 100 N/m (s)',
  right: 2 * Math.PI * Math.sqrt(MASS / STIFFNESS),
  substeps: 40,
  tolerance: 0.02,
  measure(substeps) {
    const simulation = vacuum(substeps);
    const body = weightOnSpring(simulation, 0);
    const lowPoints: number[] = [];
    for (let before = 0; simulation.time < 4;) {
      simulation.step();
      const now = meanOf(body.velocities(), 1, 2, 2);
      if (before < 0 && now >= 0)
        lowPoints.push(simulation.time - now / (now - before) / simulation.settings.tickRate);
      before = now;
    }
    return (lowPoints[lowPoints.length - 1] - lowPoints[0]) / (lowPoints.length - 1);
  },
};

const [AIR, DRAG] = [1.225, 1.17];

const terminalSpeed: Case = {
  name: 'Terminal speed of 0.2 kg/m², face down (m/s)',
  right: Math.sqrt((2 * 0.2 * G) / (AIR * DRAG)),
  substeps: 40,
  tolerance: 0.02,
  hasIrregular: true,
  measure(substeps, irregular) {
    const simulation = vacuum(substeps, { airDensity: AIR });
    const sheet = simulation.addCloth({
      mesh: level(irregular),
      fabric: { density: 0.2, drag: DRAG, damping: 0 },
    });
    run(simulation, 1);
    return -meanOf(sheet.velocities(), 1);
  },
};

const windForce: Case = {
  name: 'Force of 10 m/s on 1 m², 60° from its normal (N)',
  right: 0.5 * AIR * DRAG * 10 * 5,
  substeps: 40,
  tolerance: 0.02,
  hasIrregular: true,
  measure(substeps, irregular) {
    const simulation = vacuum(substeps, { airDensity: AIR, gravity: [0, 0, 0] });
    // So heavy that it has hardly moved off with the wind by the time its momentum is read.
    const sheet = simulation.addCloth({
      mesh: level(irregular),
      fabric: { density: 1000, drag: DRAG, skinDrag: 0, damping: 0 },
    });
    simulation.addWind({ velocity: [Math.sqrt(75), 5, 0], turbulence: 0 });
    run(simulation, 0.1);
    return (sheet.mass * meanOf(sheet.velocities(), 1)) / simulation.time;
  },
};

const SLOPE = (20 * Math.PI) / 180;

function slope(name: string, friction: number, tolerance: number): Case {
  const [sin, cos] = [Math.sin(SLOPE), Math.cos(SLOPE)];
  return {
    name,
    substeps: 40,
    tolerance,
    right: Math.max(0, G * (sin - friction * cos)),
    hasIrregular: true,
    measure(substeps, irregular) {
      const simulation = vacuum(substeps);
      const thickness = 0.005;
      simulation.addCollider({ shape: 'plane', normal: [sin, cos, 0], friction });
      const mesh = sheetOf(
        {
          origin: [thickness * sin, thickness * cos, 0],
          u: [cos, -sin, 0],
          v: [0, 0, 1],
          points: [8, 8],
        },
        irregular,
      );
      const sheet = simulation.addCloth({ mesh, fabric: { friction, thickness, damping: 0 } });
      const before = heightOf(sheet);
      run(simulation, 1);
      return (2 * (before - heightOf(sheet))) / sin;
    },
  };
}

export const motionCases: Case[] = [
  freeFall,
  springSag,
  springPeriod,
  terminalSpeed,
  windForce,
  slope('Acceleration on a 20° slope, friction 0.5 (m/s²)', 0.5, 0.002),
  slope('Acceleration on a 20° slope, friction 0.2 (m/s²)', 0.2, 0.1),
];
