import type { CheckInfo } from '../../../engine/check.js';
import type { Fix } from '../../../fixes/fix.js';

export const XSS_REMEDIATION =
  'Encode the value for the context in which it is written (HTML, attribute, script or URL), ' +
  "best through the template engine's automatic escaping. Allow only http and https in links.";

export const ESCAPE_INPUT: Fix = {
  action: 'Escape input where pages write it',
  advice: {
    node: 'use the escaping form of the template (<%= %> in EJS, {{ }} in Handlebars), and build no HTML from strings.',
    wordpress: 'write values through esc_html(), esc_attr() or esc_url().',
    laravel: 'write values as {{ $value }}, not {!! $value !!}, and as Js::from($value) in scripts.',
    php: "write values through htmlspecialchars($value, ENT_QUOTES, 'UTF-8'), in quoted attributes.",
    django: 'remove |safe and mark_safe() from input, and pass data to scripts with json_script.',
    flask:
      'answer with render_template(), not with a formatted string. Remove |safe, and use |tojson in scripts.',
    python: "turn the template engine's autoescaping on, or write values through html.escape().",
    java: 'write values with <c:out> in JSP or th:text in Thymeleaf, not with <%= %> or th:utext.',
    aspnet: 'write values as @value in Razor or <%: value %> in Web Forms, and give no input to Html.Raw().',
    rails: 'remove raw and html_safe from input, and use sanitize where it may hold markup.',
    go: 'write pages with html/template, not text/template or fmt.Fprintf.',
  },
};

export const reflectedXss: CheckInfo = {
  id: 'reflected-xss',
  title: 'Reflected cross-site scripting (XSS)',
  description:
    "The page writes this input back as markup or code, so a crafted link or form runs a script in its visitor's session.",
  severity: 'high',
  cwe: [79],
  remediation: XSS_REMEDIATION,
  topics: ['application'],
  testsTopic: 'application',
  fix: ESCAPE_INPUT,
  imported: { title: [/^(?:reflected |stored )?cross[ -]site scripting\b/i], rank: 11, cwe: [79] },
};
