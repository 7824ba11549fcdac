import type { StepId } from '../../shared/catalogue/steps.js';
import type { FlawTopic } from '../../shared/catalogue/topics.js';
import type { Finding, Severity } from '../../shared/contracts/finding.js';
import type { Fix } from './fix.js';
import type { Technology } from './technologies.js';

/** What a check says about its findings beyond what they store. It is looked up by their check id. */
export interface CheckGuidance {
  /** Part of every fingerprint, so it never changes. */
  id: string;
  /**
   * What compliance counts its findings against. By default, that follows from the CWE.
   * Findings store it, so a change needs a migration that sets `findings.topics` to null.
   */
  topics?: readonly FlawTopic[];
  /** Compliance takes a completed run of this check as evidence that the topic was tested. */
  testsTopic?: FlawTopic;
  /** By default, the remediation is the only fix step. */
  fix?: Fix;
  imported?: ImportedMatch;
  /** It reports the places of one cause as one finding, up to this severity. Older findings may have one place each. */
  gathersUpTo?: Severity;
  /** What a finding shows of the software at its place. */
  softwareIn?(finding: Finding): SoftwareClues;
}

/** Recognises other tools' findings of the same flaw, which then get this check's fix. */
export interface ImportedMatch {
  /** Every pattern has to match. */
  title?: readonly RegExp[];
  /** Where a title matches several checks, the lowest rank wins. By default, this check comes last. */
  rank?: number;
  /** Tried when no title matches. List only weaknesses that have one usual fix. */
  cwe?: readonly number[];
  /** The title counts even for a finding with a CVE, which otherwise needs a patch. */
  hasCves?: boolean;
}

export interface SoftwareClues {
  technology?: Technology;
  product?: string | null;
  cookie?: string | null;
  /** The location may be a stray file, such as a backup, so its extension says nothing. */
  ignoresPath?: boolean;
}

/** Every built-in check by its id, with the step that owns it. */
export type CheckCatalogue = ReadonlyMap<string, CheckGuidance & { step: StepId }>;

/** How titles say that a header or an attribute is missing. */
export const ABSENT = /\b(?:missing|not (?:set|enforced)|without|absent|no)\b/i;
