import type { Severity } from '../../../../shared/contracts/finding.js';
import { listSome, shellQuote } from '../../../../shared/support/text.js';
import type { AndroidApp, AppComponent } from '../../../mobile/profile.js';
import { appCheck, inManifest, type Sign } from '../app-check.js';

const SEVERITIES: Record<AppComponent['kind'], Severity> = {
  provider: 'medium',
  service: 'medium',
  receiver: 'low',
  activity: 'low',
};

const HOW: Record<AppComponent['exportedBy'], string> = {
  attribute: 'by android:exported',
  filter: 'by its intent filter',
  default: 'by default, since the app targets an API level below 17',
};

/** System permissions that apps protect components with, although every app is granted them. */
const GRANTED_TO_ALL =
  /^android\.permission\.(?:INTERNET|WAKE_LOCK|VIBRATE|RECEIVE_BOOT_COMPLETED|ACCESS_(?:NETWORK|WIFI)_STATE|FOREGROUND_SERVICE)$/;

/** The system, or another app by design, calls these: they work only when exported. */
const PLATFORM_ACTION = /^(?!.*\.MAIN$)(?:android|androidx|com\.android|com\.google\.(?:android|firebase))\./;

export const exportedComponent = appCheck({
  id: 'android-exported-component',
  title: 'Component is open to other apps',
  description:
    'Any app on the device can start it, send to it or query it. That is a flaw if it acts on what it is ' +
    'sent, or gives out data, without checking who is asking.',
  severity: 'medium',
  cwe: [926],
  remediation:
    'Set android:exported="false", or protect it with a permission of the level "signature". If it is meant ' +
    'for every app, treat what it receives as untrusted.',
  topics: ['application', 'configuration'],
  android: (app) =>
    app.components.filter((component) => !isLauncher(component)).flatMap((one) => signOf(one, app) ?? []),
});

function isLauncher({ kind, categories }: AppComponent): boolean {
  return (
    kind === 'activity' && categories.some((name) => /^android\.intent\.category\.\w*LAUNCHER$/.test(name))
  );
}

function signOf(component: AppComponent, app: AndroidApp): Sign | undefined {
  const { kind, name, exportedBy, guards: permissions, actions, links } = component;
  const open = permissions.map(
    (name) => name === null || app.openPermissions.includes(name) || GRANTED_TO_ALL.test(name),
  );
  if (!open.includes(true)) return undefined;

  const permission = permissions[open.indexOf(true)];
  const way = open.includes(false) ? ` to ${open[0] ? 'read' : 'write'}` : '';
  const needs = permission ? `only ${permission}${way}, which any app can get` : `no permission${way}`;
  const isByDesign =
    kind !== 'provider' && actions.length > 0 && actions.every((one) => PLATFORM_ACTION.test(one));
  const shortName = name.startsWith(`${app.id}.`) ? name.slice(app.id.length) : name;
  const sentences = [
    `the ${kind} ${name} is exported ${HOW[exportedBy]}, and needs ${needs}.`,
    ...(actions.length > 0 ? [`It answers to ${listSome(actions, 5)}.`] : []),
    ...(links.length > 0 ? [`It opens ${listSome(links, 5)}.`] : []),
  ];
  return {
    part: shortName,
    parameter: `${kind} ${shortName}`,
    summary: sentences.join(' '),
    command: `${inManifest(app, '').command} | grep -F -B3 -A8 -e ${shellQuote(`${name.split('.').at(-1)}"`)}`,
    severity: isByDesign ? 'info' : SEVERITIES[kind],
    // Its code may check the caller.
    confidence: 'likely',
  };
}
