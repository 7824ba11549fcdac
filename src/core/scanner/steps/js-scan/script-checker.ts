import { idsOf } from '../../engine/check.js';
import type { CoverageNote, Unit } from '../../engine/step.js';
import { KNOWN_VULNERABILITIES } from '../../intel/advisory.js';
import { analyse, type ScriptAnalysis } from './analyse.js';
import { exposedSourceMap, SCRIPT_CHECKS } from './checks/registry.js';
import { matchLibraries } from './match-libraries.js';
import { type PageContext, publishEndpoints } from './publish.js';
import { evidenceFrom, type Provenance, Script } from './script.js';
import { embeddedMapOf, mapReferenceIn, readSourceMap } from './source-map.js';

const NO_CODE = /\.(?:css|s[ac]ss|less|html?|json|svg|md)(?:\?|$)/;

export const CODE_CHECKS = [...idsOf(SCRIPT_CHECKS), KNOWN_VULNERABILITIES];
export const ALL_CHECKS = [...CODE_CHECKS, exposedSourceMap.id];

/** Runs the checks on scripts for one unit, and publishes their endpoints. */
export class ScriptChecker {
  /** Why something may have been missed: by a fault, or by a bound that any further scan would meet too. */
  private readonly gaps: { partial?: string; skipped?: string } = {};

  constructor(
    private readonly setting: PageContext,
    private readonly unit: Unit,
  ) {}

  /** @param fault The unit's own reason to be partial. */
  coverage(fault?: string | null): CoverageNote {
    const partial = fault ?? this.gaps.partial;
    if (partial) return { status: 'partial', reason: partial };
    return this.gaps.skipped ? { status: 'skipped', reason: this.gaps.skipped } : { status: 'completed' };
  }

  /** With the source map that it embeds, if it does. */
  async script(text: string, provenance: Provenance, isInline = false): Promise<void> {
    const reference = mapReferenceIn(text) ?? '';
    const embedded = embeddedMapOf(reference);
    // The map is often larger than the code, and must not count towards its size.
    const code = embedded === undefined ? text : text.replace(reference, '');
    const { gap, cause } = await this.judge(code, true, provenance);
    // No browser runs a broken inline script. A broken file may be an error page in a script's place.
    const isLasting = cause === 'size' || (cause === 'syntax' && isInline);
    if (gap) this.gaps[isLasting ? 'skipped' : 'partial'] = gap;
    if (embedded !== undefined) await this.sourceMap(embedded, provenance);
  }

  /** Text that is not run: a data block, or a licence file. */
  async data(text: string, provenance: Provenance): Promise<void> {
    await this.judge(text, false, provenance);
  }

  /** Does nothing if the text is no source map. */
  async sourceMap(text: string, provenance: Provenance): Promise<void> {
    const map = readSourceMap(text);
    if (!map) return;
    const { location, response } = provenance;
    const evidence = (summary: string, excerpt: string) =>
      evidenceFrom(provenance, summary, excerpt, this.unit.redactor);
    // A file of the user's own shows nothing about what a site serves.
    if (response) this.unit.judge([exposedSourceMap], { map, location, evidence });

    for (const { path, content, isThirdParty } of map.sources) {
      // A source in another language, such as TypeScript, is no gap: what it compiles to has been parsed.
      if (content)
        await this.judge(content, !isThirdParty && !NO_CODE.test(path), { ...provenance, part: path });
    }
    if (map.isCut) this.gaps.partial = 'The source map is too large to read whole';
  }

  private async judge(text: string, isCode: boolean, provenance: Provenance): Promise<ScriptAnalysis> {
    const { unit } = this;
    const analysis = await analyse(text, isCode, unit.signal);
    const script = new Script(analysis, provenance, unit.redactor);
    unit.judge(SCRIPT_CHECKS, script);
    await matchLibraries(script, unit);
    publishEndpoints(analysis.endpoints, this.setting, provenance.response?.url.href ?? null, unit);
    return analysis;
  }
}
