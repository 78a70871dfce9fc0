/** The settings of one body. Their keys are its name, a dot and the field: `flag.density`. */
import type { Stage } from '../scenes/stage.js';
import type { Control, Range } from '../scenes/types.js';
import { clothPatterns } from '../src/babylon/index.js';
import type { Cord, Fabric, Solid } from '../src/index.js';
import { OWN, type BodyEntry } from './body-entry.js';
import { MATERIALS } from './material-cache.js';

type Slider<Field> = [field: Field, label: string, range: Range];

const STIFFNESS: Range = { min: 0.1, max: 1e5, logarithmic: 'orZero' };
const FAMILIES = ['structural', 'shear', 'bending'] as const;
/** What a family that never had a stiffness gets when it is switched on, in N/m. */
const FIRST_STIFFNESS = 10;

const SURFACE: Slider<keyof Fabric & keyof Solid & keyof Cord>[] = [
  ['damping', 'damping 1/s', { min: 0, max: 10 }],
  ['thickness', 'thickness m', { min: 0.001, max: 0.05, logarithmic: true }],
  ['friction', 'friction', { min: 0, max: 2 }],
];
const FABRIC: Slider<keyof Fabric>[] = [
  ...FAMILIES.map((family): Slider<keyof Fabric> => [family, `${family} N/m`, STIFFNESS]),
  ['flexuralRigidity', 'hinges N·m', { min: 1e-7, max: 0.1, logarithmic: 'orZero' }],
  ['maxStretch', 'most stretch', { min: 1, max: 4 }],
  ['internalDamping', 'int. damping s', { min: 0, max: 0.2 }],
  ['density', 'density kg/m²', { min: 0.01, max: 2000, logarithmic: true }],
  ...SURFACE,
];
const SOLID: Slider<keyof Solid>[] = [
  ['stiffness', 'stiffness Pa', { min: 1e3, max: 1e7, logarithmic: true }],
  ['volumeStiffness', 'volume Pa', { min: 1e3, max: 1e8, logarithmic: true }],
  ['viscosity', 'viscosity Pa·s', { min: 1, max: 1e4, logarithmic: 'orZero' }],
  ['density', 'density kg/m³', { min: 10, max: 5000, logarithmic: true }],
  ...SURFACE,
];
const CORD: Slider<keyof Cord>[] = [
  ['stiffness', 'stiffness N', { min: 10, max: 1e7, logarithmic: true }],
  ['flexuralRigidity', 'rigidity N·m²', { min: 1e-7, max: 10, logarithmic: 'orZero' }],
  ['density', 'density kg/m', { min: 0.001, max: 10, logarithmic: true }],
  ...SURFACE,
];

function sliders({ body }: BodyEntry, part: 'solid' | 'cord', list: Slider<string>[]): Control[] {
  return list.map(([key, label, range]) => ({
    type: 'number',
    key,
    label,
    ...range,
    get: () => Reflect.get(body.settings[part]!, key),
    set: (value) => body.set({ [part]: { [key]: value } }),
  }));
}

function fabricSliders(stage: Stage, { body }: BodyEntry): Control[] {
  return FABRIC.map(([key, label, range]) => {
    const field = stage.fabricField(body, key);
    return {
      type: 'number',
      key,
      label,
      ...range,
      get: () => field.value,
      set: (value) => (field.value = value),
    };
  });
}

function familySwitch(stage: Stage, { body }: BodyEntry, family: (typeof FAMILIES)[number]): Control {
  const stiffness = stage.fabricField(body, family);
  const usual = stiffness.value || FIRST_STIFFNESS;
  return {
    type: 'flag',
    key: `${family}Springs`,
    label: `${family} springs`,
    implied: () => stiffness.value > 0,
    get: () => stiffness.on && stiffness.value > 0,
    set(on) {
      if (on) stiffness.value ||= usual;
      if (stiffness.value > 0) stiffness.on = on;
    },
  };
}

function clothControls(stage: Stage, entry: BodyEntry): Control[] {
  const { body } = entry;
  const controls: Control[] = [
    ...fabricSliders(stage, entry),
    ...FAMILIES.map((family) => familySwitch(stage, entry, family)),
    {
      type: 'choice',
      key: 'springs',
      label: 'spring model',
      options: ['constraint', 'force'],
      get: () => body.settings.springs!,
      set: (springs) => body.set({ springs: springs as 'constraint' | 'force' }),
    },
  ];
  if (!body.settings.pressure) return controls;
  const get = (): number => body.settings.pressure!;
  const set = (pressure: number): void => body.set({ pressure });
  return [{ type: 'number', key: 'pressure', label: 'pressure Pa', min: 0, max: 500, get, set }, ...controls];
}

function appearanceControls(entry: BodyEntry): Control[] {
  const material: Control = {
    type: 'choice',
    key: 'material',
    label: 'material',
    options: [OWN, ...MATERIALS],
    get: () => entry.material,
    set: (name) => entry.setAppearance(name, entry.texture),
  };
  const texture: Control = {
    type: 'choice',
    key: 'texture',
    label: 'texture',
    options: [OWN, ...clothPatterns],
    get: () => entry.texture,
    set: (name) => entry.setAppearance(entry.material === 'texture' ? 'texture' : OWN, name),
  };
  // Setting a texture resets a material that would hide it, so a URL must set the texture first.
  return entry.hasUvs ? [texture, material] : [material];
}

export function bodyControls(stage: Stage, entry: BodyEntry): Control[] {
  const { body, name } = entry;
  const modes = { auto: 'auto', off: false, particles: true, surface: 'surface' } as const;
  const controls: Control[] = [
    ...appearanceControls(entry),
    ...(body.kind === 'cloth' ? clothControls(stage, entry) : []),
    ...(body.kind === 'softBody' ? sliders(entry, 'solid', SOLID) : []),
    ...(body.kind === 'rope' ? sliders(entry, 'cord', CORD) : []),
    {
      type: 'flag',
      key: 'tearing',
      label: 'tearing',
      get: () => body.settings.tearing !== false,
      set: (tearing) => body.set({ tearing }),
    },
    {
      type: 'choice',
      key: 'selfCollision',
      label: 'self-collision',
      options: Object.keys(modes),
      get: () => Object.entries(modes).find(([, mode]) => mode === body.settings.selfCollision)![0],
      set: (mode) => body.set({ selfCollision: modes[mode as keyof typeof modes] }),
    },
  ];
  return controls.map((control) => ({ ...control, key: `${name}.${control.key}` }));
}
