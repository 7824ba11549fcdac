import { listSome, plural } from '../../../../shared/support/text.js';
import type { Check } from '../../../engine/check.js';
import type { Results } from '../results.js';

export const publicMention: Check<Results> = {
  id: 'github-public-mention',
  title: 'Public code names the domain',
  description: 'Public files on GitHub name the domain, and may tell of its hosts, paths and settings.',
  severity: 'info',
  cwe: [200],
  remediation: 'Look through the files for anything that was not meant to be public.',
  topics: ['source', 'exposure'],

  appliesTo: ({ isGeneral }) => isGeneral,

  judge({ domain, mentions, evidence }) {
    if (mentions.length === 0) return [];
    const repositories = new Set(mentions.map(({ repository }) => repository));
    const hosts = [...new Set(mentions.flatMap((mention) => mention.hosts))].sort();
    const where = `${plural(mentions.length, 'file')} in ${plural(repositories.size, 'repository', 'repositories')}`;
    return [{ location: domain, evidence: evidence(`Named in ${where}: ${listSome(hosts, 30)}`, mentions) }];
  },
};
