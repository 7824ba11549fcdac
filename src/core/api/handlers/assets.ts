import { chooseProject } from '../../access/projects/access.js';
import { chooseAsset } from '../../features/assets/choose.js';
import { getAssetDetail } from '../../features/assets/describe.js';
import { createAsset, deleteAsset, updateAsset } from '../../features/assets/edit.js';
import { listAssets, listTags } from '../../features/assets/list.js';
import { wholeTargetOf } from '../../features/assets/whole-target.js';
import { listed } from '../../platform/store/paging.js';
import { dayOf } from '../../shared/catalogue/units.js';
import { ParapetError } from '../../shared/support/errors.js';
import { safeFileName } from '../../shared/support/text.js';
import type { Handlers } from '../context.js';

export const handlers: Handlers<'assets'> = {
  async listAssets({ store: { db }, actor }, { project, ...filter }) {
    const { id } = await chooseProject(db, actor, project, 'read');
    const { stats, ...page } = await listAssets(db, id, filter);
    return { ...listed('assets', page), stats };
  },

  listAssetTags: async ({ store: { db }, actor }, { project }) => ({
    tags: await listTags(db, (await chooseProject(db, actor, project, 'read')).id),
  }),

  async exportAssets({ store: { db }, actor }, { project, ...filter }) {
    const { id, name } = await chooseProject(db, actor, project, 'read');
    const { assetsAsCsv } = await import('../../features/assets/export.js');
    return {
      name: safeFileName(`assets-${name.replace(/[\s/\\]+/g, '-')}-${dayOf()}.csv`),
      mediaType: 'text/csv; charset=utf-8',
      content: [await assetsAsCsv(db, id, filter)],
    };
  },

  getAsset: async ({ store: { db }, actor }, { id, project }) =>
    getAssetDetail(db, (await chooseAsset(db, actor, id, 'read', project)).id),

  async createAsset({ store, actor }, { project, ...fields }) {
    const { db } = store;
    const { id } = await chooseProject(db, actor, project, 'change');
    return getAssetDetail(db, await createAsset(store, actor, id, fields));
  },

  async updateAsset({ store, actor }, { id, project, ...fields }) {
    const { db } = store;
    const asset = await chooseAsset(db, actor, id, 'change', project);
    await updateAsset(store, actor, asset, fields);
    return getAssetDetail(db, asset.id);
  },

  deleteAsset: async ({ store, actor }, { id, project }) =>
    deleteAsset(store, actor, await chooseAsset(store.db, actor, id, 'change', project)),

  async importAssets({ store, actor, files: [file, another] = [] }, { project, tags }) {
    const { db } = store;
    const { id } = await chooseProject(db, actor, project, 'change');
    if (!file || another) throw new ParapetError('Give one CSV or list of targets.');
    const { importAssets } = await import('../../features/assets/import.js');
    return importAssets(store, actor, id, file, tags);
  },

  async scanAsset(context, { id, project, ...order }) {
    const asset = await chooseAsset(context.store.db, context.actor, id, 'change', project);
    const { start } = await import('./scans.js');
    return start(context, {
      ...order,
      project: asset.project_id,
      targets: [await wholeTargetOf(context.store, asset)],
      asset: asset.label ?? undefined,
    });
  },
};
