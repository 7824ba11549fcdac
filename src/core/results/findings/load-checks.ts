import type { CheckCatalogue } from '../../scanner/fixes/guidance.js';

/** The checks bring their parsers with them, which a command that only lists results should not wait for. */
export async function loadChecks(): Promise<CheckCatalogue> {
  return (await import('../../scanner/steps/checks.js')).CHECKS;
}
