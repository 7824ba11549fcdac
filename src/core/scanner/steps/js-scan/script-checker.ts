import { idsOf } from '../../engine/check.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { KNOWN_VULNERABILITIES } from '../../intel/advisory.js';
import { analyse } from './analyse.js';
import { exposedSourceMap, SCRIPT_CHECKS } from './checks/registry.js';
import { matchLibraries } from './match-libraries.js';
import { type PageContext, publishEndpoints } from './publish.js';
import { evidenceFrom, type Provenance, Script } from './script.js';
import { embeddedMapOf, mapReferenceIn, readSourceMap } from './source-map.js';

const NO_CODE = /\.(?:css|s[ac]ss|less|html?|json|svg|md)(?:\?|$)/;

export const CODE_CHECKS = [...idsOf(SCRIPT_CHECKS), KNOWN_VULNERABILITIES];
export const ALL_CHECKS = [...CODE_CHECKS, exposedSourceMap.id];

export function coverageOf(gap: string | null | undefined): CoverageNote {
  return gap ? { status: 'partial', reason: gap } : { status: 'completed' };
}

/** Runs the checks on scripts for one unit, and publishes their endpoints. Each method returns its coverage gap. */
export class ScriptChecker {
  constructor(
    private readonly setting: PageContext,
    private readonly unit: Unit,
  ) {}

  /** With the source map that it embeds, if it does. */
  async script(text: string, provenance: Provenance): Promise<string | undefined> {
    const reference = mapReferenceIn(text) ?? '';
    const embedded = embeddedMapOf(reference);
    // The map is often larger than the code, and must not count towards its size.
    const code = embedded === undefined ? text : text.replace(reference, '');
    const gap = await this.judge(code, true, provenance);
    const mapGap = embedded === undefined ? undefined : await this.sourceMap(embedded, provenance);
    return gap ?? mapGap;
  }

  /** Text that is not run: a data block, or a licence file. */
  async data(text: string, provenance: Provenance): Promise<void> {
    await this.judge(text, false, provenance);
  }

  /** Does nothing if the text is no source map. */
  async sourceMap(text: string, provenance: Provenance): Promise<string | undefined> {
    const map = readSourceMap(text);
    if (!map) return undefined;
    const { location, response } = provenance;
    const evidence = (summary: string, excerpt: string) =>
      evidenceFrom(provenance, summary, excerpt, this.unit.redactor);
    // A file of the user's own shows nothing about what a site serves.
    if (response) this.unit.judge([exposedSourceMap], { map, location, evidence });

    for (const { path, content, isThirdParty } of map.sources) {
      // A source in another language, such as TypeScript, is no gap: what it compiles to has been parsed.
      if (content)
        await this.judge(content, !isThirdParty && !NO_CODE.test(path), {
          ...provenance,
          part: path,
          isInline: false,
        });
    }
    return map.isCut ? 'The source map is too large to read whole' : undefined;
  }

  private async judge(text: string, isCode: boolean, provenance: Provenance): Promise<string | undefined> {
    const { unit } = this;
    const analysis = await analyse(text, isCode, unit.signal);
    const script = new Script(analysis, provenance, unit.redactor);
    unit.judge(SCRIPT_CHECKS, script);
    await matchLibraries(script, unit);
    publishEndpoints(analysis.endpoints, this.setting, provenance.response?.url.href ?? null, unit);
    if (!analysis.isBroken || !provenance.isInline) return analysis.gap;
    // No browser runs it, and no further scan could tell more. A broken file may be an error page in a script's place.
    unit.cover({
      status: 'skipped',
      place: `${provenance.location} (${provenance.part})`,
      reason: analysis.gap,
    });
    return undefined;
  }
}
