import { RE2JS } from 're2js';
import { truncate } from '../../shared/support/text.js';
import type { CheckInfo } from '../engine/check.js';
import { cwesOf, mayWrite } from './harm.js';
import type { Template } from './template.js';

/** A template, ready to run. */
export interface Signature {
  check: CheckInfo;
  template: Template;
  /** Built-in patterns stop short of values, so what they match may be quoted. A user's may match a secret. */
  isBuiltIn: boolean;
  /** It is a page that an application may show to its own users on purpose, unlike a stray file. */
  isFeature: boolean;
  /** Its requests may change something, so they are sent only where writes are allowed. */
  isWrite: boolean;
  /** Each pattern is compiled once, to an automaton that takes linear time whatever a response holds. */
  regex(pattern: string): RE2JS;
}

export function signatureOf(template: Template, builtIn?: { isFeature: boolean }): Signature {
  const isBuiltIn = builtIn !== undefined;
  const { name, description, remediation, severity, classification } = template.info;
  const compiled = new Map<string, RE2JS>();
  return {
    template,
    isBuiltIn,
    isFeature: builtIn?.isFeature ?? false,
    isWrite: !isBuiltIn && mayWrite(template),
    check: {
      id: isBuiltIn ? template.id : `template:${template.id}`,
      title: truncate(name.trim(), 200),
      description: truncate(description?.trim() || `The template ${template.id} matched.`, 2000),
      severity: severity === 'unknown' ? 'info' : severity,
      cwe: cwesOf(classification),
      remediation: truncate(
        remediation?.trim() || 'Remove what the template found, or restrict access to it.',
        2000,
      ),
    },
    regex(pattern) {
      const regex = compiled.get(pattern) ?? RE2JS.compile(pattern);
      compiled.set(pattern, regex);
      return regex;
    },
  };
}

export function patternsOf({ http }: Template): string[] {
  return http
    .flatMap(({ matchers, extractors }) => [...matchers, ...extractors])
    .flatMap((operator) => (operator.type === 'regex' ? operator.regex : []));
}
