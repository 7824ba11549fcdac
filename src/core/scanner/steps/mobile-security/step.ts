import { destinationOf } from '../../../platform/net/host.js';
import { formatTarget } from '../../../platform/net/target.js';
import { runsStep } from '../../engine/plan.js';
import type { Step, StepContext } from '../../engine/step.js';
import { placeOfApp } from '../../mobile/profile.js';
import { appTask } from './app-task.js';
import { ANDROID_PATH, APPLE_PATH } from './link-file.js';
import { linksTask } from './links-task.js';

export const mobileSecurity: Step = {
  id: 'mobile_security',
  tasks: [appTask, linksTask],
  // Two files at known paths are no reason to crawl a site.
  needs: [],
  drawsOn: ['web_crawl'],
  needsOnlySites: true,
  produces: ({ apps }) => (apps.length > 0 ? ['link'] : []),
  consumes: () => ['page'],
  ignoresSignIn: true,
  nothingToDo: 'No app was given, and no web site was found. Name an APK, an IPA or a whole URL',

  start(targets, work) {
    for (const app of work.plan.apps) work.enqueue(appTask, { app: placeOfApp(app) });
    if (runsStep(work.plan, 'web_crawl')) return;
    for (const target of targets) {
      if (target.kind === 'url' && target.scheme) askForLinks(new URL(formatTarget(target)), work);
    }
  },

  onLead({ kind, data }, work) {
    if (kind === 'page' && data.context.isStart) askForLinks(data.url, work);
  },
};

function askForLinks(site: URL, work: StepContext): void {
  for (const path of [ANDROID_PATH, APPLE_PATH]) {
    const url = new URL(path, site.origin);
    if (!work.scope.check(destinationOf(url))) work.enqueue(linksTask, { url: url.href });
  }
}
