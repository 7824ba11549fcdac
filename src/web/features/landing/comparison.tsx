import { Check } from 'lucide-react';
import { type ReactNode, use } from 'react';
import * as ui from '../../components/index.js';
import { Section } from './section.js';

const ROWS = [
  ['Is it real?', 'Reproduce each alert by hand', 'Read the recorded request and response, or replay them'],
  ['Is it fixed?', 'Scan again and compare two reports', 'Retest one finding with the check that found it'],
  ['What was missed?', 'Search the logs for time-outs', 'See what was not tested, and why'],
  ['Did it stay in scope?', 'Configure every tool alike', 'One scope binds every step, redirects included'],
  ['Where is it tracked?', 'In a spreadsheet beside the tools', 'One list with status, assignee and history'],
];

export function Comparison(): ReactNode {
  const siteName = use(ui.SiteName);
  return (
    <Section
      id="comparison"
      eyebrow={`Why ${siteName}`}
      title="The work starts when the scan ends"
      text={`A list of alerts leaves five questions open. ${siteName} keeps the answers with the findings.`}
    >
      <div className="overflow-hidden rounded-2xl border bg-surface">
        <table className="w-full text-left max-sm:text-xs [&_:is(th,td)]:p-3 sm:[&_:is(th,td)]:px-6 sm:[&_:is(th,td)]:py-4">
          <thead className="text-muted">
            <tr>
              <th scope="col" className="font-medium">
                Question
              </th>
              <th scope="col" className="font-medium">
                With loose tools
              </th>
              <th scope="col" className="bg-accent-soft font-semibold text-accent">
                With {siteName}
              </th>
            </tr>
          </thead>
          <tbody>
            {ROWS.map(([question, byHand, withParapet]) => (
              <tr key={question} className="border-t align-top">
                <th scope="row" className="font-semibold">
                  {question}
                </th>
                <td className="text-muted">{byHand}</td>
                <td className="bg-accent-soft/40">
                  <span className="flex gap-2">
                    <Check className="mt-0.75 text-accent max-sm:hidden" />
                    {withParapet}
                  </span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
