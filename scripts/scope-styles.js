// Rewrites the dashboard's style sheet for life inside another application's page.
import postcss from 'postcss';

const LAYERS = ['properties', 'theme', 'base', 'components', 'utilities'];
const PIXELS_PER_REM = 16;

// A host's plain rules would beat any layer. So layers become specificity, above that of a selector with one id.
const rootAt = (rank) => `.parapet:not(${'#\\#'.repeat(rank + 2)})`;

// Undoes what the host sets. SVG is left out, since this would undo its attributes too.
const RESET = `
${rootAt(0)} { all: initial; display: block }
${['', '::before', '::after'].map((part) => `${rootAt(0)} :where(:not(svg, svg *))${part}`).join()} { all: revert }
`;

function scoped(selector, root) {
  const ownRoot = /^(?::root|:host|html|\.parapet)(?![\w-])/;
  return ownRoot.test(selector) ? selector.replace(ownRoot, root) : `${root} ${selector}`;
}

function rankOf(node) {
  if (!node) return LAYERS.length;
  return node.name === 'layer' ? LAYERS.indexOf(node.params) : rankOf(node.parent);
}

export function scopeStyles(css) {
  // Registered properties are global, and a host may have a Tailwind of its own.
  const sheet = postcss.parse(css.replaceAll('--tw-', '--pp-tw-'));
  sheet.walkRules((rule) => {
    if (rule.parent.name === 'keyframes') return;
    rule.selectors = rule.selectors.map((selector) => scoped(selector, rootAt(rankOf(rule))));
  });
  sheet.walkAtRules('layer', (layer) => layer.replaceWith(layer.nodes ?? []));
  // A host may change what a rem is.
  sheet.walkDecls((declaration) => {
    declaration.value = declaration.value.replace(
      /(\d*\.?\d+)rem\b/g,
      (_, rems) => `${rems * PIXELS_PER_REM}px`,
    );
  });
  return RESET + sheet.toString();
}
