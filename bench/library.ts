/** Billow as it ships: the benchmark measures the build in dist/, through its public API. */
export * as library from '../dist/src/index.js';
