/** The wind at a point: a zone's velocity, plus gusts and eddies, faded at the edge of its region and in shelters. */
import { Region } from '../../../components/enums';
import { FLUTTER_STALL_SINE, FLUTTER_TURBULENCE } from '../../tolerances/wind';
import { BodyRecord, isCloth } from '../layout/body';
import { WindRecord } from '../layout/wind';
import {
  add,
  addProduct,
  cross,
  dot,
  lane0,
  length,
  lesser,
  mul,
  scale,
  splat,
  spread0,
  spread1,
  spread2,
  sub,
  sums,
  TINY,
  vector,
  zero,
} from '../math/vector';
import { List, reserveList } from '../memory';

/** Close to sin(2π t), within 0.001, and the same on every machine. */
// @inline
function wave(turns: v128): v128 {
  const t = sub(turns, f32x4.nearest(turns));
  const parabola = mul(t, sub(splat(8), mul(splat(16), f32x4.abs(t))));
  return mul(parabola, addProduct(splat(0.775), f32x4.abs(parabola), splat(0.225)));
}

// The eddies are four plane waves, one in each lane, from about 3 m to 0.5 m long. They drift with the air (Taylor's
// frozen turbulence) and slowly change. These are their wave vectors, in turns a metre, and their rates in turns a
// second.
// @inline
function wavesX(): v128 {
  return f32x4(0.23, -0.47, 0.83, -1.31);
}
// @inline
function wavesY(): v128 {
  return f32x4(0.11, 0.31, -0.52, -0.74);
}
// @inline
function wavesZ(): v128 {
  return f32x4(-0.19, -0.41, -0.71, 1.17);
}
// @inline
function rates(): v128 {
  return f32x4(0.13, 0.21, 0.34, 0.55);
}

/**
 * The fraction of a turn in each lane of `factors × amount`, taken in doubles so that far places and late times stay
 * smooth.
 */
function fraction(factors: v128, amount: f64): v128 {
  const low = f64x2.mul(f64x2.promote_low_f32x4(factors), f64x2.splat(amount));
  const high = f64x2.mul(
    f64x2.promote_low_f32x4(v128.shuffle<f32>(factors, factors, 2, 3, 2, 3)),
    f64x2.splat(amount),
  );
  const first = f32x4.demote_f64x2_zero(f64x2.sub(low, f64x2.floor(low)));
  return v128.shuffle<f32>(first, f32x4.demote_f64x2_zero(f64x2.sub(high, f64x2.floor(high))), 0, 1, 4, 5);
}

/** Eases from 0 to 1. */
// @inline
function smoothstep(t: f32): f32 {
  return t * t * (3 - 2 * t);
}

/** How much of the zone there is at a point, from the origin (x, y, z): 0 outside, easing to 1 over the falloff. */
// @inline
function strength(wind: WindRecord, x: f64, y: f64, z: f64, point: v128): f32 {
  if (wind.region === Region.everywhere) return 1;
  const offset = add(point, vector(f32(x - wind.centerX), f32(y - wind.centerY), f32(z - wind.centerZ)));
  const margins = sub(wind.reach, f32x4.abs(offset));
  const depth =
    wind.region === Region.ball
      ? lane0(wind.reach) - length(offset)
      : lane0(lesser(lesser(margins, spread1(margins)), spread2(margins)));
  if (!(depth >= 0)) return 0;
  if (depth >= wind.falloff) return 1;
  return smoothstep(depth / wind.falloff);
}

/** The wind at a point where it is not the same all over. `eddies` are those of a wind of 1 m/s. */
// @inline
function unevenWind(wind: WindRecord, x: f64, y: f64, z: f64, point: v128, eddies: v128): v128 {
  let velocity = wind.velocity;
  for (let i: u32 = 0; i < wind.frontCount; i++) {
    const front = wind.fronts[i];
    const passed = f32(front.progress - max<f64>(0, front.delay + dot(front.slowness, point)));
    const rise: f32 = 1 - abs<f32>(2 * passed - 1);
    if (rise > 0) velocity = addProduct(velocity, front.velocity, splat(smoothstep(rise)));
  }
  let exposure = strength(wind, x, y, z, point);
  for (let i: u32 = 0; i < wind.shelterCount; i++)
    exposure *= 1 - wind.shelters[i].shelter * strength(wind.shelters[i], x, y, z, point);
  return scale(addProduct(velocity, eddies, splat(length(velocity))), exposure);
}

/** Adds the zone's wind at `count` points, measured from the origin (x, y, z), to `air`. */
function sample(
  wind: WindRecord,
  x: f64,
  y: f64,
  z: f64,
  points: List<v128>,
  air: List<v128>,
  count: u32,
  turbulence: f32,
): void {
  const drifted = add(
    add(fraction(wavesX(), x - wind.driftX), fraction(wavesY(), y - wind.driftY)),
    fraction(wavesZ(), z - wind.driftZ),
  );
  const phase = add(drifted, fraction(f32x4(0.618034, 0.414214, 0.732051, 0.236068), wind.seed));
  // Each component of the wind has the same four waves, at phases that move apart over time.
  const phaseX = add(phase, fraction(rates(), wind.time + 3));
  const phaseY = add(phase, fraction(rates(), 7 - 0.71 * wind.time));
  const phaseZ = add(phase, fraction(rates(), 12 + 0.37 * wind.time));
  // Longer waves are stronger. Together they give an RMS of `turbulence` times the speed.
  const uneven = wind.region !== Region.everywhere || wind.frontCount + wind.shelterCount > 0;
  const eddy = uneven ? turbulence : turbulence * length(wind.velocity);
  const amplitudes = scale(f32x4(0.5, 0.43, 0.37, 0.31), eddy);
  for (let p: u32 = 0; p < count; p++) {
    const point = points[p];
    let eddies = zero();
    if (eddy > 0) {
      const turns = addProduct(
        addProduct(mul(wavesX(), spread0(point)), wavesY(), spread1(point)),
        wavesZ(),
        spread2(point),
      );
      const alongX = mul(wave(add(turns, phaseX)), amplitudes);
      const alongY = mul(wave(add(turns, phaseY)), amplitudes);
      eddies = sums(alongX, alongY, mul(wave(add(turns, phaseZ)), amplitudes), zero());
    }
    air[p] = add(air[p], uneven ? unevenWind(wind, x, y, z, point, eddies) : add(wind.velocity, eddies));
  }
}

/** A flag flutters even in steady air, by the vortices that it sheds. Eddies stand in for those. */
function turbulenceRound(body: BodyRecord, wind: WindRecord): f32 {
  if (
    wind.turbulence >= FLUTTER_TURBULENCE ||
    !isCloth(body) ||
    body.surface.closed ||
    body.particles.pinCount === 0
  )
    return wind.turbulence;
  let facing: f32 = 0;
  let area: f32 = 0;
  // About two hundred triangles are sample enough.
  const stride = 3 * ((body.surface.triangleCount >> 8) | 1);
  for (let i: u32 = 0; i < 3 * body.surface.triangleCount; i += stride) {
    const corner = body.particles.position[body.surface.triangles[i]];
    const normal = cross(
      sub(body.particles.position[body.surface.triangles[i + 1]], corner),
      sub(body.particles.position[body.surface.triangles[i + 2]], corner),
    );
    facing += abs<f32>(dot(normal, wind.velocity));
    area += length(normal);
  }
  const raised = FLUTTER_TURBULENCE * (1 - facing / (FLUTTER_STALL_SINE * area * length(wind.velocity)));
  return raised > wind.turbulence ? raised : wind.turbulence;
}

/** The systems clear `windy` at the start of a tick. A body that no wind ever reaches has no list for it. */
export function beginSampling(body: BodyRecord): void {
  if (body.air.windy) return;
  body.air.windy = true;
  body.air.velocity = reserveList(body, body.air.velocity, body.particles.count);
  body.air.velocity.fillBytes(0, body.particles.count);
}

/** Adds air that rushes out from (x, y, z), in the body's frame, at a speed that falls evenly to 0 at the radius. */
export function sampleBlast(body: BodyRecord, x: f32, y: f32, z: f32, radius: f32, speed: f32): void {
  beginSampling(body);
  for (let p: u32 = 0; p < body.particles.count; p++) {
    const offset = sub(body.particles.position[p], vector(x, y, z));
    const distance = length(offset);
    if (distance > TINY && distance < radius)
      body.air.velocity[p] = addProduct(
        body.air.velocity[p],
        offset,
        splat(speed * (1 / distance - 1 / radius)),
      );
  }
}

/** Adds a zone to the wind at a body's particles, for this tick. */
export function sampleWind(body: BodyRecord, wind: WindRecord): void {
  beginSampling(body);
  sample(
    wind,
    body.particles.originX,
    body.particles.originY,
    body.particles.originZ,
    body.particles.position,
    body.air.velocity,
    body.particles.count,
    turbulenceRound(body, wind),
  );
}

/** Puts the zone's wind at a point of the world in its `result`. */
export function windAt(wind: WindRecord, x: f64, y: f64, z: f64): void {
  const result = changetype<List<v128>>(changetype<usize>(wind) + offsetof<WindRecord>('result'));
  // The zeroed result is also the one point, which lies at the origin given.
  result[0] = zero();
  sample(wind, x, y, z, result, result, 1, wind.turbulence);
}
