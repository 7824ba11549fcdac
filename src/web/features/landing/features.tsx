import { Braces, FileText, Gauge, ScanSearch, Server, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { EditedSection, type Placement } from './section.js';

const FEATURES = [
  {
    icon: Server,
    name: 'Ports, services and TLS',
    text: 'The product and version on each open port, every accepted protocol and cipher suite, and a grade.',
  },
  {
    icon: ScanSearch,
    name: 'Crawling and discovery',
    text: 'Pages, forms and parameters, also behind a sign-in, and the paths that nothing links to.',
  },
  {
    icon: ShieldAlert,
    name: 'Vulnerability checks',
    text: 'Cross-site scripting, injection, path traversal and exposed files, shown without exploiting them.',
  },
  {
    icon: Braces,
    name: 'JavaScript and APIs',
    text: 'Endpoints and credentials in scripts, and operations that answer without their authentication.',
  },
  {
    icon: Gauge,
    name: 'Risk analysis',
    text: 'A score that gives its reasons, and recommendations ranked so that one fix closes many findings.',
  },
  {
    icon: FileText,
    name: 'Reports and imports',
    text: 'PDF, HTML, CSV and SARIF go out. Results of nmap, Nessus, Burp and ZAP come in, and are merged.',
  },
];

export function Features(placement: Placement): ReactNode {
  return (
    <EditedSection page="features" {...placement}>
      <ul className="grid gap-px overflow-hidden rounded-2xl border bg-line sm:grid-cols-2 lg:grid-cols-3">
        {FEATURES.map(({ icon: Icon, name, text }) => (
          <li key={name} className="bg-surface p-6">
            <Icon className="size-5 text-accent" />
            <h3 className="mt-4 font-semibold text-lg tracking-tight">{name}</h3>
            <p className="mt-1.5 text-muted">{text}</p>
          </li>
        ))}
      </ul>
    </EditedSection>
  );
}
