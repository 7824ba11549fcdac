import type { ReactNode } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import type { Certificate, Grade, ScanOverview, TlsEndpoint } from '../../../core/shared/contracts/index.js';
import { formatEndpoint } from '../../../core/shared/contracts/text.js';
import * as ui from '../../components/index.js';
import { formatDateTime } from '../../support/format.js';
import { Mono } from './list-card.js';
import { NoneFound } from './none-found.js';
import { useFirst } from './show-more.js';

const GRADE_TONES: Record<Grade, ui.Tone> = {
  A: 'success',
  B: 'low',
  C: 'medium',
  D: 'warning',
  F: 'danger',
};

function CertificateFacts({ certificate }: { certificate: Certificate }): ReactNode {
  const { key_type, key_bits, trusted, trust_problem } = certificate;
  return (
    <ui.Section title="Certificate">
      <ui.Facts
        facts={{
          Subject: certificate.subject,
          Issuer: certificate.issuer,
          Names: certificate.names.join(', '),
          'Fits the host': certificate.name_matches ? 'Yes' : 'No',
          Trusted: trusted ? 'Yes' : ['No', trust_problem].filter(Boolean).join(': '),
          Valid: `${formatDateTime(certificate.not_before)} to ${formatDateTime(certificate.not_after)}`,
          Key: key_bits ? `${key_type}, ${key_bits} bits` : key_type,
          Signature: certificate.signature_algorithm,
          'SHA-256': <Mono>{certificate.sha256}</Mono>,
        }}
      />
    </ui.Section>
  );
}

function Endpoint({ endpoint }: { endpoint: TlsEndpoint }): ReactNode {
  const { grade, grade_reasons, starttls, protocols, certificate, other_certificates } = endpoint;
  const certificates = [...(certificate ? [certificate] : []), ...other_certificates];
  return (
    <ui.Card>
      <div className="mb-4 flex items-center gap-3 border-b pb-4">
        <span
          className={`grid size-11 shrink-0 place-items-center rounded-lg font-semibold text-xl ${ui.TONES[grade ? GRADE_TONES[grade] : 'neutral']}`}
        >
          <span className="sr-only">Grade </span>
          {grade ?? '?'}
        </span>
        <div className="wrap-anywhere min-w-0">
          <h2 className="font-medium font-mono">
            {formatEndpoint(endpoint)}
            {starttls && ` (STARTTLS, ${starttls})`}
          </h2>
          <p className="text-muted text-sm">
            {grade ? grade_reasons.join('; ') : 'The analysis could not be finished.'}
          </p>
        </div>
      </div>
      <div className="grid grid-cols-1 gap-x-8 gap-y-5 lg:grid-cols-2">
        <div className="flex flex-col gap-5">
          {certificates.map((each) => (
            <CertificateFacts key={each.sha256} certificate={each} />
          ))}
        </div>
        <ui.Section title="Protocols">
          {protocols.toReversed().map(({ version, ciphers }) => (
            <details key={version}>
              <summary>
                <span className="font-medium">{version}</span>{' '}
                <span className="text-muted">{plural(ciphers.length, 'cipher suite')}</span>
              </summary>
              <pre className="wrap-anywhere mt-1 whitespace-pre-wrap pl-4 text-muted text-xs leading-5">
                {ciphers.join('\n')}
              </pre>
            </details>
          ))}
        </ui.Section>
      </div>
    </ui.Card>
  );
}

export function TlsTab({ overview }: { overview: ScanOverview }): ReactNode {
  const [endpoints, more] = useFirst(overview.tls);
  return (
    <div className="flex flex-col gap-4">
      {endpoints.length === 0 && (
        <ui.Card flush>
          <NoneFound overview={overview} step="ssl_analysis" what="TLS services" />
        </ui.Card>
      )}
      {endpoints.map((endpoint) => (
        <Endpoint key={formatEndpoint(endpoint)} endpoint={endpoint} />
      ))}
      {more}
    </div>
  );
}
