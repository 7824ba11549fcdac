import { family } from './family.js';

export const LOGS = family({
  severity: 'medium',
  cwe: 532,
  remediation: 'Write logs outside the web root, and look through this one for tokens and personal data.',
  firstBytes: 2048,
  topics: ['exposure'],
  signatures: {
    'laravel-log': {
      title: 'Laravel log exposed',
      risk: 'It shows paths, queries and errors, and may hold tokens.',
      paths: 'storage/logs/laravel.log',
      patterns: ['(?m)^\\[\\d{4}-\\d\\d-\\d\\d[ T][\\d:.+-]+\\] \\w+\\.[A-Z]{4,9}:'],
      technology: 'laravel',
    },
    'symfony-log': {
      title: 'Symfony log exposed',
      risk: 'It shows paths, queries and errors, and may hold tokens.',
      paths: 'var/log/prod.log var/log/dev.log app/logs/prod.log',
      patterns: ['(?m)^\\[\\d{4}-\\d\\d-\\d\\d[ T][\\d:.+-]+\\] \\w+\\.[A-Z]{4,9}:'],
      isEachPath: true,
    },
    'php-error-log': {
      title: 'PHP error log exposed',
      risk: 'It shows paths, queries and errors, and may hold tokens.',
      paths: 'error_log error.log php_errors.log wp-content/debug.log',
      patterns: ['\\] PHP (?:Warning|Notice|Fatal error|Parse error|Deprecated):'],
      isEachPath: true,
      technology: 'php',
    },
    'rails-log': {
      title: 'Rails log exposed',
      risk: 'It shows paths, queries and errors, and may hold tokens.',
      paths: 'log/production.log log/development.log',
      patterns: ['Started (?:GET|POST) "', 'Processing by '],
      isEachPath: true,
      technology: 'rails',
    },
    'access-log': {
      title: 'Access log exposed',
      risk: "It shows visitors' addresses and the URLs that they asked for.",
      paths: 'access.log access_log logs/access.log',
      patterns: ['\\[\\d\\d/\\w{3}/\\d{4}(?::\\d\\d){3} [+-]\\d{4}\\] "[A-Z]{3,7} '],
      isEachPath: true,
    },
    'server-error-log': {
      title: 'Web server error log exposed',
      risk: 'It shows paths, queries and errors, and may hold tokens.',
      paths: 'error.log logs/error.log',
      patterns: [
        '(?m)^\\d{4}/\\d\\d/\\d\\d [\\d:]{8} \\[[a-z]+\\] \\d+#|\\] \\[\\w+:(?:error|warn|notice)\\] \\[pid ',
      ],
      isEachPath: true,
    },
    'npm-log': {
      title: 'npm debug log exposed',
      severity: 'low',
      risk: 'It shows paths and versions on the server.',
      paths: 'npm-debug.log',
      patterns: ['(?m)^\\d+ verbose cli '],
    },
  },
});
