/** What solving each thread directly gives at default settings. */
import { describe, expect, test } from 'vitest';
import { createSimulation, fabrics, grid } from '../../src/index.js';
import {
  along,
  fastest,
  G,
  largestGap,
  level,
  lowest,
  mean,
  meanStrain,
  steps,
  strains,
  vacuum,
} from '../support/sheets.js';

const onRim = ({ x, z }) => Math.min(x, z) < 1e-4 || Math.max(x, z) > 1 - 1e-4;

function stepsToSleep(simulation, most) {
  for (let tick = 0; tick < most && (tick === 0 || simulation.stats.awakeBodies > 0); tick++)
    simulation.step();
}

/** A surface of revolution about y, in quads. `profile` gives a radius and a height from 0 to 1. Its seam and poles weld. */
function lathe(around, rows, profile) {
  const positions = [];
  const indices = [];
  for (let p = 0; p < around * rows; p++) {
    const [column, row] = [p % around, Math.floor(p / around)];
    const [radius, y] = profile(row / (rows - 1));
    const angle = (2 * Math.PI * column) / around;
    positions.push(radius * Math.cos(angle), y, radius * Math.sin(angle));
    const beside = row * around + ((column + 1) % around);
    if (row < rows - 1) indices.push(p, beside, p + around, beside, beside + around, p + around);
  }
  return { positions, indices };
}

describe('stretch', () => {
  test('a hung 64 × 64 sheet of rigid threads stays under 0.1%', () => {
    const simulation = createSimulation();
    const body = simulation.addCloth({ mesh: level(64), pins: [0, 63], fabric: { structural: Infinity } });
    for (let sample = 0; sample < 8; sample++) {
      steps(simulation, 15);
      expect(meanStrain(body)).toBeLessThan(1e-3);
    }
  });

  test('a 72 × 48 silk flag in 10 m/s stays under 1%, and on its pole', () => {
    const simulation = createSimulation();
    simulation.addWind({ velocity: [10, 0, 0] });
    const body = simulation.addCloth({
      mesh: grid({ u: [1.5, 0, 0], v: [0, -1, 0], points: [72, 48] }),
      fabric: fabrics.silk,
      pins: (p) => p.x === 0,
      tearing: true,
    });
    for (let sample = 0; sample < 12; sample++) {
      steps(simulation, 15);
      expect(meanStrain(body)).toBeLessThan(0.01);
    }
    expect(body.particleCount).toBe(72 * 48);
  });

  test('a shaken skirt of quads stays under 0.5%', () => {
    const simulation = createSimulation();
    const body = simulation.addCloth({ mesh: lathe(40, 24, (t) => [0.15 + 0.25 * t, -0.9 * t]) });
    const waist = simulation.addAnchor({ position: [0, 0, 0] });
    body.pin((p) => p.y > -1e-4, waist);
    const samples = Array.from({ length: 120 }, (_, tick) => {
      waist.moveTo([0.2 * Math.sin(tick / 5), 0, 0]);
      simulation.step();
      return tick % 10 ? 0 : meanStrain(body);
    });
    expect(Math.max(...samples)).toBeLessThan(0.005);
  });

  test('a closed bag hung from the pole where its threads meet holds its length, and comes to rest', () => {
    const simulation = createSimulation();
    const mesh = lathe(24, 17, (t) => [0.3 * Math.sin(Math.PI * t), 0.3 * Math.cos(Math.PI * t)]);
    const body = simulation.addCloth({ mesh, pins: (p) => p.y > 0.299, fabric: { damping: 3 } });
    stepsToSleep(simulation, 900);
    expect(body.asleep).toBe(true);
    expect(mean(strains(body).map((strain) => Math.max(0, strain)))).toBeLessThan(0.002);
  });
});

test('a sheet on four corners sags as far as force springs do at 200 substeps', () => {
  const sag = (settings, def) => {
    const simulation = createSimulation(settings);
    const fabric = { damping: 5, maxStretch: Infinity };
    const body = simulation.addCloth({ mesh: level(20), pins: [0, 19, 380, 399], fabric, ...def });
    steps(simulation, 180);
    return lowest(body);
  };
  const right = sag({ substeps: 200 }, { springs: 'force', tethers: false });
  expect(Math.abs(sag({}, {}) / right - 1)).toBeLessThan(0.05);
});

describe('an awning at rest', () => {
  /** How far it moves while `disturb` is called for 30 ticks. */
  function leap(disturb) {
    const simulation = createSimulation({ sleeping: false });
    const body = simulation.addCloth({ mesh: level(40), pins: onRim, fabric: { damping: 4 } });
    const ball = simulation.addCollider({ shape: 'sphere', radius: 0.03, position: [0.97, -0.1, -3] });
    steps(simulation, 150);
    const rest = body.positions();
    const gaps = Array.from({ length: 30 }, (_, tick) => {
      disturb(simulation, ball, tick);
      simulation.step();
      return largestGap(body.positions(), rest);
    });
    return Math.max(...gaps);
  }

  test('stays still when a fast ball passes it', () => {
    expect(leap((_, ball, tick) => ball.moveTo([0.97, -0.1, tick / 2 - 2.5]))).toBeLessThan(0.005);
  });

  test('stays still when the substeps change', () => {
    expect(leap((simulation) => simulation.set({ substeps: 60 }))).toBeLessThan(0.005);
  });
});

describe('damping', () => {
  test('cloth hung by one corner stops turning, and sleeps', () => {
    const simulation = createSimulation();
    const body = simulation.addCloth({ mesh: level(16), pins: [0] });
    stepsToSleep(simulation, 90 * 60);
    expect(body.asleep).toBe(true);
  });

  test('internal damping leaves a swing alone, since that stretches nothing', () => {
    const simulation = vacuum({ sleeping: false });
    const body = simulation.addCloth({
      mesh: grid({ u: [1, 0, 0], v: [0, -0.88, 0.475], points: [32, 32] }),
      pins: (p) => p.y === 0,
      fabric: { damping: 0 },
    });
    const energy = () =>
      G * (mean(along(body.positions(), 1)) + 0.5) + 1.5 * mean([...body.velocities()].map((v) => v * v));
    const before = energy();
    steps(simulation, 240);
    expect(energy() / before).toBeGreaterThan(0.75);
    expect(energy() / before).toBeLessThan(1.01);
  });

  test('internal damping takes a bounce down as a Kelvin-Voigt damper does, by exp(−ω² τ t / 2)', () => {
    const bounce = (internalDamping) => {
      const simulation = vacuum({ gravity: [0, 0, 0], sleeping: false });
      // One cell: each lower corner is 0.25 kg on a spring of 25 N/m, so ω is 10 rad/s.
      const body = simulation.addCloth({
        mesh: level(2),
        pins: [0, 1],
        fabric: { density: 1, structural: 25, shear: 0, flexuralRigidity: 0, damping: 0, internalDamping },
      });
      body.setPositions(body.positions().map((part, i) => (i % 3 === 2 ? 1.01 * part : part)));
      steps(simulation, Math.round((60 * 2.25 * 2 * Math.PI) / 10));
      return fastest(body);
    };
    expect(bounce(0.02) / bounce(0)).toBeCloseTo(Math.exp((-100 * 0.02 * 1.414) / 2), 1);
  });

  test('a hammock carries 60 kg, and comes to rest', () => {
    const simulation = createSimulation();
    const body = simulation.addCloth({ mesh: level(21), pins: onRim, fabric: fabrics.denim });
    const ball = simulation.addCollider({
      shape: 'sphere',
      radius: 0.2,
      mass: 60,
      position: [0.5, 0.25, 0.5],
    });
    stepsToSleep(simulation, 20 * 60);
    expect(body.asleep).toBe(true);
    expect(ball.position.y).toBeGreaterThan(lowest(body) + 0.19);
    expect(lowest(body)).toBeGreaterThan(-0.4);
  });
});
