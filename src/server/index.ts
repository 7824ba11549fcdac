export { type RunningServer, type ServerOptions, startServer } from './app.js';
export type { ParapetOptions } from './options.js';
export { parapet, parapet as default } from './plugin.js';
