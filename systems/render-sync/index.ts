/** Render-sync: the positions, normals and bounds that a renderer draws. It runs after the last tick of a frame. */
import { defineSystem } from '../runtime/system.js';
import { drawBodies } from './draw.js';

export const renderSync = defineSystem('renderSync', { after: { drawBodies } });
