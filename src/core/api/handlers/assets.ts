import type { Handlers } from '../context.js';

export const handlers: Handlers<'assets'> = {};
