import { dictionary, list, object, text, texts } from '../../../shared/readers/loose.js';

// The parts of SARIF 2.1.0 that are read.

const message = object({ text, markdown: text, id: text, arguments: texts });
const artifactLocation = object({ uri: text, index: text });
const taxon = object({ id: text, toolComponent: object({ name: text }) });
const properties = object({
  tags: texts,
  cwe: texts,
  precision: text,
  severity: text,
  'security-severity': text,
  cvssv3_baseScore: text,
  cvssv2_score: text,
});

const ruleSchema = object({
  id: text,
  name: text,
  shortDescription: message,
  fullDescription: message,
  help: message,
  helpUri: text,
  messageStrings: dictionary(message),
  defaultConfiguration: object({ level: text }),
  relationships: list(object({ target: taxon })),
  properties,
});
export type Rule = ReturnType<typeof ruleSchema.parse>;
export const NO_RULE: Rule = ruleSchema.parse({});

const component = object({ name: text, rules: list(ruleSchema) });

export const runSchema = object({
  tool: object({ driver: component, extensions: list(component) }),
  invocations: list(
    object({
      executionSuccessful: text,
      startTimeUtc: text,
      endTimeUtc: text,
      toolExecutionNotifications: list(object({ descriptor: object({ id: text }) })),
    }),
  ),
  versionControlProvenance: list(object({ repositoryUri: text })),
  automationDetails: object({ id: text }),
});
export type SarifRun = ReturnType<typeof runSchema.parse>;

export const artifactSchema = object({ location: artifactLocation });

export const resultSchema = object({
  ruleId: text,
  ruleIndex: text,
  rule: object({ id: text, index: text, toolComponent: object({ index: text }) }),
  kind: text,
  level: text,
  baselineState: text,
  message,
  locations: list(
    object({
      physicalLocation: object({
        artifactLocation,
        region: object({ startLine: text, startColumn: text, snippet: object({ text }) }),
      }),
      logicalLocations: list(object({ fullyQualifiedName: text, name: text })),
    }),
  ),
  fingerprints: dictionary(text),
  partialFingerprints: dictionary(text),
  suppressions: list(object({ status: text })),
  taxa: list(taxon),
  webRequest: object({ target: text }),
  properties,
});
export type SarifResult = ReturnType<typeof resultSchema.parse>;
