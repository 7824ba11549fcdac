import manifest from '../../../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

export const MINIMUM_NODE: string = manifest.engines.node.replace('>=', '');
