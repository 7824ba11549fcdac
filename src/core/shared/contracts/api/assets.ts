import * as z from 'zod';
import { ASSET_LIMITS } from '../../catalogue/assets.js';
import {
  assetDetailSchema,
  assetFieldsSchema,
  assetFilterSchema,
  assetSchema,
  assetStatsSchema,
  tagSchema,
} from '../asset.js';
import { idSchema, PAGED, PAGING, projectRefSchema, route } from './endpoint.js';
import { scanEntrySchema, scanOrderSchema } from './scans.js';

/** Its id. With `project`, or in the default one, also its name, host or address. */
const oneAsset = z.strictObject({ id: idSchema, project: projectRefSchema });

const inProject = assetFilterSchema.extend({ project: projectRefSchema });

export const ASSETS = {
  listAssets: route('GET', '/api/v1/assets', {
    summary: "A page of a project's assets, and the figures of all of them",
    access: 'user',
    follows: ['assets', 'scans', 'findings', 'monitoring', 'warnings', 'time'],
    input: inProject.extend(PAGING),
    response: z.object({ assets: z.array(assetSchema), stats: assetStatsSchema, ...PAGED }),
  }),
  listAssetTags: route('GET', '/api/v1/asset-tags', {
    summary: "The tags of a project's assets",
    access: 'user',
    follows: ['assets'],
    input: z.strictObject({ project: projectRefSchema }),
    response: z.object({ tags: z.array(z.object({ tag: z.string(), count: z.int() })) }),
  }),
  exportAssets: route('GET', '/api/v1/assets/export', {
    summary: 'All assets that pass a filter, as CSV',
    access: 'user',
    isHeavy: true,
    input: inProject,
    response: 'file',
  }),
  getAsset: route('GET', '/api/v1/assets/:id', {
    summary: 'An asset with its history',
    access: 'user',
    follows: ['assets', 'scans', 'findings', 'monitoring', 'warnings', 'time'],
    input: oneAsset,
    response: assetDetailSchema,
  }),
  createAsset: route('POST', '/api/v1/assets', {
    summary: 'Add an asset. It is not contacted',
    access: 'user',
    input: assetFieldsSchema.required({ target: true }).extend({ project: projectRefSchema }),
    response: assetDetailSchema,
  }),
  updateAsset: route('PATCH', '/api/v1/assets/:id', {
    summary: 'Change an asset. What is left out stays as it is',
    access: 'user',
    input: oneAsset.extend(assetFieldsSchema.shape),
    response: assetDetailSchema,
  }),
  deleteAsset: route('DELETE', '/api/v1/assets/:id', {
    summary: 'Remove an asset. Its findings stay, and a scan that sees it again adds it anew',
    access: 'user',
    input: oneAsset,
  }),
  importAssets: route('POST', '/api/v1/assets/import', {
    summary: 'Add or update the assets of a CSV or a list of targets: all of them, or none',
    access: 'user',
    isHeavy: true,
    takesFiles: true,
    input: z.strictObject({
      project: projectRefSchema,
      /** Added to every asset of the file. */
      tags: z.array(tagSchema).max(ASSET_LIMITS.tags).optional(),
    }),
    response: z.object({
      added: z.int(),
      updated: z.int(),
      unchanged: z.int(),
      /** For a scan of all that the file names, ranges included. */
      targets: z.array(z.string()),
      notices: z.array(z.string()),
    }),
  }),
  scanAsset: route('POST', '/api/v1/assets/:id/scan', {
    summary: 'Scan an asset. The body is optional, and takes the options of any scan',
    access: 'user',
    isHeavy: true,
    isLarge: true,
    input: scanOrderSchema.omit({ target: true, targets: true, asset: true }).extend({ id: idSchema }),
    response: scanEntrySchema,
  }),
};
