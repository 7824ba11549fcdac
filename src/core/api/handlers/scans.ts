import { isAtFolder } from '../../access/accounts/actor.js';
import { audit } from '../../access/accounts/audit.js';
import { chooseProject, isMember } from '../../access/projects/access.js';
import { widestTierOf } from '../../access/projects/team-seats.js';
import { listed } from '../../platform/store/paging.js';
import { assertTier } from '../../results/scans/choose-steps.js';
import { cancelScan, deleteScan, purgeDeletedScans, restoreScan } from '../../results/scans/lifecycle.js';
import { chooseScan, getScanEntry, searchScans } from '../../results/scans/list.js';
import { phasesOf } from '../../results/scans/phases.js';
import { planScan } from '../../results/scans/plan-scan.js';
import { previewOf } from '../../results/scans/preview.js';
import { addSteps, allowWithheld, resumeScan } from '../../results/scans/reopen.js';
import { submitPracticeScan, submitScan } from '../../results/scans/submit.js';
import { testSignIn } from '../../results/scans/test-sign-in.js';
import { storeApp, storeUpload } from '../../results/scans/uploads.js';
import { watchScan } from '../../results/scans/watch.js';
import { siteOf } from '../../scanner/places/location.js';
import { DEFAULT_PROJECT } from '../../shared/catalogue/projects.js';
import {
  MAX_PER_PAGE,
  type ResponseOf,
  type ScanEntry,
  type ScanOrder,
} from '../../shared/contracts/api/index.js';
import { ACTIVE_STATUSES, isActive } from '../../shared/contracts/scan.js';
import { UPLOAD_READERS } from '../../shared/contracts/upload.js';
import { ParapetError } from '../../shared/support/errors.js';
import { type Handlers, requesterOf, type UserContext } from '../context.js';
import { requestOfOrder } from './scan-order.js';

export const handlers: Handlers<'scans'> = {
  startScan: start,
  startLiveScan: start,
  startJob: start,

  previewScan: async ({ store, actor }, order) =>
    previewOf(await planScan(store.db, await requestOfOrder(store, actor, order), actor)),

  testSignIn: async ({ store, actor, signal }, order) => ({
    identities: await testSignIn(store.db, await requestOfOrder(store, actor, order), actor, signal),
  }),

  async startPracticeScan(context) {
    const { store, site, dispatch } = context;
    if (!dispatch) throw new ParapetError('Only a server has a practice site. Run "parapet demo".');
    return handOver(context, await submitPracticeScan(store, site.practiceOrigins, requesterOf(context)));
  },

  async upload({ store, actor }, upload) {
    assertTier(UPLOAD_READERS[upload.kind], await widestTierOf(store.db, actor));
    return { path: await storeUpload(store, actor, upload) };
  },

  async uploadApp({ store, actor, files: [file, another] = [], signal }) {
    assertTier(UPLOAD_READERS.app, await widestTierOf(store.db, actor));
    if (!file?.path || another) throw new ParapetError('Give one APK or IPA.');
    const { readApp } = await import('../../scanner/mobile/read-app.js');
    const app = await readApp({ name: file.name, path: file.path }, signal);
    return {
      path: await storeApp(store, actor, app),
      platform: app.platform,
      id: app.id,
      version: app.version,
    };
  },

  async listScans({ store: { db }, actor }, { project = [DEFAULT_PROJECT], all, ...search }) {
    if (search.deleted || isAtFolder(actor)) await purgeDeletedScans(db);
    const projects = all
      ? undefined
      : await Promise.all(project.map((given) => chooseProject(db, actor, given, 'read')));
    const { completedToday, ...page } = await searchScans(db, actor, {
      ...search,
      projectIds: projects?.map(({ id }) => id),
    });
    return { ...listed('scans', page), completed_today: completedToday };
  },

  async listActiveScans({ store: { db }, actor }) {
    const own = await db.selectFrom('projects').select('id').where(isMember(actor, 'projects.id')).execute();
    const search = {
      projectIds: own.map(({ id }) => id),
      status: ACTIVE_STATUSES,
      page: 1,
      limit: MAX_PER_PAGE,
    } as const;
    return { scans: (await searchScans(db, actor, search)).items };
  },

  getScan: async ({ store: { db }, actor }, wanted) =>
    getScanEntry(db, await chooseScan(db, actor, wanted, 'read')),

  getLiveStatus: statusOf,
  getJobStatus: statusOf,

  watchScan: async ({ store: { db }, actor, signal }, { id, after, follow }) =>
    watchScan(db, await chooseScan(db, actor, { id }, 'read'), { signal, after, follows: follow }),

  async cancelScan({ store: { db }, actor }, wanted) {
    const id = await chooseScan(db, actor, wanted, 'change');
    if (isActive((await getScanEntry(db, id)).status)) await audit(db, actor, 'scan.cancel', id);
    await cancelScan(db, id);
    return getScanEntry(db, id);
  },

  async resumeScan(context, { credentials, max_time: maxTime, har, ...wanted }) {
    const id = await chooseScan(context.store.db, context.actor, wanted, 'change');
    await resumeScan(context.store, id, { credentials, maxTime, har, requester: requesterOf(context) });
    return handOver(context, id);
  },

  async addSteps(
    context,
    { credentials, max_time: maxTime, har, steps, authorized: isAuthorized, ...wanted },
  ) {
    const id = await chooseScan(context.store.db, context.actor, wanted, 'change');
    await addSteps(context.store, id, steps, {
      credentials,
      maxTime,
      har,
      isAuthorized,
      requester: requesterOf(context),
    });
    return handOver(context, id);
  },

  async allowWithheld(context, { credentials, max_time: maxTime, har, requests, submit, ...wanted }) {
    const id = await chooseScan(context.store.db, context.actor, wanted, 'change');
    const options = { credentials, maxTime, har, requester: requesterOf(context) };
    const allowed = await allowWithheld(context.store, id, { requests, submit }, options);
    return { ...(await handOver(context, id)), allowed: allowed.length };
  },

  deleteScan: async ({ store: { db }, actor }, wanted) =>
    deleteScan(db, await chooseScan(db, actor, wanted, 'change'), actor),

  async restoreScan({ store: { db }, actor }, wanted) {
    const id = await chooseScan(db, actor, { ...wanted, deleted: true }, 'change');
    await restoreScan(db, id, actor);
    return getScanEntry(db, id);
  },
};

export async function start(context: UserContext, order: ScanOrder): Promise<ScanEntry> {
  const { store, actor, signal } = context;
  const request = await requestOfOrder(store, actor, order);
  return handOver(context, await submitScan(store, request, { requester: requesterOf(context), signal }));
}

function handOver({ store, dispatch }: UserContext, scanId: string): Promise<ScanEntry> {
  dispatch?.(scanId);
  return getScanEntry(store.db, scanId);
}

async function statusOf(
  { store: { db }, actor }: UserContext,
  wanted: { id: string },
): Promise<ResponseOf<'getJobStatus'>> {
  const scan = await getScanEntry(db, await chooseScan(db, actor, wanted, 'read'));
  return { ...scan, hostname: siteOf(scan.target)?.host ?? scan.target, phases: phasesOf(scan) };
}
