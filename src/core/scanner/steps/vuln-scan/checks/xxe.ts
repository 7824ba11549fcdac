import { NoListener } from '../../../engine/callbacks.js';
import { MARKER_PREFIX } from '../../../web/pages/marker.js';
import type { Probe, Proof } from '../../../web/probing/probe.js';
import { isXml } from '../../../web/requests/insertion/encodings.js';
import type { InsertionPoint } from '../../../web/requests/insertion-points.js';
import { assertSilenceCounts, type CallbackCheck, detectionOf, findCall, type Lure } from './called-back.js';
import { proveByPairs } from './conditions.js';
import type { Pair } from './differential.js';

const NAMES_XML = /xml|soap|svg/i;
const PROLOG = /^\s*(<\?xml[^>]{0,200}>)?\s*(?:<!DOCTYPE[^[>]{0,2000}(?:\[[^\]]{0,8000}\])?\s?>)?/;
const ROOT = /<([a-z_][\w:.-]{0,100})/i;
const ENTITY = MARKER_PREFIX;

export const xxe: CallbackCheck = {
  id: 'xxe',
  title: 'XML external entity (XXE) injection',
  description:
    "The XML parser loads the entities that a document declares, so an attacker can read the server's files and make it send requests.",
  severity: 'high',
  cwe: [611],
  remediation:
    'Have the parser refuse a DOCTYPE. If one is needed, turn off external entities and external DTDs.',
  topics: ['application'],
  fix: {
    action: 'Turn off external entities in XML parsers',
    advice: {
      php: 'pass neither LIBXML_NOENT nor LIBXML_DTDLOAD, and leave substituteEntities and resolveExternals off.',
      java: 'on each factory, setFeature("http://apache.org/xml/features/disallow-doctype-decl", true). For StAX, set SUPPORT_DTD to false.',
      python: 'parse with defusedxml, or give lxml an XMLParser(resolve_entities=False, load_dtd=False).',
      aspnet: 'set DtdProcessing = DtdProcessing.Prohibit and XmlResolver = null.',
      node: 'with libxmljs, leave the options noent and dtdload off.',
      ruby: 'with Nokogiri, set neither noent nor dtdload.',
    },
  },
  imported: { title: [/^(?:XML external entit|XXE\b)/i], rank: 11, cwe: [611] },
  accepts: takesXml,
  suits: takesXml,
  triesFailingRequest: takesXml,
  triesRejectingInput: takesXml,

  async run(input, probe, isPatient = false) {
    const write = writerFor(input);
    const lure = (name: string, doctype: (url: string) => string, isUsed: boolean): Lure => ({
      name,
      send: ({ url }) => probe.send(write(doctype(url), isUsed)),
      sendControl: ({ url }) => probe.send(write(`[<!ENTITY ${ENTITY} "${url}">]`, false)),
    });
    const lures = [
      lure('entity', declaring, true),
      lure(
        'dtd',
        (url) => `SYSTEM "${url}.dtd" [<!ENTITY % ${ENTITY} SYSTEM "${url}.dtd">%${ENTITY};]`,
        false,
      ),
    ];
    const called = await findCall(input, probe, lures, isPatient).catch((error: unknown) => {
      if (error instanceof NoListener) return error;
      throw error;
    });
    if (called && !(called instanceof NoListener))
      return detectionOf(called, 'loaded an external entity that the document declared', probe);

    const proof = isPatient ? undefined : await byFiles(write, probe);
    if (proof) return probe.found(proof);
    const wasShownByFiles = probe.isRetest && !probe.unit.earlier?.control?.call;
    if (called && !wasShownByFiles) throw called;
    await assertSilenceCounts(input, probe);
    return undefined;
  },
};

export function takesXml({ operation: { body }, in: where, within, name, value }: InsertionPoint): boolean {
  if (where === 'file' || /^\d+$/.test(value)) return false;
  const isBody = where === 'body' && !within && body?.type === 'raw';
  return isXml(value) || (!within && NAMES_XML.test(isBody ? body.mediaType : name));
}

/** A parser that is kept off the network may still open files. One of these is empty, and it gives up on the other at once. */
function byFiles(write: Writer, probe: Probe): Promise<Proof | undefined> {
  const newPair = (isUsed = true): Pair => ({
    yes: write(declaring('file:///dev/null'), isUsed),
    no: write(declaring('file:///bin/sh'), isUsed),
  });
  return proveByPairs('Entities that name an empty file and one that is no XML', probe, newPair, [
    newPair(false),
  ]);
}

function declaring(url: string): string {
  return `[<!ENTITY ${ENTITY} SYSTEM "${url}">]`;
}

/** @param isUsed Whether the document refers to the entity. */
type Writer = (doctype: string, isUsed: boolean) => string;

/** Gives the input's own document another DOCTYPE. */
function writerFor({ value }: InsertionPoint): Writer {
  const document = isXml(value) ? value : `<${ENTITY}>${ENTITY}</${ENTITY}>`;
  const [prolog = '', declaration = ''] = PROLOG.exec(document) ?? [];
  const rest = document.slice(prolog.length);
  const root = ROOT.exec(rest)?.[1] ?? ENTITY;
  const reference = `&${ENTITY};`;
  // After the first text, which the application is likeliest to read.
  const using = /[^\s>]<\//.test(rest)
    ? rest.replace(/(?<=[^\s>])(?=<\/)/, reference)
    : rest.replace(/\/>\s*$/, `></${root}>`).replace('</', `${reference}</`);
  return (doctype, isUsed) => `${declaration}<!DOCTYPE ${root} ${doctype}>${isUsed ? using : rest}`;
}
