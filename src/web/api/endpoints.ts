// The build replaces this with the same table less its schemas: see scripts/without-schemas.js.
export { endpointOf } from '../../core/shared/contracts/index.js';
