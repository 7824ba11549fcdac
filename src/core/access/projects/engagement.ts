import type { Database } from '../../platform/store/sql.js';
import { LIMITS } from '../../shared/catalogue/limits.js';
import { formatNumber, inMebibytes } from '../../shared/catalogue/units.js';
import { type Engagement, engagementSchema } from '../../shared/contracts/report.js';
import { ParapetError } from '../../shared/support/errors.js';
import { mediaTypeOfContent } from '../../shared/support/media-type.js';
import { withoutUndefined } from '../../shared/support/objects.js';
import { validate } from '../../shared/support/validate.js';

const BLANK: Engagement = { client: null, tester: null, start: null, end: null, logo: null };

export async function engagementOf(db: Database, projectId: string): Promise<Engagement> {
  const row = await db
    .selectFrom('projects')
    .select('engagement')
    .where('id', '=', projectId)
    .executeTakeFirst();
  return engagementSchema.parse({ ...BLANK, ...JSON.parse(row?.engagement ?? '{}') });
}

export async function saveEngagement(db: Database, projectId: string, whole: Engagement): Promise<void> {
  const engagement = JSON.stringify(whole);
  await db.updateTable('projects').set({ engagement }).where('id', '=', projectId).execute();
}

/** Fields that are left out keep their values. */
export async function amended(engagement: Engagement, changes: Partial<Engagement>): Promise<Engagement> {
  const result = validate(
    engagementSchema,
    { ...engagement, ...withoutUndefined(changes) },
    'report details',
  );
  if (changes.logo)
    result.logo = await logoOf(Buffer.from(changes.logo.slice(changes.logo.indexOf(',') + 1), 'base64'));
  if (result.start !== null && result.end !== null && result.end < result.start) {
    throw new ParapetError(
      `The engagement would end (${result.end}) before it starts (${result.start}). Correct one of the two days.`,
    );
  }
  return result;
}

export async function logoOf(image: Buffer): Promise<string> {
  const type = mediaTypeOfContent(image);
  if ((type !== 'image/png' && type !== 'image/jpeg') || image.length > LIMITS.logoBytes) {
    throw new ParapetError(`A logo must be a PNG or JPEG image of at most ${inMebibytes(LIMITS.logoBytes)}.`);
  }
  const { measureImage } = await import('../../shared/support/measure-image.js');
  if (!measureImage(image, LIMITS.logoPixels)) {
    throw new ParapetError(
      `The logo is damaged, or has more than ${formatNumber(LIMITS.logoPixels)} pixels. Save it again, smaller.`,
    );
  }
  return `data:${type};base64,${image.toString('base64')}`;
}
