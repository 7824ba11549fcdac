import { withoutCodes } from '../../../web/classifier/outline.js';
import { newMarker } from '../../../web/pages/marker.js';
import {
  type InputCheck,
  type Probe,
  type ProbeResponse,
  type Proof,
  showing,
} from '../../../web/probing/probe.js';
import { COMMAND_INJECTION, mayReachAProgram, namesAnArgument } from './command.js';

/** Programs that know this option print a line and do nothing else, and the others refuse to run. */
const VERSION = '--version';
/** As option parsers word it. An application that refuses a dash by itself has no such option to name. */
const COMPLAINT =
  /: +(?:(?:unrecogni[sz]ed|unknown|no such) (?:option|flag|argument)s?\W{1,8}|option -*(?=\w+: is unknown)|(?:invalid|illegal|unknown) option -- +\W?-)|flag provided but not defined/i;
/** At the start of a line: `tar (GNU tar) 1.34`, `git version 2.39.5`, `Python 3.11.7`. */
const BANNER = /(?<=^|[\n>"]|\\n)[a-z][\w.+-]{1,30}(?: [\w-]{1,20})? (?:\([^()\n]{1,40}\) |v)?\d+\.\d+/gi;

export const argumentInjection: InputCheck = {
  id: 'command-argument-injection',
  title: 'OS command argument injection',
  description:
    'A program that the server starts takes this input as an option. The options of many programs write files or run other programs.',
  severity: 'high',
  cwe: [88, 77],
  impliedBy: COMMAND_INJECTION.id,
  isHintedAt: namesAnArgument,
  triesRejectingInput: (input) => input.in !== 'path',
  remediation:
    'Put -- before the value in an array of arguments, and refuse a value that starts with a dash. Quoting for a shell does not help.',
  topics: ['application'],
  fix: {
    action: 'Keep input from becoming an option',
    advice: {
      node: "use execFile(program, ['--', value]).",
      php: "give proc_open() the array [$program, '--', $value]. escapeshellarg() alone still lets an option through.",
      python: "use subprocess.run([program, '--', value]).",
      java: 'use new ProcessBuilder(program, "--", value). Runtime.exec(String) splits the value at its spaces.',
      aspnet: 'add "--" and then the value to ProcessStartInfo.ArgumentList.',
      ruby: "use Open3.capture2(program, '--', value).",
      go: 'use exec.Command(program, "--", value).',
    },
  },
  imported: { title: [/^argument injection\b/i], rank: 11, cwe: [88] },

  async run(input, probe) {
    if (!mayReachAProgram(input, probe)) return undefined;
    const [baseline, asked] = [await probe.baseline(), await probe.send(VERSION)];
    const banners = (asked.text.match(BANNER) ?? []).filter((line) => !baseline.text.includes(line));
    if (banners.length === 0 && !complaintIn(asked)) return undefined;
    const proof = (await byComplaint(probe)) ?? (await byBanner(banners, asked, probe));
    return proof && probe.found(proof);
  },
};

function complaintIn({ text }: ProbeResponse): string | undefined {
  return COMPLAINT.exec(withoutCodes(text))?.[0];
}

/** A made-up word is an unknown option with two dashes before it, and not without. */
async function byComplaint(probe: Probe): Promise<Proof | undefined> {
  const word = newMarker();
  const probed = await probe.send(`--${word}`);
  if (!complaintIn(probed)) return undefined;
  const [control, repeat] = [await probe.send(word), await probe.send(`--${newMarker()}`)];
  const complaint = complaintIn(repeat)?.match(/[a-z]+ [a-z]+/i)?.[0];
  if (complaintIn(control) || !complaint) return undefined;
  return {
    summary: `A program refused --${word} as an option that it does not know, and not the same word without the dashes`,
    exhibits: [showing(probed, complaint), { response: control.response }, showing(repeat, complaint)],
  };
}

/** A search would find the same line for the bare word, or for any word that dashes exclude. */
async function byBanner(banners: string[], probed: ProbeResponse, probe: Probe): Promise<Proof | undefined> {
  if (banners.length === 0) return undefined;
  const [control, unknown] = [await probe.send('version'), await probe.send(`--${newMarker()}`)];
  const repeat = await probe.send(VERSION);
  const banner = banners.find(
    (line) => repeat.text.includes(line) && ![control, unknown].some(({ text }) => text.includes(line)),
  );
  if (banner === undefined) return undefined;
  const exhibit = ({ response }: ProbeResponse) => ({ response, excerpt: banner });
  return {
    summary: `Given ${VERSION}, a program printed its version ("${banner}"), and not for the bare word or an unknown option`,
    exhibits: [exhibit(probed), { response: control.response }, exhibit(repeat)],
    confidence: 'likely',
  };
}
