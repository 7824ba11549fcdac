import { newProduct } from '../../../web/pages/marker.js';
import { type Probe, type Proof, showing } from '../../../web/probing/probe.js';

export interface Syntax {
  /** What works out a sum that is written this way. */
  interpreter: string;
  write(sum: string): string;
  /** The same sum in a way that it does not read. By default, without the marks. */
  spoil?(sum: string): string;
}

/** Whether the server works out sums in this syntax, twice, although it leaves a bare sum alone. */
export async function proveArithmetic(
  { interpreter, write, spoil = (sum) => write(sum).replace(/[^\w*. ]/g, ' ') }: Syntax,
  probe: Probe,
): Promise<Proof | undefined> {
  const attempt = async (spell: Syntax['write']) => {
    const { sum, result } = newProduct();
    const probed = await probe.send(spell(sum));
    return { isWorkedOut: holds(probed.text, result), sum, result, exhibit: showing(probed, result) };
  };
  const first = await attempt(write);
  if (!first.isWorkedOut) return undefined;
  const control = await attempt(spoil);
  const repeat = await attempt(write);
  if (control.isWorkedOut || !repeat.isWorkedOut) return undefined;
  const summary = `${interpreter} worked out ${first.sum} to ${first.result}, and did so again with other numbers`;
  return { summary, exhibits: [first.exhibit, control.exhibit, repeat.exhibit] };
}

/** Some engines write numbers with separators. */
export function holds(text: string, number: string): boolean {
  return text.includes(number) || text.includes(Number(number).toLocaleString('en-US'));
}
