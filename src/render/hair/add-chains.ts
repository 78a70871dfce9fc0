import type { Body } from '../../types/body.js';
import { addBoneChain } from '../bone-chain.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';

export const addBoneChains = (context: Context, roots: Named[], def: object): Body =>
  addBoneChain(context, roots[0], def);
