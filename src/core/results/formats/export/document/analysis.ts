import { STEP_CATALOGUE } from '../../../../shared/catalogue/steps.js';
import type { Analysis, Recommendation } from '../../../../shared/contracts/analysis.js';
import { analysisOf, type Report } from '../../../../shared/contracts/report.js';
import { compareNaturally, listSome, plural } from '../../../../shared/support/text.js';
import { type Block, facts, heading, line, list, paragraphs, type Section } from './blocks.js';
import type { Chapters } from './findings.js';

const MAX_RECOMMENDATIONS = 25;

export function analysisSection(report: Report, chapters: Chapters): Section {
  const analysis = analysisOf(report);
  return {
    id: 'analysis',
    title: STEP_CATALOGUE.ai.name,
    blocks: analysis ? blocksOf(analysis, chapters) : [],
  };
}

function blocksOf(analysis: Analysis, chapters: Chapters): Block[] {
  const { recommendations, written_by: model } = analysis;
  const issues = Object.values(chapters).flat();
  const entryIds = new Map(issues.flatMap(({ id, findings }) => findings.map((finding) => [finding.id, id])));
  const rest = recommendations.length - MAX_RECOMMENDATIONS;
  const rules = `fixed rules (risk model ${analysis.model_version})`;
  const authorship = model
    ? `The summary and the descriptions were written by a language model, ${model}. The scores come from ${rules}.`
    : `The scores and the text come from ${rules}. No language model was used.`;
  return [
    facts([
      ['Risk Level', analysis.risk_level],
      ['Risk Score', `${analysis.overall_risk_score.toFixed(1)} of 10`],
      ['Critical', String(analysis.critical_vulnerabilities)],
      ['High', String(analysis.high_vulnerabilities)],
    ]),
    ...paragraphs(analysis.explanation, 'note'),
    heading('Executive Summary'),
    ...paragraphs(analysis.executive_summary),
    ...paragraphs(authorship, 'note'),
    ...(recommendations.length > 0 ? [heading('Recommendations')] : []),
    ...recommendations.slice(0, MAX_RECOMMENDATIONS).map((each) => entryOf(each, entryIds)),
    ...paragraphs(rest > 0 ? `The JSON report holds ${plural(rest, 'more recommendation')}.` : '', 'note'),
  ];
}

function entryOf(recommendation: Recommendation, entryIds: ReadonlyMap<string, string>): Block {
  const { rank, title, severity, score, description, steps, findings } = recommendation;
  const entries = [...new Set(findings.flatMap((id) => entryIds.get(id) ?? []))];
  const where = entries.length > 0 ? ` See ${listSome(entries.sort(compareNaturally), 12)}.` : '';
  return {
    type: 'entry',
    id: `R${rank}`,
    title: line(title),
    severity,
    isMuted: false,
    blocks: () => [
      ...paragraphs(`Score ${score.toFixed(1)} of 10.${where}`, 'note'),
      ...paragraphs(description),
      ...(steps.length > 0 ? [list(steps, true)] : []),
    ],
  };
}
