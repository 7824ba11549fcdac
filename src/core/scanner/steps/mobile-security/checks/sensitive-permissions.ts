import { listSome } from '../../../../shared/support/text.js';
import { appCheck, inInfoList, inManifest } from '../app-check.js';

/** Those that the user is asked for, and those that give power over other apps. */
const SENSITIVE = new RegExp(
  `^android\\.permission\\.(${[
    '(?:READ|WRITE)_(?:CONTACTS|CALENDAR|CALL_LOG|EXTERNAL_STORAGE)',
    '(?:READ|SEND|RECEIVE)_(?:SMS|MMS|WAP_PUSH)',
    'ACCESS_(?:FINE|COARSE|BACKGROUND|MEDIA)_LOCATION',
    'READ_(?:PHONE_STATE|PHONE_NUMBERS|MEDIA_\\w+|LOGS)',
    'CAMERA|RECORD_AUDIO|BODY_SENSORS\\w*|ACTIVITY_RECOGNITION|GET_ACCOUNTS',
    'CALL_PHONE|ANSWER_PHONE_CALLS|PROCESS_OUTGOING_CALLS',
    'BLUETOOTH_(?:SCAN|CONNECT|ADVERTISE)|NEARBY_WIFI_DEVICES',
    'MANAGE_EXTERNAL_STORAGE|SYSTEM_ALERT_WINDOW|WRITE_(?:SECURE_)?SETTINGS',
    '(?:REQUEST_INSTALL|QUERY_ALL)_PACKAGES|PACKAGE_USAGE_STATS',
  ].join('|')})$`,
);

export const sensitivePermissions = appCheck({
  id: 'app-sensitive-permissions',
  title: 'App asks for sensitive permissions',
  description: 'A flaw in the app, or a library in it, reaches whatever these permissions reach.',
  severity: 'info',
  cwe: [250],
  remediation: 'Remove those that no feature needs, including any that a library has added.',
  topics: ['configuration'],
  android(app) {
    const names = app.permissions.flatMap((name) => SENSITIVE.exec(name)?.[1] ?? []);
    return names.length > 0 ? [{ ...inManifest(app, 'android.permission'), summary: asking(names) }] : [];
  },
  ios: (app) =>
    app.permissions.length > 0
      ? [{ ...inInfoList(app, 'UsageDescription'), summary: asking(app.permissions) }]
      : [],
});

function asking(names: readonly string[]): string {
  return `it asks for ${listSome(names.toSorted(), 40)}.`;
}
