import { WINDOWS } from '../advisory.js';
import type { StarterEntry } from './entry.js';

/** By `vendor:product`, then by id. */
export const SERVER_ADVISORIES: Record<string, Record<string, StarterEntry>> = {
  'f5:nginx': {
    'CVE-2013-2028': {
      title: 'stack overflow on a chunked request',
      description:
        'A request that declares a huge chunk overruns a buffer on the stack. That crashes the worker, and can run code.',
      rating: [7.5, 'AV:N/AC:L/Au:N/C:P/I:P/A:P'],
      cwe: [787],
      ranges: [{ from: '1.3.9', through: '1.4.0' }],
      fixedIn: '1.4.1',
    },
    'CVE-2017-7529': {
      title: 'memory disclosure through the Range header',
      description:
        'Crafted byte ranges overflow an integer, so that a response holds data from before the file, such as a cache header.',
      rating: [7.5, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N'],
      cwe: [190],
      ranges: [
        { from: '0.5.6', through: '1.12.1' },
        { from: '1.13.0', through: '1.13.2' },
      ],
      fixedIn: '1.13.3',
    },
    'CVE-2019-20372': {
      title: 'request smuggling through error_page',
      description:
        'Where error_page redirects, the body of a request is read as a second request, which a load balancer never saw.',
      rating: [5.3, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N'],
      cwe: [444],
      ranges: [{ below: '1.17.7' }],
    },
    'CVE-2021-23017': {
      title: 'one-byte overwrite in the resolver',
      description:
        'Where the resolver directive is used, a forged DNS answer writes one byte past a buffer and can crash a worker.',
      rating: [7.7, 'CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:L'],
      cwe: [193],
      ranges: [{ from: '0.6.18', below: '1.20.1' }],
    },
  },
  'apache:http_server': {
    'CVE-2021-41773': {
      title: 'path traversal',
      description:
        'Encoded dots in a URL reach files outside the served folders, unless those are denied. With CGI on, they run programs.',
      rating: [7.5, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N'],
      cwe: [22],
      ranges: [{ from: '2.4.49', through: '2.4.49' }],
      fixedIn: '2.4.51',
      kev: { added: '2021-11-03', ransomware: true },
    },
    'CVE-2023-25690': {
      title: 'request smuggling through mod_proxy',
      description:
        'A rewrite or proxy rule that copies part of the URL lets a client slip a second request to the server behind.',
      rating: [9.8, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [444],
      ranges: [{ from: '2.4.0', through: '2.4.55' }],
      fixedIn: '2.4.56',
    },
    'CVE-2024-38475': {
      title: 'mod_rewrite reaches unlinked files',
      description:
        'Some rewrite rules let a URL name a file that no URL was meant to reach, which shows source code or runs it.',
      rating: [9.1, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:N'],
      cwe: [116],
      ranges: [{ from: '2.4.0', through: '2.4.59' }],
      fixedIn: '2.4.60',
      kev: { added: '2025-05-01', ransomware: false },
    },
  },
  'openbsd:openssh': {
    'CVE-2016-6210': {
      title: 'user names told by timing',
      description:
        'A long password takes another time to refuse for a user who exists, which tells an anonymous user the names of accounts.',
      rating: [5.9, 'CVSS:3.0/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:N/A:N'],
      cwe: [200],
      ranges: [{ through: '7.2p2' }],
      fixedIn: '7.3',
    },
    'CVE-2018-15473': {
      title: 'user names told by a malformed request',
      description: 'The server answers a broken sign-in request differently for a user who exists.',
      rating: [5.3, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N'],
      cwe: [362],
      ranges: [{ through: '7.7' }],
      fixedIn: '7.8',
    },
    'CVE-2023-38408': {
      title: 'code execution through a forwarded agent',
      description:
        'A host to which ssh-agent is forwarded can make it load libraries and run code. It concerns those who connect from this machine, not its server.',
      rating: [9.8, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [428],
      ranges: [{ below: '9.3' }, { exactly: '9.3' }, { exactly: '9.3p1' }],
      fixedIn: '9.3p2',
    },
    'CVE-2024-6387': {
      title: 'race in a signal handler (regreSSHion)',
      description:
        'A client that lets the sign-in time run out, many times over, can win a race and run code as root. It has been shown on Linux with glibc.',
      rating: [8.1, 'CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [362],
      ranges: [{ below: '4.4' }, { exactly: '8.5p1' }, { from: '8.6', below: '9.8' }],
    },
  },
  'vsftpd_project:vsftpd': {
    'CVE-2011-0762': {
      title: 'denial of service by file patterns',
      description:
        'A signed-in user, an anonymous one too, can tie up the processor with patterns in STAT commands.',
      rating: [4.0, 'AV:N/AC:L/Au:S/C:N/I:N/A:P'],
      cwe: [400],
      ranges: [{ below: '2.3.3' }],
    },
    'CVE-2011-2523': {
      title: 'backdoor in a tampered download',
      description:
        'For some days in 2011 the download of this version held a backdoor that gives anyone a root shell.',
      rating: [9.8, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [78],
      ranges: [{ from: '2.3.4', through: '2.3.4' }],
      fixedIn: '2.3.5',
    },
    'CVE-2015-1419': {
      title: 'deny_file can be bypassed',
      description: 'Files that the deny_file option should withhold can still be reached.',
      rating: [5.0, 'AV:N/AC:L/Au:N/C:N/I:P/A:N'],
      cwe: [],
      ranges: [{ through: '3.0.2' }],
      fixedIn: '3.0.3',
    },
  },
  'redis:redis': {
    'CVE-2022-24834': {
      title: 'heap overflow from a Lua script',
      description:
        'Whoever may run scripts can corrupt memory through the cjson library, and perhaps run code on the host.',
      rating: [8.8, 'CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [122, 680],
      ranges: [
        { from: '2.6.0', below: '6.0.20' },
        { from: '6.2.0', below: '6.2.13' },
        { from: '7.0.0', below: '7.0.12' },
      ],
    },
    'CVE-2025-49844': {
      title: 'use after free from a Lua script',
      description:
        'Whoever may run scripts can make the garbage collector free memory that is in use, and so leave the sandbox.',
      rating: [8.8, 'CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [416],
      ranges: [
        { below: '6.2.20' },
        { from: '7.0', below: '7.2.11' },
        { from: '7.4.0', below: '7.4.6' },
        { from: '8.0.0', below: '8.0.4' },
        { from: '8.2.0', below: '8.2.2' },
      ],
    },
  },
  'php:php': {
    'CVE-2012-1823': {
      title: 'option injection in php-cgi',
      description:
        'Run as CGI, PHP takes a query string for command-line options, which show source code or run any.',
      rating: [9.8, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [77],
      ranges: [{ below: '5.3.12' }, { from: '5.4.0', below: '5.4.2' }],
      kev: { added: '2022-03-25', ransomware: false },
    },
    'CVE-2019-11043': {
      title: 'buffer underflow in PHP-FPM',
      description:
        'Behind some nginx configurations, a line break in the path lets a request change the settings of PHP and run code.',
      rating: [9.8, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [787],
      ranges: [
        { from: '7.1.0', below: '7.1.33' },
        { from: '7.2.0', below: '7.2.24' },
        { from: '7.3.0', below: '7.3.11' },
      ],
      kev: { added: '2022-03-25', ransomware: true },
    },
    'CVE-2024-4577': {
      title: 'option injection in php-cgi on Windows',
      description:
        'Under some code pages Windows turns a soft hyphen into a hyphen, so a query string passes options to php-cgi and runs code.',
      rating: [9.8, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [78],
      ranges: [
        { from: '8.1.0', below: '8.1.29', systems: [WINDOWS] },
        { from: '8.2.0', below: '8.2.20', systems: [WINDOWS] },
        { from: '8.3.0', below: '8.3.8', systems: [WINDOWS] },
      ],
      kev: { added: '2024-06-12', ransomware: true },
    },
  },
  'apache:tomcat': {
    'CVE-2017-12615': {
      title: 'JSP upload by PUT on Windows',
      description: 'Where PUT is allowed, a crafted file name stores a JSP page, which then runs.',
      rating: [8.1, 'CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [434],
      ranges: [{ from: '7.0.0', through: '7.0.79', systems: [WINDOWS] }],
      fixedIn: '7.0.81',
      kev: { added: '2022-03-25', ransomware: true },
    },
    'CVE-2017-12617': {
      title: 'JSP upload by PUT',
      description:
        'Where the default servlet is not read-only, a crafted PUT stores a JSP page, which then runs.',
      rating: [8.1, 'CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [434],
      ranges: [
        { from: '7.0.0', below: '7.0.82' },
        { from: '8.0', below: '8.0.47' },
        { from: '8.5.0', below: '8.5.23' },
        { from: '9.0.0', below: '9.0.1' },
      ],
      kev: { added: '2022-03-25', ransomware: false },
    },
    'CVE-2020-1938': {
      title: 'file read through AJP (Ghostcat)',
      description:
        'Whoever reaches the AJP port can read any file of an application, and have it run as a JSP page.',
      rating: [9.8, 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'],
      cwe: [],
      ranges: [
        { from: '7.0.0', below: '7.0.100' },
        { from: '8.5.0', below: '8.5.51' },
        { from: '9.0.0', below: '9.0.31' },
      ],
      kev: { added: '2022-03-03', ransomware: false },
    },
  },
};
