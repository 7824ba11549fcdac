export { unreliableHost } from './unreliable-host.js';
