import type { Step } from '../../../engine/step.js';
import { softwareOf } from '../../../intel/software.js';
import { isUrl } from '../../../places/location.js';
import { signsOn } from '../../../technologies/version-signs.js';
import { isMatched, pageVersionsTask } from './page-task.js';
import { portVersionsTask } from './port-task.js';
import { technologyVersionTask } from './technology-task.js';

/** Known flaws of the software that ports, pages and other steps name. Libraries are matched by `js_scan`. */
export const versions: Required<Pick<Step, 'tasks' | 'onObservation' | 'onLead'>> = {
  tasks: [portVersionsTask, pageVersionsTask, technologyVersionTask],

  onObservation({ kind, data }, work) {
    if (kind === 'port' && data.product !== null) work.enqueue(portVersionsTask, data);
    if (kind !== 'technology' || data.category === 'library') return;
    const { place, name, version, found_on: url, proof } = data;
    if (version === null || url === null || !isUrl(url)) return;
    const software = softwareOf(name, version, proof);
    if (software.product && !isMatched(place, software, work))
      work.enqueue(technologyVersionTask, { name: software.name, version, url, proof });
  },

  onLead(lead, work) {
    if (lead.kind !== 'page' || (lead.data.response.request.method ?? 'GET') !== 'GET') return;
    const signs = signsOn(lead.data);
    if (signs.length > 0) work.enqueue(pageVersionsTask, { url: lead.data.url.href, signs });
  },
};
