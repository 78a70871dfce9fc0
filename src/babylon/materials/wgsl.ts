/** Translates the GLSL of shaders.ts to Babylon's WGSL. Handing WebGPU plain GLSL would fetch a compiler. */

const TYPE = '(float|vec[234])';

/** In order: later rules see what earlier ones wrote. */
const RULES: readonly (readonly [RegExp, string])[] = [
  [/uniform sampler2D (\w+);/g, 'var $1Sampler: sampler;\nvar $1: texture_2d<f32>;'],
  [/\btexture2D\((\w+),/g, 'textureSample($1, $1Sampler,'],
  [/\btextureLod\((\w+),/g, 'textureSampleLevel($1, $1Sampler,'],
  [new RegExp(`(varying|attribute) ${TYPE} (\\w+);`, 'g'), '$1 $3: $2;'],
  [new RegExp(`\\b${TYPE} (\\w+) =`, 'g'), 'var $2: $1 ='],
  [/\bfloat\b/g, 'f32'],
  [/\bvec[234]\b/g, '$&f'],
  [/\bdFd([xy])\b/g, 'dpd$1'],
  [/\b(billowValues|billowMatrix)\b/g, 'uniforms.$1'],
  [/\bbillowStrain\b(?!:)/g, 'vertexInputs.$&'],
  [/\b(vEyePosition|view|viewProjection)\b/g, 'scene.$1'],
];

const VARYING = /\b(vBillow\w+|vPositionW|vNormalW)\b(?!:)/g;

export function toWgsl(glsl: string, stage: 'vertex' | 'fragment'): string {
  const translated = RULES.reduce((code, [pattern, replacement]) => code.replace(pattern, replacement), glsl);
  return translated.replace(VARYING, stage === 'vertex' ? 'vertexOutputs.$1' : 'fragmentInputs.$1');
}
