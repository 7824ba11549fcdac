import type { CheckInfo } from '../../../engine/check.js';

export const contentInjection: CheckInfo = {
  id: 'content-injection',
  title: 'Injection into a style, a form action or a base URL',
  description:
    'A crafted link can add styles to the page, or choose where it sends a form or loads from. No script was shown to run, but a visitor can be misled, and what they type can leak.',
  severity: 'medium',
  cwe: [74],
  remediation:
    'Take styles, form actions, base URLs and function names from a fixed list. Where a URL must come from input, parse it and require your own origin.',
  topics: ['application'],
  fix: {
    action: 'Keep input out of styles, form actions and base URLs',
    advice: {
      node: 'check new URL(value, origin).origin === origin before you write or request a URL.',
      wordpress: 'pass URLs through wp_validate_redirect(), and colours through sanitize_hex_color().',
      php: 'choose the value with in_array($value, $allowed, true): htmlspecialchars() does not help here.',
      django: 'check URLs with url_has_allowed_host_and_scheme(), and choose styles by class name.',
      rails: 'check URLs with url_from(), and choose styles by class name.',
      aspnet: 'check URLs with Url.IsLocalUrl(), and choose styles by class name.',
    },
  },
};
