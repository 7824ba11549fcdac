import type { HttpResponse } from '../../platform/net/http-message.js';
import type { Confidence, Evidence, ReportedFlaw, Severity } from '../../shared/contracts/finding.js';
import type { CheckGuidance } from '../fixes/guidance.js';
import type { CallControl, InputControl } from './control.js';
import type { CheckRetestRules } from './retest-rules.js';

/** One kind of flaw. */
export interface CheckInfo extends CheckGuidance {
  title: string;
  description: string;
  severity: Severity;
  cwe: readonly number[];
  remediation: string;
  /** Its unit shows one flaw at most, so an earlier one is not fixed while it shows any, under whatever fingerprint. */
  isOneFlawPerUnit?: boolean;
  retest?: CheckRetestRules;
  /** For a flaw that is known of a product. */
  known?: Pick<ReportedFlaw, 'component' | 'cve' | 'cvss' | 'cvss_vector' | 'references'>;
}

/** A passive check: a pure function that recognises the flaw in what a collector saw. */
export interface Check<Subject> extends CheckInfo {
  /** Where it does not, the check is not run and coverage does not name it. By default, everywhere. */
  appliesTo?(subject: Subject): boolean;
  judge(subject: Subject): Detection[];
}

export interface Detection {
  /** With the parameter, this identifies the finding. For a weakness of a whole site, its origin. */
  location: string;
  parameter?: string;
  /** Tells apart the pages of one path: see `places/route.ts`. Its task must set `hasRoutes`. */
  route?: string;
  /** Identifies the finding in place of the location, where many pages show one cause. */
  cause?: string;
  /** How this place is identified on its own. A project that has it so keeps that finding: see `findings/gathered.ts`. */
  formerly?: Pick<Detection, 'cause' | 'parameter'>;
  /** Where it was seen, when that is narrower than the location. */
  place?: string;
  evidence: Evidence;
  /** The response that a retest will compare with. By default, the unit's first at the place. */
  ordinary?: HttpResponse;
  input?: InputControl;
  call?: CallControl;
  /** By default, the check's own. */
  severity?: Severity;
  /** By default, `confirmed`. */
  confidence?: Confidence;
}

export function applicable<Subject>(checks: readonly Check<Subject>[], subject: Subject): Check<Subject>[] {
  return checks.filter((check) => check.appliesTo?.(subject) ?? true);
}

export function idsOf(checks: readonly { id: string }[]): string[] {
  return [...new Set(checks.map(({ id }) => id))];
}
