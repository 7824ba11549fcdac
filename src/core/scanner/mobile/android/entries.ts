export const MANIFEST = 'AndroidManifest.xml';
export const RESOURCE_TABLE = 'resources.arsc';
