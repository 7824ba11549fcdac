import { formatEndpoint } from '../../../platform/net/host.js';
import { idsOf } from '../../engine/check.js';
import type { Unit } from '../../engine/step.js';
import { coverMissing } from '../../templates/catalogue.js';
import type { SslBlock } from '../../templates/format/template.js';
import { variablesOfName } from '../../templates/format/variables.js';
import { templatesOf } from '../../templates/of-protocol.js';
import { Execution, type Reply } from '../../templates/run/execution.js';
import { Outcomes } from '../../templates/run/outcomes.js';
import { reportMatch } from '../../templates/run/report.js';
import { fieldsOfHandshake } from '../../templates/run/tls-fields.js';
import { starttlsMissing, TLS_CHECKS } from './checks/registry.js';
import { opensslCommand, type TlsFacts } from './tls-check.js';

/** Runs `ssl` templates on what the analysis has found, which spares them handshakes of their own. */
export async function runTlsTemplates(facts: TlsFacts, unit: Unit): Promise<void> {
  const signatures = await templatesOf('ssl', unit);
  coverMissing(signatures, unit, idsOf([...TLS_CHECKS, starttlsMissing]));
  const location = formatEndpoint(facts);
  const known = variablesOfName(facts.host).set('Host', facts.host).set('Port', String(facts.port));
  const outcomes = new Outcomes(unit);
  for (const signature of signatures) {
    const ssl = (block: SslBlock): Reply | undefined => {
      const fields = fieldsOfHandshake(facts, block);
      const prove: Reply['prove'] = async ({ lines }) => {
        const request = `ClientHello for ${fields?.('tls_version')}`;
        const exchanges = [{ request, response: lines.join('\n') }];
        const evidence = {
          summary: 'The handshake matched.',
          exchanges,
          command: opensslCommand(facts, '-showcerts'),
        };
        reportMatch(signature, { location, confidence: 'likely', evidence }, location, unit);
        return true;
      };
      return fields && { views: [fields], prove };
    };
    const execution = new Execution(signature, { variables: (name) => known.get(name), ssl }, unit.signal);
    await outcomes.attempt(signature, () => execution.run());
    if (!facts.isComplete) outcomes.miss(signature, 'The analysis is not complete');
  }
  outcomes.cover();
}
