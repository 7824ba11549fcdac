import { bestRating } from '../../shared/cvss.js';
import { truncate } from '../../shared/support/text.js';
import type { CheckInfo } from '../engine/check.js';
import { isCve } from '../intel/advisory.js';
import { someLinks } from '../intel/read/parsed-feed.js';
import { cwesOf } from './format/harm.js';
import type { Template } from './format/template.js';

const MAX_CVES = 20;

/** A template, ready to run. */
export interface Signature {
  /** For a template, `template:ID`. */
  check: CheckInfo;
  template: Template;
  /** Built-in patterns stop short of values, so what they match may be quoted. Others may match a secret. */
  source: 'built-in' | 'user' | 'feed';
  /** It is a page that an application may show to its own users on purpose, unlike a stray file. */
  isFeature?: boolean;
  /** Its requests may change something, so they are sent only where writes are allowed. */
  isWrite?: boolean;
  usesCallback?: boolean;
  /** What it sends differs from run to run. */
  isVolatile?: boolean;
  /** The paths that it asks for with a plain GET. */
  pages: readonly string[];
}

export function checkOf({ id, info }: Template, isBuiltIn = false): CheckInfo {
  const { name, description, impact, remediation, severity, classification, reference } = info;
  const cve = [...new Set([id, ...classification['cve-id']].map((one) => one.toUpperCase()))].filter(isCve);
  const rating = { score: classification['cvss-score'] ?? '', vector: classification['cvss-metrics'] ?? '' };
  const { score, vector } = bestRating([rating]);
  const paragraphs = [description, impact].flatMap((text) => text?.trim() || []);
  return {
    id: isBuiltIn ? id : `template:${id}`,
    title: truncate(name.trim() || id, 200),
    description: truncate(paragraphs.join('\n\n') || `The template ${id} matched.`, 2000),
    severity: severity === 'unknown' ? 'info' : severity,
    cwe: cwesOf(info),
    remediation: truncate(
      remediation?.trim() || 'Remove what the template found, or restrict access to it.',
      2000,
    ),
    known: {
      component: null,
      cve: cve.slice(0, MAX_CVES),
      cvss: score || null,
      cvss_vector: score === 0 ? null : vector,
      references: someLinks(reference.map((link) => link.trim())),
    },
  };
}

export function cvesOf({ check }: Pick<Signature, 'check'>): string[] {
  return check.known?.cve ?? [];
}

/** The ids by which coverage, `--skip-check` and a retest know a signature. */
export function checkIdsOf(signature: Signature): string[] {
  return [signature.check.id, ...cvesOf(signature)];
}

/** A template that asks for pages is one of `http`, whatever else it asks. */
export function protocolOf({ template: { http, ssl } }: Signature): 'http' | 'ssl' | 'dns' {
  return http.length > 0 ? 'http' : ssl.length > 0 ? 'ssl' : 'dns';
}

/** Its match is no flaw and names no product, so it is worth telling only if it is not true of any response. */
export function isRemark({ source, template: { info } }: Signature): boolean {
  return (
    source === 'feed' &&
    info.severity === 'info' &&
    !info.tags.some((tag) => tag === 'tech' || tag === 'panel')
  );
}
