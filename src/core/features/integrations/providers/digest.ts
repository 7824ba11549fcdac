import { worstFirst } from '../../../shared/catalogue/severities.js';
import { SEVERITIES } from '../../../shared/contracts/finding.js';
import { plural, printable, truncate } from '../../../shared/support/text.js';
import type { OutgoingEvent } from '../../outbox/events.js';

const MAX_SHOWN = 20;

export const EVENTS_PER_DIGEST = 2000;

/** One message for any number of events, the worst first. Plain text. */
export function digestOf(events: readonly OutgoingEvent[]): { subject: string; text: string } {
  const [first, ...others] = events.toSorted(worstFirst);
  if (!first) throw new Error('A digest needs an event');
  const place = first.project ? ` in ${first.project}` : '';
  if (others.length === 0) return { subject: `${first.title}${place}`, text: paragraphOf(first) };

  const counts = SEVERITIES.map((severity) => ({
    severity,
    count: events.filter((event) => event.severity === severity).length,
  }));
  const summary = counts
    .filter(({ count }) => count > 0)
    .map(({ severity, count }) => `${count} ${severity}`);
  const shown = [first, ...others].slice(0, MAX_SHOWN).map(paragraphOf);
  const rest = events.length > shown.length ? [`And ${events.length - shown.length} more.`] : [];
  return {
    subject: `${plural(events.length, 'event')}${place}: ${summary.join(', ')}`,
    text: [...shown, ...rest].join('\n\n'),
  };
}

function paragraphOf({ severity, title, text, url }: OutgoingEvent): string {
  return [`[${severity}] ${printable(title)}`, truncate(text, 1000), url].filter(Boolean).join('\n');
}
