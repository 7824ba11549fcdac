import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { Evidence } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { type HighlightContext, highlightsOf, splitAt } from './highlights.js';

function Quote({ name, text, parts = [] }: { name: string; text: string; parts?: string[] }): ReactNode {
  if (!text) return null;
  return (
    <div>
      <p className="mb-1 font-medium text-muted text-xs">{name}</p>
      <ui.CodeBlock text={text} label={`Copy ${name.toLowerCase()}`}>
        {splitAt(text, parts).map((piece, index) =>
          index % 2 === 0 ? (
            piece
          ) : (
            <mark
              key={index}
              className="rounded-xs bg-medium-mark/30 text-ink shadow-[0_1px_var(--pp-medium-mark)]"
            >
              {piece}
            </mark>
          ),
        )}
      </ui.CodeBlock>
    </div>
  );
}

interface EvidenceViewProps {
  evidence: Evidence;
  subject?: HighlightContext;
}

/** The first exchange is the probe, and those after it are its controls. Without `subject`, nothing is marked. */
export function EvidenceView({ evidence, subject }: EvidenceViewProps): ReactNode {
  const { summary, exchanges, command } = evidence;
  const [probe, ...others] = exchanges;
  const parts = probe && subject && highlightsOf(probe, summary, subject);
  if (!summary && !probe && !command) return <p className="text-muted text-sm">No proof was recorded.</p>;
  return (
    <div className="flex flex-col gap-3 text-sm">
      <p className="wrap-anywhere whitespace-pre-wrap">{summary}</p>
      {command && <Quote name="Command" text={command} />}
      {probe && <Quote name="Request" text={probe.request} parts={parts?.request} />}
      {probe && <Quote name="Response" text={probe.response} parts={parts?.response} />}
      {others.length > 0 && (
        <details>
          <summary className="text-muted hover:text-ink">{plural(others.length, 'further exchange')}</summary>
          {others.map(({ request, response }, index) => (
            <div key={index} className="mt-3 flex flex-col gap-3">
              <Quote name={`Request ${index + 2}`} text={request} />
              <Quote name={`Response ${index + 2}`} text={response} />
            </div>
          ))}
        </details>
      )}
    </div>
  );
}
