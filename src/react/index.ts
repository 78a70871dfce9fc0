/**
 * Components for React Three Fiber. Their props are the options of the three.js binding's calls, and their refs the handles.
 * @module billow-physics/react
 */
export { Billow, useBillow, type BillowProps } from './billow.js';
export { Cloth, Collider, Rope, SoftBody, Wind } from './components.js';
export type { ClothProps, ColliderProps, RopeProps, SoftBodyProps, WindProps } from './components.js';
export { useRapierLink, type RapierSteps } from './rapier.js';
