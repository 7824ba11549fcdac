export { hiddenVirtualHost } from './hidden-virtual-host.js';
export { zoneTransfer } from './zone-transfer.js';
