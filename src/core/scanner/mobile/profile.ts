import * as z from 'zod';
import { severitySchema } from '../../shared/contracts/finding.js';

const texts = z.array(z.string());

const componentSchema = z.object({
  kind: z.enum(['activity', 'service', 'receiver', 'provider']),
  name: z.string(),
  exportedBy: z.enum(['attribute', 'filter', 'default']),
  /** The permissions that a caller must hold, or null. A provider has two: read and write. The key is stored. */
  guards: z.array(z.string().nullable()),
  actions: texts,
  categories: texts,
  /** As `scheme://host`. */
  links: texts,
});
export type AppComponent = z.infer<typeof componentSchema>;

/** In both, null is what the app leaves to the platform's default. */
const networkRuleSchema = z.object({
  allowsCleartext: z.boolean().nullable(),
  trustsUserAuthorities: z.boolean().nullable(),
});
export type NetworkRule = z.infer<typeof networkRuleSchema>;

const networkConfigSchema = z.object({
  file: z.string(),
  base: networkRuleSchema,
  domains: z.array(networkRuleSchema.extend({ name: z.string() })),
});
export type NetworkConfig = z.infer<typeof networkConfigSchema>;

const common = {
  /** The package or bundle id. */
  id: z.string(),
  version: z.string().nullable(),
  /** The name of the file that it came in. */
  file: z.string(),
  permissions: texts,
  credentials: z.array(
    z.object({ name: z.string(), severity: severitySchema, label: z.string(), entry: z.string() }),
  ),
  endpoints: z.array(z.object({ url: z.string(), entry: z.string() })),
  /** There were more than are listed. */
  hasMoreEndpoints: z.boolean(),
  /** Why its settings, or its files, could not all be read. */
  settingsGap: z.string().nullable(),
  searchGap: z.string().nullable(),
};

const androidAppSchema = z.object({
  platform: z.literal('android'),
  ...common,
  targetSdk: z.int(),
  isDebuggable: z.boolean(),
  hasDebugCertificate: z.boolean(),
  allowsBackup: z.boolean().nullable(),
  hasBackupRules: z.boolean(),
  usesCleartext: z.boolean().nullable(),
  networkConfig: networkConfigSchema.nullable(),
  /** The permissions that it declares, and that any app can get. */
  openPermissions: texts,
  /** Those that are exported and enabled. */
  components: z.array(componentSchema),
});
export type AndroidApp = z.infer<typeof androidAppSchema>;

const iosAppSchema = z.object({
  platform: z.literal('ios'),
  ...common,
  /** As `Payload/Name.app`. */
  folder: z.string(),
  isDebuggable: z.boolean(),
  sharesFiles: z.boolean(),
  urlSchemes: texts,
  /** The `NSAllows…` keys of App Transport Security that it has, whatever their value. */
  transportKeys: z.record(z.string(), z.boolean()),
  transportDomains: z.array(
    z.object({ name: z.string(), allowsHttp: z.boolean(), minimumTls: z.string().nullable() }),
  ),
});
export type IosApp = z.infer<typeof iosAppSchema>;

/** All that the checks need of an app. It is kept in place of the file, and holds no secret of the app's. */
export const appSchema = z.discriminatedUnion('platform', [androidAppSchema, iosAppSchema]);
export type App = z.infer<typeof appSchema>;

export type Searched = Pick<App, 'credentials' | 'endpoints' | 'hasMoreEndpoints' | 'searchGap'>;

/** The same for every build of an app. The locations of its findings start with it. */
export function placeOfApp({ platform, id }: Pick<App, 'platform' | 'id'>): string {
  return `${platform}:${id}`;
}
