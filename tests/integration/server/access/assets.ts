import type { Calls, World } from './world.js';

export async function assetsCalls({ alice, project, lab }: World): Promise<Calls> {
  const { id } = await alice.call('getAsset', { id: '127.0.0.1', project });
  await alice.call('updateAsset', { id, target: lab.origin });
  let made = 0;
  const another = () => ({ project, target: `host-${made++}.invalid` });
  return {
    listAssets: ['read', () => ({ project })],
    listAssetTags: ['read', () => ({ project })],
    exportAssets: ['read', () => ({ project })],
    getAsset: ['read', () => ({ id })],
    createAsset: ['change', another],
    updateAsset: ['change', () => ({ id, tags: ['shop'] })],
    deleteAsset: ['change', async () => ({ id: (await alice.call('createAsset', another())).id })],
    importAssets: ['change', () => ({ project })],
    scanAsset: ['scan', () => ({ id, steps: ['web_crawl'], browser: false })],
  };
}
