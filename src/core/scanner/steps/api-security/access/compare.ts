import { inBatches } from '../../../../shared/support/batches.js';
import { whyNoBrowser } from '../../../web/browser/tab.js';
import { marksOf } from './content.js';
import { crawl, walkApi } from './crawl.js';
import type { Exposure, Judge } from './judge.js';
import { idOfRead, type Read } from './read.js';
import { Samples } from './samples.js';
import { seedsAt } from './seeds.js';
import type { Survey } from './survey.js';

const MAX_SEEDS = 400;
const MAX_ROUNDS = 8;
const MAX_REFERRERS = 4;

/** Has each identity walk the site, and then make the others' reads. Gives what was exposed. */
export async function compareIdentities(survey: Survey, judge: Judge): Promise<Exposure[]> {
  const { unit, origin, nobody, users } = survey;
  const { reads: seeds, apis } = seedsAt(origin, unit);
  const targets = unit.plan.targets.filter((text) => URL.canParse(text) && new URL(text).origin === origin);
  const starts = targets.length > 0 ? targets : [`${origin}/`];
  await crawl(survey, nobody, starts, false);
  for (const user of users) {
    // Signed in, the sign-in page mostly leads on to where the user starts.
    const login = unit.plan.identities.find(({ name }) => name === user.name)?.login?.url;
    const own = login?.startsWith(`${origin}/`) ? [login] : [];
    await crawl(survey, user, [...starts, ...own], !whyNoBrowser(unit.plan));
    for (const operations of apis) await walkApi(survey, user, operations);
    unit.advance(1);
  }

  const samples = new Samples();
  const unmet = seeds.filter((template) => {
    const id = idOfRead(template);
    const isMet = survey.reads.has(id) || users.some((user) => user.wasOffered({ id }));
    return !isMet && users.every((user) => survey.isRead(template, user)) && samples.take(template);
  });
  if (unmet.length > MAX_SEEDS)
    survey.bounds.add(`Access control is tested on ${MAX_SEEDS} of the reads that no page links to`);
  for (const template of unmet.slice(0, MAX_SEEDS)) survey.add(template, true);

  // Each round may show an identity further ids, and so make further reads its own.
  let exposures = judge.settle();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = countViews(survey);
    const due = [...survey.reads.values()].filter((read) => isDue(read, survey, judge));
    await inBatches(due, (read) => replay(read, survey));
    exposures = judge.settle();
    await inBatches(exposures, (exposure) => askReferrers(exposure, survey));
    if (countViews(survey) === before) break;
    exposures = judge.settle();
  }
  await inBatches(
    [...new Map(exposures.map((one) => [`${one.read.id} ${one.owner.name}`, one])).values()],
    (one) => dropPassingMarks(one, survey),
  );
  return judge.settle();
}

/** A read is replayed only if it is some identity's own, so no id is ever guessed. */
function isDue(read: Read, { users, visitors }: Survey, judge: Judge): boolean {
  if (visitors.every(({ name }) => read.views.has(name))) return false;
  return users.some(
    (user) => (user.gets(read) || (read.isComposed && !user.viewOf(read))) && judge.isFor(read, user),
  );
}

async function replay(read: Read, survey: Survey): Promise<void> {
  const { nobody, users } = survey;
  await survey.ask(read, nobody);
  const isPublicPage = nobody.gets(read) && nobody.wasOffered(read) && nobody.viewOf(read)?.isPage;
  if (isPublicPage && users.some((user) => user.gets(read))) return;
  for (const user of users) await survey.ask(read, user);
}

/** A bounded crawl may have missed the page on which the viewer is given the same link. */
async function askReferrers({ read, owner, viewer }: Exposure, survey: Survey): Promise<void> {
  const referrers = [...owner.seen].filter((one) => owner.viewOf(one)?.links.has(read.id));
  for (const referrer of referrers.slice(0, MAX_REFERRERS)) await survey.ask(referrer, viewer);
}

/** A time or a counter that two responses share by chance is gone from a third. */
async function dropPassingMarks({ read, owner }: Exposure, survey: Survey): Promise<void> {
  const [view, again] = [owner.viewOf(read), await survey.ask(read, owner, { again: true })];
  if (!view || !again) return;
  const lasting = marksOf(again);
  view.marks = new Set([...view.marks].filter((mark) => lasting.has(mark)));
}

function countViews({ reads }: Survey): number {
  return [...reads.values()].reduce((sum, { views }) => sum + views.size, 0);
}
