import type { StarterEntry } from './entry.js';

/** By package name, then by id. */
export const LIBRARY_ADVISORIES: Record<string, Record<string, StarterEntry>> = {
  jquery: {
    'CVE-2012-6708': {
      title: 'a selector is taken for markup',
      description:
        'A string with a tag anywhere in it is built as HTML, so a selector made from the URL can run script.',
      rating: 'medium',
      cwe: [79],
      ranges: [{ below: '1.9.0b1' }],
    },
    'CVE-2015-9251': {
      title: 'a response from another origin is run',
      description:
        'An Ajax call without a dataType runs the response if the other site says that it is a script.',
      rating: 'medium',
      cwe: [79],
      ranges: [
        { from: '1.4.0', below: '1.12.0' },
        { from: '1.12.3', below: '3.0.0-beta1' },
      ],
    },
    'CVE-2019-11358': {
      title: 'prototype pollution in extend',
      description: 'A deep extend with data that has a __proto__ key changes every object of the page.',
      rating: 'medium',
      cwe: [1321],
      ranges: [{ from: '1.1.4', below: '3.4.0' }],
    },
    'CVE-2020-11022': {
      title: 'sanitised markup can run script',
      description:
        'Methods such as html() rewrite self-closing tags, which can turn markup that was made safe into markup that is not.',
      rating: 'medium',
      cwe: [79],
      ranges: [{ from: '1.12.0', below: '3.5.0' }],
    },
    'CVE-2020-11023': {
      title: 'markup with option elements can run script',
      description:
        'Markup with option elements can run script when it is given to html() or append(), even after it was sanitised.',
      rating: 'medium',
      cwe: [79],
      ranges: [{ from: '1.0.3', below: '3.5.0' }],
      kev: { added: '2025-01-23', ransomware: false },
    },
  },
  'jquery-ui': {
    'CVE-2021-41182': {
      title: "script in the date picker's altField",
      description: 'The altField option is built as HTML if it looks like it.',
      rating: 'medium',
      cwe: [79],
      ranges: [{ below: '1.13.0' }],
    },
    'CVE-2021-41184': {
      title: "script in the position helper's target",
      description: 'The "of" option of position() is built as HTML if it looks like it.',
      rating: 'medium',
      cwe: [79],
      ranges: [{ below: '1.13.0' }],
    },
    'CVE-2022-31160': {
      title: 'script in the label of a checkbox',
      description: 'Refreshing a checkboxradio widget decodes the text of its label and builds it as HTML.',
      rating: 'medium',
      cwe: [79],
      ranges: [{ below: '1.13.2' }],
    },
  },
  bootstrap: {
    'CVE-2018-14040': {
      title: 'script in data-parent',
      description: 'The data-parent attribute of a collapsing element is built as HTML if it looks like it.',
      rating: 'medium',
      cwe: [79],
      ranges: [
        { from: '2.3.0', below: '3.4.0' },
        { from: '4.0.0', below: '4.1.2' },
      ],
    },
    'CVE-2019-8331': {
      title: 'script in tooltips and popovers',
      description:
        'The template and content of a tooltip or popover go into the page without being sanitised.',
      rating: 'medium',
      cwe: [79],
      ranges: [
        { from: '3.0.0', below: '3.4.1' },
        { from: '4.0.0', below: '4.3.1' },
      ],
    },
  },
  lodash: {
    'CVE-2019-10744': {
      title: 'prototype pollution in defaultsDeep',
      description: 'Data with a constructor key lets defaultsDeep change every object.',
      rating: 'high',
      cwe: [1321],
      ranges: [{ below: '4.17.12' }],
    },
    'CVE-2020-8203': {
      title: 'prototype pollution in zipObjectDeep',
      description: 'Paths that a user chooses let zipObjectDeep change every object.',
      rating: 'high',
      cwe: [1321],
      ranges: [{ from: '3.7.0', below: '4.17.19' }],
    },
  },
  moment: {
    'CVE-2017-18214': {
      title: 'slow parsing of a crafted date',
      description: 'A long, crafted date keeps a regular expression busy.',
      rating: 'high',
      cwe: [1333],
      ranges: [{ below: '2.19.3' }],
    },
    'CVE-2022-24785': {
      title: 'path traversal by the name of a locale',
      description:
        'Under Node.js, a locale that a user names can load another file. Browsers are not affected.',
      rating: 'high',
      cwe: [22],
      ranges: [{ below: '2.29.2' }],
    },
    'CVE-2022-31129': {
      title: 'slow parsing of a long date',
      description: 'The time to parse a date in the style of e-mail grows with the square of its length.',
      rating: 'high',
      cwe: [1333],
      ranges: [{ from: '2.18.0', below: '2.29.4' }],
    },
  },
  handlebars: {
    'CVE-2019-19919': {
      title: 'a template can run code',
      description:
        'A template can reach the prototypes of objects through the helpers for missing names, and so run code.',
      rating: 'high',
      cwe: [1321],
      ranges: [{ below: '3.0.8' }, { from: '4.0.0', below: '4.3.0' }],
    },
    'CVE-2021-23369': {
      title: 'compiling a template can run code',
      description: 'With some options, compiling an untrusted template runs code from it.',
      rating: 'high',
      cwe: [94],
      ranges: [{ below: '4.7.7' }],
    },
  },
  underscore: {
    'CVE-2021-23358': {
      title: 'code injection in template',
      description: 'The variable setting of template() goes into the generated code unchecked.',
      rating: 'high',
      cwe: [94],
      ranges: [{ from: '1.3.2', below: '1.12.1' }],
    },
  },
};
