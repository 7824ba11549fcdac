import { listSome } from '../../../../shared/support/text.js';
import type { IosApp } from '../../../mobile/profile.js';
import { appCheck, inInfoList, type Sign } from '../app-check.js';
import { isOwnDevice } from '../network-rules.js';

type Exception = Pick<Sign, 'parameter' | 'summary' | 'severity'>;

const EVERYWHERE = 'NSAllowsArbitraryLoads';
const NARROWER = { NSAllowsArbitraryLoadsInWebContent: 'web views', NSAllowsArbitraryLoadsForMedia: 'media' };

export const transportException = appCheck({
  id: 'ios-transport-exception',
  title: 'App Transport Security is relaxed',
  description:
    'iOS lets the app use plain HTTP or obsolete TLS, which anyone on the same network may read and change.',
  severity: 'low',
  cwe: [319],
  remediation:
    'Serve everything over TLS 1.2 or later, and remove the exception from NSAppTransportSecurity.',
  topics: ['encryption'],
  ios: (app) =>
    [...generalExceptions(app), ...domainExceptions(app)].map((exception) => ({
      ...inInfoList(app, exception.parameter ?? ''),
      ...exception,
    })),
});

function generalExceptions({ transportKeys: keys }: IosApp): Exception[] {
  // Since iOS 10, any narrower key sets the general one aside, even with the value NO.
  if (keys[EVERYWHERE] && Object.keys(keys).length === 1)
    return [
      { parameter: EVERYWHERE, summary: `${EVERYWHERE} turns it off for every host.`, severity: 'medium' },
    ];
  return Object.entries(NARROWER)
    .filter(([key]) => keys[key])
    .map(([key, what]) => ({ parameter: key, summary: `${key} turns it off for ${what}.` }));
}

function domainExceptions({ transportDomains }: IosApp): Exception[] {
  const remote = transportDomains.filter(({ name }) => !isOwnDevice(name));
  const allowing = (parameter: string, what: string, domains: typeof remote): Exception[] => {
    const names = domains.map(({ name }) => name);
    return names.length > 0 ? [{ parameter, summary: `it allows ${what} to ${listSome(names, 20)}.` }] : [];
  };
  const plain = remote.filter(({ allowsHttp }) => allowsHttp);
  const obsolete = remote.filter(({ minimumTls }) => /^TLSv1\.[01]$/i.test(minimumTls ?? ''));
  return [
    ...allowing('AllowsInsecureHTTPLoads', 'plain HTTP', plain),
    ...allowing('MinimumTLSVersion', 'TLS below 1.2', obsolete),
  ];
}
