import { family } from './family.js';

export const BACKUPS = family({
  severity: 'high',
  cwe: 530,
  remediation:
    'Remove it from the web root and keep backups where the web server cannot read them. Treat what it holds as disclosed.',
  firstBytes: 1024,
  topics: ['exposure'],
  signatures: {
    'zip-backup': {
      title: 'ZIP backup exposed',
      risk: 'An archive of this name usually holds the source code, its configuration or the data.',
      paths:
        'backup.zip site.zip www.zip html.zip public_html.zip web.zip src.zip db.zip backup/backup.zip {{Host}}.zip',
      patterns: ['^PK\\x03\\x04'],
      isEachPath: true,
    },
    'tar-backup': {
      title: 'Tar backup exposed',
      risk: 'An archive of this name usually holds the source code, its configuration or the data.',
      paths: 'backup.tar.gz backup.tgz backup.tar site.tar.gz www.tar.gz html.tar.gz {{Host}}.tar.gz',
      // The gate unpacks gzip files as it reads them.
      patterns: ['\\x00ustar[\\x00 ]'],
      isEachPath: true,
    },
    'rar-backup': {
      title: 'RAR backup exposed',
      risk: 'An archive of this name usually holds the source code, its configuration or the data.',
      paths: 'backup.rar www.rar',
      patterns: ['^Rar!\\x1a\\x07'],
      isEachPath: true,
    },
    '7z-backup': {
      title: '7-Zip backup exposed',
      risk: 'An archive of this name usually holds the source code, its configuration or the data.',
      paths: 'backup.7z',
      patterns: ["^7z\\x{FFFD}+'\\x1c"],
    },
    'java-archive': {
      title: 'Java application archive exposed',
      risk: 'It holds the compiled application and its configuration.',
      paths: 'ROOT.war app.war app.jar',
      patterns: ['^PK\\x03\\x04'],
      isEachPath: true,
    },
    'sql-dump': {
      title: 'SQL dump exposed',
      risk: 'It holds the structure of the database, and usually its rows.',
      paths:
        'backup.sql dump.sql database.sql db.sql data.sql mysql.sql db_backup.sql backup/db.sql backup/dump.sql backups/db.sql {{Host}}.sql backup.sql.gz dump.sql.gz database.sql.gz db.sql.gz',
      patterns: [
        '(?mi)^(?:-- (?:(?:MySQL|MariaDB) dump|PostgreSQL database|phpMyAdmin SQL Dump|Adminer )|CREATE (?:TABLE|DATABASE) |INSERT INTO |DROP TABLE IF EXISTS )',
      ],
      isEachPath: true,
      testsTopic: 'exposure',
    },
    'postgresql-dump': {
      title: 'PostgreSQL dump exposed',
      risk: 'It holds the whole database.',
      paths: 'db.dump backup.dump latest.dump',
      patterns: ['^PGDMP'],
      isEachPath: true,
    },
    'sqlite-database': {
      title: 'SQLite database exposed',
      risk: "It is the application's database.",
      paths: 'db.sqlite db.sqlite3 database.sqlite database.db data.db app.db database/database.sqlite',
      patterns: ['^SQLite format 3\\x00'],
      isEachPath: true,
    },
    'access-database': {
      title: 'Access database exposed',
      risk: "It is the application's database.",
      paths: 'database.mdb db.mdb',
      patterns: ['^\\x00\\x01\\x00\\x00Standard (?:Jet|ACE) DB'],
      isEachPath: true,
    },
    'redis-dump': {
      title: 'Redis snapshot exposed',
      risk: 'It holds every key, sessions included.',
      paths: 'dump.rdb',
      patterns: ['^REDIS\\d{4}'],
    },
    'heap-dump': {
      title: 'Java heap dump exposed',
      risk: 'It holds the memory of the application, with its secrets.',
      paths: 'heapdump.hprof dump.hprof',
      patterns: ['^JAVA PROFILE 1\\.0'],
    },
    'core-dump': {
      title: 'Core dump exposed',
      risk: 'It holds the memory of a crashed process.',
      paths: 'core',
      patterns: ['^\\x7fELF[\\x01\\x02]\\x01\\x01[\\x00\\x03]\\x00{8}\\x04\\x00'],
    },
    'source-backup': {
      title: 'Copy of source code exposed',
      severity: 'medium',
      risk: 'The server sends the copy as text instead of running it.',
      paths: 'index.php.bak index.php~ index.php.old index.php.orig login.php.bak',
      patterns: ['<\\?php\\s'],
      isEachPath: true,
      topics: ['source', 'exposure'],
    },
    'vim-swap': {
      title: 'Vim swap file exposed',
      risk: 'It holds the text of the file that was being edited.',
      paths: '.index.php.swp .config.php.swp .wp-config.php.swp .env.swp',
      patterns: ['^b0VIM \\d'],
      isEachPath: true,
      topics: ['source', 'exposure'],
    },
  },
});
