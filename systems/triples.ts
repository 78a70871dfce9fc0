export * from '../components/math/vector.js';
