// The build replaces this with the few fields and calls that the dashboard uses: see scripts/without-schemas.js.
export { endpointOf } from '../../core/shared/contracts/index.js';
