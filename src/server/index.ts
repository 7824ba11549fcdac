export { type RunningServer, type ServerOptions, startServer } from './app.js';
export { parapet, parapet as default } from './plugin.js';
export type { ParapetOptions } from './runtime/options.js';
