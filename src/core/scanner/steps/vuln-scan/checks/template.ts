import { MARKER_PREFIX, newProduct } from '../../../web/pages/marker.js';
import type { InputCheck } from '../../../web/probing/probe.js';
import { holds, proveArithmetic, type Syntax } from './arithmetic.js';
import { sendQuotes } from './quotes.js';

const SYNTAXES: readonly Syntax[] = [
  ['{{', '}}'],
  ['${', '}'],
  ['<%=', '%>'],
  ['#{', '}'],
  ['{', '}'],
  ['@(', ')'],
].map(([open, close]) => ({
  interpreter: `A template engine, given ${open}…${close},`,
  write: (sum) => `${open}${sum}${close}`,
}));

export const templateInjection: InputCheck = {
  id: 'template-injection',
  title: 'Server-side template injection',
  description:
    'This input becomes part of a template, which in most engines lets an attacker run code on the server.',
  severity: 'critical',
  cwe: [1336, 94],
  remediation: "Pass the value to the template as data. Never build a template's text from input.",
  topics: ['application'],
  fix: {
    action: 'Keep input out of the text of templates',
    advice: {
      node: "render a file with the value as data, res.render('page', { name }), and give no input to a compile() or render() of text.",
      laravel: "use view('page', ['name' => $name]), and give no input to Blade::render().",
      php: "with Twig, use $twig->render('page.html.twig', ['name' => $name]), and give no input to createTemplate().",
      django: "use render(request, 'page.html', {'name': name}), and give no input to Template().",
      flask: "use render_template('page.html', name=name), and give no input to render_template_string().",
      python: 'with Jinja, load the template from a file, and pass the value to render(name=name).',
      java: 'put the value in the model. Never let it form a view name, a template or an expression.',
      ruby: 'give no input to ERB.new or render inline:. Pass it as a local.',
    },
  },
  imported: { cwe: [1336] },
  needsEcho: true,
  showsPromise: async (input, probe) => (await sendQuotes(input, probe)).text.includes(input.value),

  async run(_, probe) {
    // A result can show only where a value does.
    if (
      probe.takesShortcuts &&
      !probe.isBatched &&
      !(await probe.sendMarker()).text.toLowerCase().includes(MARKER_PREFIX)
    )
      return undefined;
    // All syntaxes in one request. Each is tried alone only if it was worked out, or if the mixture broke something.
    const expressions = SYNTAXES.map((syntax) => ({ syntax, ...newProduct() }));
    const { response, text } = await probe.send(
      expressions.map(({ syntax, sum }) => syntax.write(sum)).join(' '),
    );
    const baseline = await probe.baseline();
    const isUpset =
      (response.status >= 500 && baseline.response.status < 500) ||
      (/error|exception/i.test(text) && !/error|exception/i.test(baseline.text));

    for (const { syntax } of expressions.filter(({ result }) => isUpset || holds(text, result))) {
      const proof = await proveArithmetic(syntax, probe);
      if (proof) return probe.found(proof);
    }
    return undefined;
  },
};
