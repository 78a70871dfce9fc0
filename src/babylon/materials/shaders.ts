/**
 * The shader code that the materials add to Babylon's standard shader, by hook. It is written once, in the part
 * of GLSL that `toWgsl` can translate: no functions, no `?:`, and no assignment to a swizzle.
 */

export type Hooks = Readonly<Record<string, string>>;

/** The hooks of each stage. */
export interface Shader {
  vertex?: Hooks;
  fragment?: Hooks;
}

/**
 * Turns the normal to the side that is seen. The screen's derivatives give that side whatever the winding,
 * under a mirrored parent and inside a MirrorTexture, where Babylon's twoSidedLighting goes black.
 */
const FACE_THE_CAMERA = `
  vec3 seenSide = cross(dFdx(vPositionW), dFdy(vPositionW)) * vEyePosition.w;
  float facing = 2.0 * step(0.0, dot(normalW, seenSide)) - 1.0;
`;

/**
 * Tilts the normal by the height's gradient over the surface, which needs no tangents.
 * Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU" (2010).
 * billowValues holds the height scale, the normal scale, and the size of a texel.
 */
const TILT = `
  vec2 stepU = vec2(billowValues.z, 0.0);
  vec2 stepV = vec2(0.0, billowValues.w);
  vec2 slope = vec2(
    texture2D(billowHeight, vBillowUV + stepU).r - texture2D(billowHeight, vBillowUV - stepU).r,
    texture2D(billowHeight, vBillowUV + stepV).r - texture2D(billowHeight, vBillowUV - stepV).r
  ) * billowValues.x * billowValues.y / (2.0 * billowValues.zw);
  vec3 acrossX = cross(dFdy(vBillowBase), normalW);
  vec3 acrossY = cross(normalW, dFdx(vBillowBase));
  float area = dot(dFdx(vBillowBase), acrossX);
  vec3 gradient = dot(slope, dFdx(vBillowUV)) * acrossX + dot(slope, dFdy(vBillowUV)) * acrossY;
  normalW = normalize(max(abs(area), 1e-18) * normalW - sign(area) * gradient);
  baseColor = vec4(baseColor.rgb * mix(1.0 - 0.25 * min(billowValues.y, 1.0), 1.0, texture2D(billowHeight, vBillowUV).r), baseColor.a);
`;

/** The fragment hooks of a two-sided surface. `surface` may change normalW and baseColor; `finish` gives the colour. */
function fragment(parts: { declare?: string; surface?: string; finish?: string }): Hooks {
  return {
    CUSTOM_FRAGMENT_DEFINITIONS: parts.declare ?? '',
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: `${FACE_THE_CAMERA}${parts.surface ?? ''}\nnormalW = normalW * facing;`,
    CUSTOM_FRAGMENT_BEFORE_FOG: parts.finish ?? '',
  };
}

const paint = (rgb: string): string => `color = vec4(${rgb}, color.a);`;

function relief(displace: string): Shader {
  const declare = 'varying vec2 vBillowUV;\nvarying vec3 vBillowBase;\nuniform sampler2D billowHeight;';
  return {
    vertex: {
      CUSTOM_VERTEX_DEFINITIONS: declare,
      CUSTOM_VERTEX_UPDATE_WORLDPOS: `
        vBillowUV = vec2(0.0);
        vBillowBase = worldPos.xyz;
        #ifdef UV1
        vBillowUV = (billowMatrix * vec4(uvUpdated, 1.0, 0.0)).xy;
        #ifdef NORMAL
        ${displace}
        #endif
        #endif
      `,
    },
    // A bump is sunk on the back. A displacement is raised on the side that is seen, so it is tilted from that side.
    fragment: fragment({
      declare,
      surface: displace ? `normalW = normalW * facing;\nfacing = 1.0;${TILT}` : TILT,
    }),
  };
}

export const PLAIN: Shader = { fragment: fragment({}) };

/** billowValues holds the ambient colour, which Babylon's own ambient term would multiply by the scene's: black by default. */
export const BLINN_PHONG: Shader = {
  fragment: fragment({ finish: paint('color.rgb + billowValues.rgb * baseColor.rgb') }),
};

export const BUMP: Shader = relief('');

/** It rises on the side that is seen, or lit, as a quilt does on both. Otherwise it would sink into what it lies on. */
export const DISPLACEMENT: Shader = relief(`
  vec3 billowInView = (view * vec4(vNormalW, 0.0)).xyz;
  float billowPerspective = dot(normalize((view * worldPos).xyz), billowInView);
  float billowParallel = abs(billowInView.z) * sign((viewProjection * vec4(vNormalW, 0.0)).z);
  float billowIsParallel = step(abs((viewProjection * worldPos).w - 1.0), 1e-6);
  float billowSide = clamp(-8.0 * mix(billowPerspective, billowParallel, billowIsParallel), -1.0, 1.0);
  float billowRise = billowSide * billowValues.x * textureLod(billowHeight, vBillowUV, 0.0).r;
  worldPos = worldPos + vec4(vNormalW * billowRise, 0.0);
`);

/** A perfect mirror would show no shadow; this one dims, as a slightly dusty one does. billowValues is the tint. */
export const MIRROR: Shader = {
  fragment: fragment({
    finish: `
      float sunlit = 1.0;
      #ifdef SHADOWS
      sunlit = mix(0.4, 1.0, aggShadow);
      #endif
      ${paint('(reflectionColor.rgb * sunlit + finalSpecular) * billowValues.rgb')}
    `,
  }),
};

/** billowValues.x is 1 for view space. */
export const NORMALS: Shader = {
  fragment: fragment({
    finish: `
      vec3 inView = (view * vec4(normalW, 0.0)).xyz;
      ${paint('0.5 + 0.5 * mix(normalW, vec3(inView.xy, abs(inView.z)), billowValues.x)')}
    `,
  }),
};

/**
 * BILLOW_BODY hides the edges of a mesh whose springs are drawn in their place. A bare `discard` would let the
 * compiler drop the shader's output, and WebGL would then refuse each draw with a warning.
 */
export const WIREFRAME: Shader = {
  fragment: {
    CUSTOM_FRAGMENT_BEFORE_FOG: `#ifdef BILLOW_BODY\nif (diffuseColor.r >= 0.0) { discard; }\n#endif\n${paint('diffuseColor')}`,
  },
};

/** billowValues holds the near and far distances. */
export const DEPTH: Shader = {
  fragment: {
    CUSTOM_FRAGMENT_BEFORE_FOG: `
      float farness = (distance(vEyePosition.xyz, vPositionW) - billowValues.x) / (billowValues.y - billowValues.x);
      ${paint('diffuseColor * mix(vec3(1.0), vec3(0.02, 0.03, 0.08), smoothstep(0.0, 1.0, farness))')}
    `,
  },
};

/** billowValues.x is the strain that shows as red. */
export const STRAIN: Shader = {
  vertex: {
    CUSTOM_VERTEX_DEFINITIONS:
      '#ifdef BILLOW_BODY\nattribute float billowStrain;\n#endif\nvarying float vBillowHeat;',
    CUSTOM_VERTEX_MAIN_END: `
      vBillowHeat = 0.0;
      #ifdef BILLOW_BODY
      vBillowHeat = billowStrain / billowValues.x;
      #endif
    `,
  },
  fragment: fragment({
    declare: 'varying float vBillowHeat;',
    surface: `
      vec4 ramp = clamp(4.0 * vBillowHeat - vec4(0.0, 1.0, 2.0, 3.0), vec4(0.0), vec4(1.0));
      vec3 cool = mix(mix(vec3(0.2, 0.33, 0.85), vec3(0.1, 0.68, 0.85), ramp.x), vec3(0.45, 0.88, 0.4), ramp.y);
      baseColor = vec4(mix(mix(cool, vec3(1.0, 0.78, 0.15), ramp.z), vec3(0.92, 0.13, 0.1), ramp.w), baseColor.a);
    `,
    // Half of the colour needs no light, so that the map can be read in the shade.
    finish: paint('mix(color.rgb, baseColor.rgb, 0.5)'),
  }),
};
