import type { HttpResponse } from '../../platform/net/http-message.js';
import type { Control } from '../engine/control.js';

/** The task and input that once showed a finding at one place. */
export interface Reproduction {
  place: string;
  task: string;
  input: unknown;
  identity: string;
  /** Set if the flaw showed on nothing but errors and refusals: their status. */
  errorStatus: number | null;
  /** For a place without a control: some pages of its site that its scan was served. */
  servedPaths: string[];
  control?: Control;
  /** The control response that the finding's evidence shows, if it shows one. */
  controlResponse?: HttpResponse;
}

export interface EarlierFinding {
  id: string;
  fingerprint: string;
  check: string;
  parameter: string | null;
  route: string | undefined;
  /** It is one finding wherever on its origin it shows. */
  isOfOrigin: boolean;
  /** Its evidence has a response that is a redirect. */
  showedOnRedirect: boolean;
  reproductions: [Reproduction, ...Reproduction[]];
}
