import { family } from './family.js';

export const VERSION_CONTROL = family({
  severity: 'high',
  cwe: 527,
  remediation:
    'Deploy an export instead of a working copy, and have the server refuse these paths. Change any secret that the history holds.',
  firstBytes: 2048,
  topics: ['source', 'exposure'],
  signatures: {
    git: {
      title: 'Git repository exposed',
      risk: 'The source code and its history can usually be rebuilt from it.',
      paths: '.git/HEAD .git/config .git/index .git/logs/HEAD',
      patterns: [
        '^(?:ref: refs/|[0-9a-f]{40}\\s*$|0{40} [0-9a-f]{40} |DIRC\\x00\\x00\\x00)|(?m:^\\s*repositoryformatversion\\s*=)',
      ],
      testsTopic: 'source',
    },
    'git-submodules': {
      title: 'Git submodule list exposed',
      severity: 'low',
      risk: 'It names the repositories that the site is built from.',
      paths: '.gitmodules',
      patterns: ['(?m)^\\[submodule "', '(?m)^\\s*url\\s*='],
    },
    subversion: {
      title: 'Subversion working copy exposed',
      risk: 'The source code and its history can usually be rebuilt from it.',
      paths: '.svn/wc.db .svn/entries',
      patterns: ['^(?:SQLite format 3\\x00|\\d{1,2}\\r?\\n\\r?\\ndir\\r?\\n)'],
    },
    mercurial: {
      title: 'Mercurial repository exposed',
      risk: 'The source code and its history can usually be rebuilt from it.',
      paths: '.hg/requires .hg/store/requires',
      patterns: ['(?m)^(?:revlogv1|share-safe)\\r?$'],
    },
    bazaar: {
      title: 'Bazaar branch exposed',
      risk: 'The source code and its history can usually be rebuilt from it.',
      paths: '.bzr/branch-format',
      patterns: ['^Bazaar-NG meta directory'],
    },
    cvs: {
      title: 'CVS metadata exposed',
      severity: 'medium',
      risk: 'It names the repository and the files under its control.',
      paths: 'CVS/Root CVS/Entries',
      patterns: ['(?m)^(?::(?:pserver|ext|local):|/[\\w.-]+/\\d+\\.\\d+[\\d.]*/\\w{3} \\w{3} )'],
    },
    fossil: {
      title: 'Fossil checkout exposed',
      severity: 'medium',
      risk: 'It lists the files of the checkout and says where its repository is.',
      paths: '.fslckout _FOSSIL_',
      patterns: ['^SQLite format 3\\x00'],
    },
  },
});
